import { startBudget } from '../context.ts';
import { attemptsFor } from '../trial/counterexample.ts';
import { isSameFault } from '../trial/judge.ts';
import { listDiffering } from './differing-calls.ts';
import { playShownPair, type ShownPair } from './evidence.ts';
import type { Experimenter } from './experimenter.ts';
import { canReplay, RecordedPair, withCallsOf } from './recorded-pair.ts';
import type { Suspects } from './suspects.ts';

const RECORD_MS = 10_000;

/** Plays the failure with its calls recorded, until it shows. */
async function record(experimenter: Experimenter, suspects: Suspects): Promise<ShownPair | undefined> {
  const { trial, fault, rate } = experimenter.counterexample;
  const isSpent = startBudget(experimenter.context, RECORD_MS);
  let attemptsLeft = 2 * attemptsFor(rate, 1e-3);
  let found: ShownPair | undefined;
  await experimenter.attemptUntil(
    trial,
    () => suspects.holding([]),
    (attempt) => {
      if (isSameFault(attempt.outcome, fault)) found = { ...attempt, trial, outcome: attempt.outcome };
      return found !== undefined || --attemptsLeft === 0 || isSpent();
    },
  );
  return found;
}

/** Keeping a page's states and screens is slow, and luck may move a fault's frame. So it is found without them, and replayed. */
async function showByReplay(experimenter: Experimenter, suspects: Suspects, withHistory: boolean) {
  const found = await record(experimenter, suspects);
  if (!found?.second) return undefined;
  const recorded = new RecordedPair(experimenter, suspects, found);
  const shown = await playShownPair(
    experimenter,
    recorded.setupWith(listDiffering(found, found.outcome.frame)),
    withHistory,
    {
      ...experimenter.counterexample,
      trial: withHistory ? found.trial : recorded.trial,
      fault: found.outcome,
      rate: { failures: 1, attempts: 1 },
    },
  );
  if (!shown?.second || shown.outcome.frame !== found.outcome.frame) return undefined;
  return {
    ...shown,
    first: withCallsOf(found.first, shown.first),
    second: withCallsOf(found.second, shown.second),
  };
}

/** The pair that a report shows, with its calls, so that those are of the same runs as its fields. */
export async function playProbedPair(
  experimenter: Experimenter,
  suspects: Suspects,
  withHistory: boolean,
): Promise<ShownPair | undefined> {
  const replayed =
    experimenter.counterexample.rate.failures > 0 &&
    canReplay(experimenter, suspects) &&
    (await showByReplay(experimenter, suspects, withHistory));
  return replayed || playShownPair(experimenter, suspects.holding([]), withHistory);
}
