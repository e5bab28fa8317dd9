import type { Case } from '../../contract/case.ts';
import type { CallSite } from '../../protocol/experiment.ts';
import { type Holding, isEngineKind } from '../../protocol/holding.ts';
import { type Context, heldContext } from '../context.ts';
import { surveyCalls } from '../reach/survey.ts';
import type { Cause } from '../results/report.ts';
import type { Trial } from '../trial/trial.ts';
import { withTrialRunner } from '../trial/trial-runner.ts';
import { wordsFor } from './source-words.ts';

/** A line that calls a function which engines round differently, or that sorts with a comparator that is not consistent. */
export interface EngineCall extends Pick<Cause, 'file' | 'line' | 'excerpt' | 'via'>, Pick<CallSite, 'flaw'> {
  readonly kind: 'engine-math' | 'sort-order';
  readonly name: string;
}

export async function findEngineCalls(context: Context, cases: readonly Case[]): Promise<EngineCall[]> {
  const byLine = new Map<string, EngineCall>();
  for (const { kind, name, flaw, stack } of await surveyCalls(context, cases, ['engine'])) {
    const at = context.lines.locate(stack);
    const key = [name, at?.file, at?.line].join(':');
    if (isEngineKind(kind) && !byLine.has(key)) byLine.set(key, { kind, name, ...at, ...(flaw && { flaw }) });
  }
  return [...byLine.values()];
}

/** Has these functions give the same on every engine. */
export function withCallsHeld(holding: Holding, calls: readonly EngineCall[]): Holding {
  const added = new Map(calls.map(({ kind, name }) => [name, { kind, name }]));
  for (const { name } of holding.sources) added.delete(name);
  return { ...holding, sources: [...holding.sources, ...added.values()] };
}

export async function agreesWhenHeld(
  context: Context,
  trial: Trial,
  calls: readonly EngineCall[],
): Promise<boolean> {
  const held = heldContext(context, withCallsHeld(context.holding, calls));
  return (await withTrialRunner(held, (trials) => trials.run(trial))).outcome.verdict === 'match';
}

/**
 * For a comparator that draws from the game's generator. Each engine calls it another number of times, so giving both
 * runs the same order is not enough: they have to sort by the same method.
 */
export async function explainComparator(context: Context, trial: Trial): Promise<Cause | undefined> {
  const calls = await findEngineCalls(context, [trial.case]);
  const maths = calls.filter(({ kind }) => kind === 'engine-math');
  const comparator = calls.find(({ flaw }) => flaw === 'unsteady') ?? calls.find(({ flaw }) => flaw);
  if (!comparator || !(await agreesWhenHeld(context, trial, calls))) return undefined;
  if (maths.length > 0 && (await agreesWhenHeld(context, trial, maths))) return undefined;
  const { flaw: _, ...call } = comparator;
  return { ...call, confirmed: true, ...wordsFor(call, trial) };
}
