import type { FieldPath, Sharing } from '../../protocol/experiment.ts';
import { reading } from '../../state/parts.ts';
import { parsePath } from '../../state/path.ts';
import { extentOf } from './sharing.ts';

interface FieldAccess {
  read(): unknown;
  write(value: unknown): void;
}

function accessIn(owner: unknown, key: string): FieldAccess | undefined {
  if (typeof owner !== 'object' || owner === null) return undefined;
  if (owner instanceof Map) {
    const found = [...owner.keys()].find((candidate) => String(candidate) === key) ?? key;
    return { read: () => owner.get(found), write: (value) => owner.set(found, value) };
  }
  if (owner instanceof Set) return { read: () => [...owner][Number(key)], write: () => {} };
  const field = reading.symbolKeys?.(owner)?.get(key) ?? key;
  return {
    read: () => Reflect.get(owner, field),
    write: (value) =>
      value === undefined ? Reflect.deleteProperty(owner, field) : Reflect.set(owner, field, value),
  };
}

export function accessAt(world: unknown, path: string): FieldAccess | undefined {
  let access: FieldAccess | undefined = { read: () => world, write: () => {} };
  for (const key of parsePath(path)) access = accessIn(access?.read(), key);
  return access;
}

function copy(value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch {
    return value;
  }
}

/** A view like `view` of the memory of `loaded`, at the same distance from it as `view` is from `saved`. */
function viewBeside(view: unknown, saved: unknown, loaded: unknown): unknown {
  const [own, before, after] = [extentOf(view), extentOf(saved), extentOf(loaded)];
  if (!own || !before || !after || !ArrayBuffer.isView(view)) return after?.buffer;
  const View = view.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => unknown;
  try {
    return new View(
      after.buffer,
      after.from + own.from - before.from,
      Reflect.get(view, 'length') ?? view.byteLength,
    );
  } catch {
    return copy(view);
  }
}

/** A world, and a way to its observed state. */
export type Roots = Record<FieldPath['of'], () => unknown>;

/** Copies these fields out of a world, and gives a function that puts them into another. What was shared is shared again. */
export function copyFields(
  from: Roots,
  fields: readonly FieldPath[],
  sharing: readonly Sharing[],
): (to: Roots) => void {
  const pastes = fields.map(({ of, path }) => {
    const read = (roots: Roots, at: string) => accessAt(roots[of](), at)?.read();
    const value = read(from, path);
    const { how, first = '' } = (of === 'world' && sharing.find((shared) => shared.path === path)) || {};
    const kept = how ? read(from, first) : copy(value);
    const valueFor = {
      copy: () => copy(kept),
      module: () => value,
      object: (to: Roots) => read(to, first),
      memory: (to: Roots) => viewBeside(value, kept, read(to, first)),
    }[how ?? 'copy'];
    return (to: Roots) => accessAt(to[of](), path)?.write(valueFor(to));
  });
  return (to) => {
    for (const paste of pastes) paste(to);
  };
}
