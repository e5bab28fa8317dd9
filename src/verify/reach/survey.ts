import type { Case } from '../../contract/case.ts';
import type { CallSite, ProbeSet } from '../../protocol/experiment.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { type Context, startBudget } from '../context.ts';

const SURVEY_MS = 3000;

/** Plays the first of these cases with probes, and as many more as there is time for, to see where calls are made. */
export async function surveyCalls(
  context: Context,
  cases: readonly Case[],
  probes: readonly ProbeSet[],
): Promise<CallSite[]> {
  const runner = context.runners.open(context.firstPlace, probes);
  const found: CallSite[] = [];
  let isSpent: (() => boolean) | undefined;
  try {
    for (const played of cases) {
      if (isSpent?.()) break;
      const { observations } = await runner.play({
        case: played,
        mode: STRAIGHT,
        experiment: { calls: 'sites' },
      });
      isSpent ??= startBudget(context, SURVEY_MS);
      found.push(...(observations?.sites ?? []));
    }
  } finally {
    await runner.close();
  }
  return found;
}
