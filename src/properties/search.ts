import type * as fc from 'fast-check';
import { Refusal } from '../contract/refusal.ts';
import { runSearch } from './fast-check-versions.ts';
import { type CasePlace, formatPlace, type SearchPlan } from './plan.ts';
import type { Property } from './property.ts';

export interface FailingCase {
  readonly text: string;
  readonly place: CasePlace;
  readonly error: unknown;
}

function refusePlace(name: string, place: CasePlace, cause?: unknown): never {
  throw new Refusal(
    `HELIO_PATH=${formatPlace(place)} leads to no case of "${name}". Paste the whole command, with its seed, its file and the test's name.`,
    { cause },
  );
}

async function check<Value>(property: Property<Value>, value: Value): Promise<void> {
  if ((await property.check(value)) === false) throw new Error('The check returned false.');
}

async function tryStored<Value>(property: Property<Value>, index: number): Promise<FailingCase | undefined> {
  const place = { kind: 'stored', index } as const;
  const value = (property.stored[index] ?? refusePlace(property.name, place))();
  try {
    await check(property, value);
    return undefined;
  } catch (error) {
    return { text: property.describe(value).text, place, error };
  }
}

async function generate<Value>(
  property: Property<Value>,
  parameters: fc.Parameters<[Value]>,
  log?: string,
): Promise<FailingCase | undefined> {
  const { counterexample, counterexamplePath, errorInstance, numRuns, failed } = await runSearch(
    property.cases(log),
    (value) => check(property, value),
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

async function replay<Value>(
  property: Property<Value>,
  seed: number,
  place: CasePlace & { kind: 'generated' },
) {
  // After a case that passes, fast-check 5 goes on to the next ways of shrinking.
  let runs = 0;
  const once = { ...property, check: (value: Value) => runs++ > 0 || property.check(value) };
  try {
    const found = await generate(
      once,
      { seed, path: place.path, numRuns: 1, endOnFailure: true },
      place.commandLog,
    );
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
  plan: SearchPlan,
): Promise<FailingCase | undefined> {
  if (plan.only?.kind === 'stored') return tryStored(property, plan.only.index);
  if (plan.only) return replay(property, plan.seed, plan.only);
  for (const index of property.stored.keys()) {
    const found = await tryStored(property, index);
    if (found) return found;
  }
  return generate(property, {
    seed: plan.seed,
    numRuns: Math.ceil(plan.runs * property.share),
    endOnFailure: plan.skipsShrinking,
  });
}
