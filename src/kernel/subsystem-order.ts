import type { Subsystem } from './subsystem.ts';

/** For each name, in alphabetical order, the names that must run earlier. */
function listPrerequisites<Data>(subsystems: ReadonlyMap<string, Subsystem<Data>>): Map<string, string[]> {
  const names = [...subsystems.keys()].sort();
  const prerequisites = new Map(names.map((name): [string, string[]] => [name, []]));
  for (const name of names) {
    const { dependencies = [], before = [] } = subsystems.get(name) as Subsystem<Data>;
    const missing = [...dependencies, ...before].find((other) => !subsystems.has(other));
    if (missing !== undefined) {
      throw new Error(`Subsystem "${name}" needs "${missing}", which is missing. Register it before boot().`);
    }
    for (const earlier of dependencies) (prerequisites.get(name) as string[]).push(earlier);
    for (const later of before) (prerequisites.get(later) as string[]).push(name);
  }
  return prerequisites;
}

/** A topological order. Ties are broken by name, so the order of registration does not matter. */
export function orderSubsystems<Data>(subsystems: ReadonlyMap<string, Subsystem<Data>>): Subsystem<Data>[] {
  const prerequisites = listPrerequisites(subsystems);
  const ordered = new Set<string>();
  const entered = new Set<string>();
  // Depth first with a stack of its own, so that a long chain cannot overflow the engine's.
  const trail: string[] = [];
  const pending: Iterator<string>[] = [prerequisites.keys()];
  while (pending.length > 0) {
    const next = (pending[pending.length - 1] as Iterator<string>).next();
    if (next.done) {
      pending.pop();
      if (trail.length > 0) ordered.add(trail.pop() as string);
    } else if (!entered.has(next.value)) {
      entered.add(next.value);
      trail.push(next.value);
      pending.push((prerequisites.get(next.value) as string[]).values());
    } else if (!ordered.has(next.value)) {
      const cycle = [...trail.slice(trail.indexOf(next.value)), next.value].join(' -> ');
      throw new Error(`Subsystems depend on each other in a cycle: ${cycle}. Remove one dependency.`);
    }
  }
  return [...ordered].map((name) => subsystems.get(name) as Subsystem<Data>);
}
