import { effortFor } from '../effort.ts';
import { fewest } from '../minimize.ts';
import type { Trial } from '../trial/trial.ts';
import type { Agreement, Experimenter, Setup } from './experimenter.ts';
import type { Suspect, Suspects } from './suspects.ts';

/** Up to this many suspects are let go one by one. That takes fewer experiments than bisection when many of them matter. */
const MOST_TRIED_SINGLY = 24;

/** Holds every suspect, again and again while holding them brings out timers or calls that were not known. */
export async function holdAll(
  experimenter: Experimenter,
  suspects: Suspects,
  trial: Trial,
  setup: Setup = {},
): Promise<Agreement> {
  const countTimers = () =>
    suspects.list().reduce((sum, { kind, sites }) => sum + (kind === 'timer' ? sites.size : 0), 0);
  for (;;) {
    const known = countTimers();
    const verdict = await experimenter.test(trial, { ...suspects.holding('all'), ...setup });
    if (verdict === 'agree' && suspects.pureKeys.size > 0 && !suspects.knowsPureKeys)
      suspects.knowsPureKeys = true;
    else if (verdict === 'agree' || countTimers() === known) return verdict;
  }
}

async function narrowOnce(experimenter: Experimenter, suspects: Suspects, trial: Trial, setup: Setup) {
  const test = (held: readonly Suspect[], decisive = false) =>
    experimenter.test(trial, { ...suspects.holding(held), ...setup, decisive });
  let candidates = suspects.list();
  // A library that draws ids does so on many lines, and for many callers.
  for (const file of new Set(candidates.map(({ location }) => location?.via && location.file))) {
    const others = candidates.filter(({ location }) => !location?.via || location.file !== file);
    if (candidates.length - others.length > 2 && (await test(others)) === 'agree') candidates = others;
  }
  if (candidates.length > MOST_TRIED_SINGLY)
    candidates = await fewest(candidates, async (held) => (await test(held)) === 'agree');
  let needed = candidates;
  let confirmed = true;
  // The last first, so that of two that would each do, the earlier stays.
  for (const freed of candidates.toReversed()) {
    const others = needed.filter((suspect) => suspect !== freed);
    const agreement = await test(others);
    if (agreement === 'agree') needed = others;
    else confirmed &&= agreement === 'differ';
  }
  confirmed &&= needed.length > 0 && (await test(needed, true)) === 'agree';
  return { needed, confirmed };
}

/**
 * Given that holding every suspect ends the divergence, finds those that have to be held.
 * They are confirmed if the runs agree with them held, and differ again with any one of them let go.
 */
export async function narrow(
  experimenter: Experimenter,
  suspects: Suspects,
  trial: Trial,
  setup: Setup = {},
) {
  const found = await narrowOnce(experimenter, suspects, trial, setup);
  const attempts = effortFor(experimenter.context.info).attemptsInDoubt;
  if (found.confirmed || !attempts || suspects.list().length === 0) return found;
  return narrowOnce(experimenter, suspects, trial, { ...setup, attempts });
}
