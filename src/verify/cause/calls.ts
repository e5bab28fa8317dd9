import { fewest } from '../minimize.ts';
import { isExact } from '../trial/counterexample.ts';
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
) {
  const countTimers = () =>
    suspects.list().reduce((sum, { kind, sites }) => sum + (kind === 'timer' ? sites.size : 0), 0);
  for (;;) {
    const known = countTimers();
    const tested = await experimenter.testWithAttempt(trial, { ...suspects.holding('all'), ...setup });
    const agrees = tested.agreement === 'agree';
    if (agrees && suspects.pureKeys.size > 0 && !suspects.knowsPureKeys) suspects.knowsPureKeys = true;
    else if (agrees || countTimers() === known) return tested;
  }
}

/** The one suspect that began to differ last, if there is one. The others had differed for longer to no effect. */
function lastToDiffer(suspects: Suspects, lastFrame: number): Suspect[] {
  const [last, before] = suspects
    .list()
    .map((suspect) => ({ suspect, frame: suspects.callsOf(suspect, lastFrame)[0]?.calls.frame ?? -1 }))
    .sort((a, b) => b.frame - a.frame);
  return last && before && last.frame > before.frame ? [last.suspect] : [];
}

/** Of candidates that end the divergence when all are held, those that have to be. */
async function findNeeded(suspects: Suspect[], test: (held: readonly Suspect[]) => Promise<Agreement>) {
  let candidates = suspects;
  // A library that draws ids does so on many lines, and for many callers.
  for (const file of new Set(candidates.map(({ location }) => location?.via && location.file))) {
    const others = candidates.filter(({ location }) => !location?.via || location.file !== file);
    if (candidates.length - others.length > 2 && (await test(others)) === 'agree') candidates = others;
  }
  if (candidates.length > MOST_TRIED_SINGLY)
    candidates = await fewest(candidates, async (held) => (await test(held)) === 'agree');
  let needed = candidates;
  let isClear = true;
  // The last first, so that of two that would each do, the earlier stays.
  for (const freed of candidates.toReversed()) {
    const others = needed.filter((suspect) => suspect !== freed);
    const agreement = await test(others);
    if (agreement === 'agree') needed = others;
    else isClear &&= agreement === 'differ';
  }
  return { needed, confirmed: isClear && needed.length > 0 };
}

/**
 * The suspects in which the watched pair has to differ in order to diverge. They are confirmed if the runs agree with them
 * held, and differ again with any one of them let go. Nothing unless holding every suspect ends the divergence.
 */
export async function blameCalls(
  experimenter: Experimenter,
  suspects: Suspects,
  trial: Trial,
  setup: Setup = {},
) {
  const { context, counterexample } = experimenter;
  if (!suspects.hasAny) return undefined;
  const { agreement, last } = await holdAll(experimenter, suspects, trial, setup);
  if (agreement !== 'agree') return undefined;
  const isRepeatable = isExact(counterexample);
  const isWarm = experimenter.sharesProcesses && !(setup.fresh ?? counterexample.fresh);
  // Holding leaves the first run as it is. It is played again only where it may leave the second something new.
  if (!context.traits.worldsShareState || (isRepeatable && isWarm)) suspects.firstTrace = last.first;
  // With nothing held, it is the watched pair.
  const test = async (held: readonly Suspect[]) =>
    isRepeatable && held.length === 0
      ? 'differ'
      : experimenter.test(trial, { ...suspects.holding(held), ...setup });
  const all = suspects.list();
  const likeliest = all.length > 2 ? lastToDiffer(suspects, counterexample.fault.frame) : [];
  return findNeeded(likeliest.length > 0 && (await test(likeliest)) === 'agree' ? likeliest : all, test);
}
