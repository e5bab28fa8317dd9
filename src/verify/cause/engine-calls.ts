import type { Case } from '../../contract/case.ts';
import type { CallSite } from '../../protocol/experiment.ts';
import type { Holding } from '../../protocol/holding.ts';
import { isEngineKind } from '../../protocol/source-kinds.ts';
import type { Trace } from '../../protocol/trace.ts';
import { type Context, heldContext } from '../context.ts';
import { sitesIn, survey } from '../reach/survey.ts';
import type { Cause } from '../results/report.ts';
import { firstSampledDifference } from '../trial/first-difference.ts';
import type { Trial } from '../trial/trial.ts';
import { withTrialRunner } from '../trial/trial-runner.ts';
import { wordsFor } from './source-words.ts';

/** A line that calls a function which engines round differently, or that sorts with a comparator that is not consistent. */
export interface EngineCall extends Pick<Cause, 'file' | 'line' | 'excerpt' | 'via'>, Pick<CallSite, 'flaw'> {
  readonly kind: 'engine-math' | 'sort-order';
  readonly name: string;
}

const isMaths = ({ kind }: EngineCall) => kind === 'engine-math';

/** Has these functions give the same on every engine. */
export function withCallsHeld(holding: Holding, calls: readonly EngineCall[]): Holding {
  const added = new Map(calls.map(({ kind, name }) => [name, { kind, name }]));
  for (const { name } of holding.sources) added.delete(name);
  return { ...holding, sources: [...holding.sources, ...added.values()] };
}

/** Maths is left out if it does not reach the state: the cases play the same with all of its results rounded. */
export async function findEngineCalls(context: Context, cases: readonly Case[]): Promise<EngineCall[]> {
  const traces = await survey(context, cases, ['engine']);
  const byLine = new Map<string, EngineCall>();
  for (const { kind, name, flaw, stack } of sitesIn(traces)) {
    const at = context.lines.locate(stack);
    const key = [name, at?.file, at?.line].join(':');
    // It only makes inputs, and those are the same on every engine.
    if (/(^|\/)node_modules\/(fast-check|pure-rand)\//.test(at?.file ?? '')) continue;
    if (isEngineKind(kind) && !byLine.has(key)) byLine.set(key, { kind, name, ...at, ...(flaw && { flaw }) });
  }
  const calls = [...byLine.values()];
  const maths = calls.filter(isMaths);
  if (maths.length === 0) return calls;
  const rounding = heldContext(context, withCallsHeld(context.holding, maths));
  const differs = (trace: Trace, at: number) =>
    firstSampledDifference(trace.digests, traces[at]?.digests ?? trace.digests) !== undefined;
  const matters = (await survey(rounding, cases.slice(0, traces.length), ['engine'])).some(differs);
  return matters ? calls : calls.filter((call) => !isMaths(call));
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
  const maths = calls.filter(isMaths);
  const comparator = calls.find(({ flaw }) => flaw === 'unsteady') ?? calls.find(({ flaw }) => flaw);
  if (!comparator || !(await agreesWhenHeld(context, trial, calls))) return undefined;
  if (maths.length > 0 && (await agreesWhenHeld(context, trial, maths))) return undefined;
  const { flaw: _, ...call } = comparator;
  return { ...call, confirmed: true, ...wordsFor(call, trial) };
}
