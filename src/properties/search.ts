import * as fc from 'fast-check';
import { Refusal } from '../contract/refusal.ts';
import { runSearch } from './fast-check-versions.ts';
import { type CasePlace, formatPlace, type SearchPlan } from './plan.ts';
import type { Property } from './property.ts';

export interface FailingCase {
  readonly text: string;
  readonly place: CasePlace;
  readonly error: unknown;
  /** Why the case may not be what it seems. */
  readonly caveat?: 'not shrunk' | 'does not fail again';
}

type GeneratedPlace = CasePlace & { kind: 'generated' };

function refusePlace(name: string, place: CasePlace, cause?: unknown): never {
  throw new Refusal(
    `HELIO_PATH=${formatPlace(place)} leads to no case of "${name}". Paste the whole command, with its seed, its file and the test's name.`,
    { cause },
  );
}

async function tryStored<Value>(property: Property<Value>, index: number): Promise<FailingCase | undefined> {
  const place = { kind: 'stored', index } as const;
  const value = (property.stored[index] ?? refusePlace(property.name, place))();
  try {
    await property.check(value);
    return undefined;
  } catch (thrown) {
    const error = fc.PreconditionFailure.isFailure(thrown)
      ? new Error('fc.pre() turns it away, so it tests nothing. Correct it or remove it.')
      : thrown;
    return { text: property.describe(value).text, place, error };
  }
}

async function generate<Value>(
  property: Property<Value>,
  parameters: fc.Parameters<[Value]>,
  log?: string,
): Promise<(FailingCase & { place: GeneratedPlace }) | undefined> {
  const { counterexample, counterexamplePath, errorInstance, numRuns, failed } = await runSearch(
    property.cases(log),
    property.check,
    parameters,
  );
  if (!counterexample) {
    if (numRuns > 0 && !failed) return undefined;
    throw new Error(`Only ${numRuns} cases of "${property.name}" ran. Does fc.pre() turn too many away?`);
  }
  const { text, commandLog } = property.describe(counterexample[0]);
  return {
    text,
    place: { kind: 'generated', path: counterexamplePath as string, commandLog },
    error: errorInstance,
  };
}

async function replay<Value>(property: Property<Value>, seed: number, place: GeneratedPlace) {
  // After a case that passes, fast-check 5 goes on to the next ways of shrinking.
  let runs = 0;
  const once = {
    ...property,
    check: async (value: Value) => (runs++ > 0 ? undefined : property.check(value)),
  };
  try {
    const parameters = { seed, path: place.path, numRuns: 1, endOnFailure: true, maxSkipsPerRun: 0 };
    const found = await generate(once, parameters, place.commandLog);
    if (runs > 0) return found && { ...found, place };
  } catch (error) {
    refusePlace(property.name, place, error);
  }
  return refusePlace(property.name, place);
}

/**
 * Tries the stored cases, then searches and shrinks. The stored ones do not go through fast-check's
 * `examples`, where adding one would shift every path printed before.
 */
export async function findCounterexample<Value>(
  property: Property<Value>,
  { seed, runs, only, skipsShrinking = false }: SearchPlan,
): Promise<FailingCase | undefined> {
  if (only?.kind === 'stored') return tryStored(property, only.index);
  if (only) return replay(property, seed, only);
  for (const index of property.stored.keys()) {
    const found = await tryStored(property, index);
    if (found) return found;
  }
  const numRuns = Math.ceil(runs * property.share);
  const found = await generate(property, { seed, numRuns, endOnFailure: skipsShrinking });
  if (!found) return undefined;
  if (skipsShrinking) return { ...found, caveat: 'not shrunk' };
  // The report promises that its command leads to this failure, so that is tried first.
  const again = await replay(property, seed, found.place).catch(() => undefined);
  return again ? found : { ...found, caveat: 'does not fail again' };
}
