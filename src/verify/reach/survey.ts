import type { Case } from '../../contract/case.ts';
import type { CallSite } from '../../protocol/experiment.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { isOutOfTime, type Trace } from '../../protocol/trace.ts';
import { type Context, startBudget } from '../context.ts';

const SURVEY_MS = 3000;

/** Plays the first of these cases with probes, and as many more as there is time for, to see where calls are made. */
export async function survey(
  context: Context,
  cases: readonly Case[],
  probes: readonly ProbeSet[],
): Promise<Trace[]> {
  const runner = context.runners.open(context.firstPlace, probes);
  const traces: Trace[] = [];
  let isSpent: (() => boolean) | undefined;
  try {
    for (const played of cases) {
      if (isSpent?.()) break;
      traces.push(
        await runner.play({ case: played, mode: STRAIGHT, isCompared: true, experiment: { calls: 'sites' } }),
      );
      if (traces.some(isOutOfTime)) break;
      isSpent ??= startBudget(context, Math.min(SURVEY_MS, context.surveyMs ?? Infinity));
    }
  } finally {
    await runner.close();
  }
  return traces;
}

export const sitesIn = (traces: readonly Trace[]): CallSite[] =>
  traces.flatMap(({ observations }) => observations?.sites ?? []);
