import { fewest } from '../minimize.ts';
import type { Trial } from '../trial/trial.ts';
import { type DifferingCall, listDiffering } from './differing-calls.ts';
import type { ShownPair } from './evidence.ts';
import type { Agreement, Experimenter, Setup } from './experimenter.ts';
import { RecordedPair } from './recorded-pair.ts';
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
  return { needed, isClear: isClear && needed.length > 0 };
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
): Promise<{ needed: Suspect[]; confirmed: boolean }> {
  const test = (held: readonly Suspect[], decisive = false) =>
    experimenter.test(trial, { ...suspects.holding(held), ...setup, decisive });
  const { needed, isClear } = await findNeeded(suspects.list(), test);
  const confirmed = isClear && (await test(needed, true)) === 'agree';
  if (!confirmed && experimenter.doubtCertainty()) return narrow(experimenter, suspects, trial, setup);
  return { needed, confirmed };
}

/** The one suspect that began to differ last, if there is one. The others had differed for longer to no effect. */
function lastToDiffer(own: ReadonlyMap<Suspect, readonly DifferingCall[]>): Suspect | undefined {
  const [last, before] = [...own]
    .map(([suspect, [first]]) => ({ suspect, frame: first?.calls.frame ?? 0 }))
    .sort((a, b) => b.frame - a.frame);
  return before && last?.frame === before.frame ? undefined : last?.suspect;
}

/** Of the suspects whose calls differed in a recorded pair, those that parted it. Nothing if that is not clear. */
async function findParting(recorded: RecordedPair, own: ReadonlyMap<Suspect, readonly DifferingCall[]>) {
  const test = (held: readonly Suspect[]) =>
    recorded.replay([...own].flatMap(([suspect, calls]) => (held.includes(suspect) ? [] : calls)));
  const likeliest = own.size > 1 ? lastToDiffer(own) : undefined;
  for (const candidates of [...(likeliest ? [[likeliest]] : []), [...own.keys()]]) {
    if ((await test(candidates)) !== 'agree') continue;
    const { needed, isClear } = await findNeeded(candidates, test);
    return isClear ? needed : undefined;
  }
  return undefined;
}

/**
 * Confirms the same as `narrow`, with about one run for each suspect, by replaying a pair that diverged. If new runs still
 * differ with those suspects held, the first such run is replayed in turn. Gives each suspect with the pair that it
 * parted, or nothing if calls do not explain all of it.
 */
export async function narrowByReplay(
  experimenter: Experimenter,
  suspects: Suspects,
  shown: ShownPair,
): Promise<Map<Suspect, ShownPair> | undefined> {
  const recorded = new RecordedPair(experimenter, suspects, shown);
  const blamed = new Map<Suspect, ShownPair>();
  for (let pair = shown; ; ) {
    const differing = listDiffering(pair, pair.outcome.frame);
    const callsOf = (suspect: Suspect) =>
      differing.filter(({ calls }) => suspects.at(calls.site) === suspect);
    const free = suspects.list().filter((suspect) => !blamed.has(suspect));
    const own = free.map((suspect) => [suspect, callsOf(suspect)] as const);
    const needed = await findParting(recorded, new Map(own.filter(([, calls]) => calls.length > 0)));
    if (!needed) return undefined;
    for (const suspect of needed) blamed.set(suspect, pair);
    const { agreement, last } = await recorded.retry([...blamed.keys()]);
    if (last.outcome.verdict !== 'diverged') return agreement === 'agree' ? blamed : undefined;
    pair = { ...last, trial: recorded.trial, outcome: last.outcome };
  }
}
