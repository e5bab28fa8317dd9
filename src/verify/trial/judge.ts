import { hasRules } from '../../contract/simulation.ts';
import {
  type Crash,
  hasDigest,
  isCrash,
  isOutOfTime,
  knowsFrame,
  lastFrameOf,
  type NotAllowed,
  notAllowedIn,
  type Trace,
  type Violation,
} from '../../protocol/trace.ts';
import { CHECKS } from '../checks/all.ts';
import { describeNotAllowed } from '../results/not-allowed.ts';
import { judgeAllowed } from './allowed.ts';
import { firstSampledDifference } from './first-difference.ts';
import { cutAfter, type Trial } from './trial.ts';

export type Fault =
  /** With `equalAt`, the frames between that one and `frame` were not compared. */
  | { readonly verdict: 'diverged'; readonly frame: number; readonly how: 'state'; readonly equalAt?: number }
  | { readonly verdict: 'diverged'; readonly frame: number; readonly how: 'save-changed' }
  /** Only this one of the two runs threw. */
  | {
      readonly verdict: 'diverged';
      readonly frame: number;
      readonly how: 'first-threw' | 'second-threw';
      readonly crash: Crash;
    }
  /** The states are equal, but they allow different moves. */
  | { readonly verdict: 'diverged'; readonly frame: number; readonly how: 'moves' }
  /** The states are equal, but only this one of the two runs is done. */
  | { readonly verdict: 'diverged'; readonly frame: number; readonly how: 'first-done' | 'second-done' }
  | {
      readonly verdict: 'violated';
      readonly frame: number;
      readonly invariant: string;
      readonly returned: string;
      /** There if the rule returned `{ expected, actual }`. */
      readonly pairs?: Violation['pairs'];
    }
  | { readonly verdict: 'crashed'; readonly frame: number; readonly crash: Crash };

export type Outcome =
  | Fault
  | { readonly verdict: 'match' }
  | { readonly verdict: 'inconclusive'; readonly reason: string; readonly notAllowed?: NotAllowed };

/** The runs agreed, but only up to an input that neither allowed. A game that differs by luck may get further next time. */
export const isCutShort = (outcome: Outcome) =>
  outcome.verdict === 'inconclusive' && outcome.notAllowed !== undefined;

export function isFault(outcome: Outcome): outcome is Fault {
  return outcome.verdict !== 'match' && outcome.verdict !== 'inconclusive';
}

/** A hang or an exit: looking at it again costs a process, and for a hang a long wait. */
export function isFatal(fault: Fault): boolean {
  return fault.verdict === 'crashed' && fault.crash.kind !== 'threw';
}

/** A timer's crash may stem from any frame of any run. */
export function hasExactFrame(fault: Fault): boolean {
  return fault.verdict !== 'crashed' || (fault.crash.hook !== 'timer' && knowsFrame(fault.crash));
}

/** If the trial passes over frames, it is made to compare all those in which this divergence may have begun. */
export function focusedOn(trial: Trial, outcome: Outcome): Trial {
  if (!trial.comparesAt || outcome.verdict !== 'diverged') return trial;
  const { frame } = outcome;
  const from = ('equalAt' in outcome ? outcome.equalAt : undefined) ?? frame - 1;
  return { ...trial, comparesAt: Array.from({ length: frame - from }, (_, at) => from + at) };
}

/** The trial without the frames after its fault, where it is known which those are. */
export function cutAtFault(trial: Trial, fault: Fault): Trial {
  return hasExactFrame(fault) ? cutAfter(focusedOn(trial, fault), fault.frame) : trial;
}

/** Faults of one verdict with the same signature count as the same. */
export function signature(fault: Fault): string {
  if (fault.verdict === 'violated') return fault.invariant;
  if (fault.verdict === 'diverged') return fault.how;
  const { kind, hook, stack } = fault.crash;
  // An exit's position is where the watchdog last saw the game, which is not always the hook that caused it.
  return kind === 'threw' ? `${hook} ${stack?.match(/:\d+:\d+\)?$/m)?.[0]}` : kind;
}

export function isSameFault(outcome: Outcome, fault: Fault): outcome is Fault {
  return isFault(outcome) && outcome.verdict === fault.verdict && signature(outcome) === signature(fault);
}

/** Types that are plain have the digest 0, so it is the states' digests that say which frames both runs compared. */
function firstTypeDifference(first: Trace, second: Trace): number | undefined {
  const wordOf = ({ typeDigests }: Trace, word: number) => typeDigests?.[word] ?? 0;
  for (let word = 0; word < Math.min(first.digests.length, second.digests.length); word++) {
    const frame = word >>> 1;
    if (wordOf(first, word) !== wordOf(second, word) && hasDigest(first, frame) && hasDigest(second, frame))
      return frame;
  }
  return undefined;
}

function gapBefore(frame: number, first: Trace, second: Trace): { equalAt?: number } {
  let equalAt = frame - 1;
  while (equalAt >= second.firstFrame && !(hasDigest(first, equalAt) && hasDigest(second, equalAt)))
    equalAt--;
  return equalAt < frame - 1 ? { equalAt } : {};
}

/** For the checks that also compare classes, functions and inherited fields, and for `repeat` getters. */
function firstStrictDifference(first: Trace, second: Trace): number | undefined {
  const frames = [
    firstSampledDifference(first.digests, second.digests, second.firstFrame),
    (first.typeDigests ?? second.typeDigests) && firstTypeDifference(first, second),
    first.getters && second.getters && firstSampledDifference(first.getters.digests, second.getters.digests),
  ].filter((frame) => frame !== undefined);
  return frames.length > 0 ? Math.min(...frames) : undefined;
}

/** How many frames differ from the one before, from `from` on. A change across a gap counts for each of its frames. */
export function countChanges(trace: Trace, from = 0): number {
  const { digests } = trace;
  let changes = 0;
  for (let frame = from + 1, last = from; 2 * frame < digests.length; frame++) {
    if (!hasDigest(trace, frame)) continue;
    const differs =
      digests[2 * frame] !== digests[2 * last] || digests[2 * frame + 1] !== digests[2 * last + 1];
    if (differs && hasDigest(trace, last)) changes += frame - last;
    last = frame;
  }
  return changes;
}

const crashed = (crash: Crash): Fault => ({ verdict: 'crashed', frame: crash.frame, crash });

export function judgeEnding({ ending }: Trace): Fault | undefined {
  return isCrash(ending) ? crashed(ending) : undefined;
}

/** Whether the other run made the call that threw, so that not throwing there is a difference. */
function hasCounterpart({ kind, hook, frame, aside }: Crash): boolean {
  if (kind !== 'threw' || aside) return false;
  return hook === 'loop'
    ? frame > 0
    : ['import', 'create', 'step', 'observe', 'moves', 'done'].includes(hook);
}

function judgeCrashes(first: Trace, second: Trace): Fault | undefined {
  const [a, b] = [first, second].map(({ ending }) => (isCrash(ending) ? ending : undefined));
  if (a && b && (a.frame === b.frame || !hasCounterpart(a) || !hasCounterpart(b))) {
    return crashed(b.kind === 'threw' ? a : b);
  }
  const crash = a && (!b || a.frame < b.frame) ? a : b;
  if (!crash) return undefined;
  if (!hasCounterpart(crash)) return crashed(crash);
  return {
    verdict: 'diverged',
    frame: crash.frame,
    how: crash === a ? 'first-threw' : 'second-threw',
    crash,
  };
}

export const OUT_OF_TIME = { verdict: 'inconclusive', reason: 'there was no time to play it' } as const;

export const NOT_PLAIN = {
  verdict: 'inconclusive',
  reason: 'the save is not plain data, so no other process loaded it',
} as const;

/** The one judge of every trial. A second trace is missing if the trial has none, or its first run ruled it out. */
export function judge(trial: Pick<Trial, 'check' | 'second'>, first: Trace, second?: Trace): Outcome {
  const outcome = judgeFrames(trial, first, second);
  const parting = second && judgeAllowed(first, second);
  // What `moves` or `done` says of a frame comes after that frame's state, and before the next step.
  if (parting && !(isFault(outcome) && outcome.frame <= parting.frame)) return parting;
  const notAllowed = notAllowedIn(first) ?? notAllowedIn(second);
  if (!notAllowed || isFault(outcome)) return outcome;
  return { verdict: 'inconclusive', reason: describeNotAllowed(notAllowed), notAllowed };
}

function judgeFrames(trial: Pick<Trial, 'check' | 'second'>, first: Trace, second?: Trace): Outcome {
  if (!second) {
    const [violation] = hasRules(trial.check) ? (first.violations ?? []) : [];
    if (violation) return { verdict: 'violated', ...violation };
    return (
      judgeEnding(first) ??
      (!trial.second ? { verdict: 'match' } : isOutOfTime(first) ? OUT_OF_TIME : NOT_PLAIN)
    );
  }
  const frame = CHECKS[trial.check].comparesTypes
    ? firstStrictDifference(first, second)
    : firstSampledDifference(first.digests, second.digests, second.firstFrame);
  const { ending } = second;
  if (ending.kind === 'save-changed' && !(frame !== undefined && frame < ending.savedAt)) {
    return { verdict: 'diverged', frame: ending.frame, how: 'save-changed' };
  }
  if (frame !== undefined)
    return { verdict: 'diverged', frame, how: 'state', ...gapBefore(frame, first, second) };
  const comparedTo = Math.min(...[first, second].filter(isOutOfTime).map(lastFrameOf));
  if (comparedTo < Infinity) {
    const crash = judgeCrashes(first, second);
    if (crash && crash.frame <= comparedTo) return crash;
    // A `jittered` run's digests are those of its first pass, which has even frames.
    const isUnvaried = trial.second?.mode.kind === 'jittered' && isOutOfTime(second);
    return comparedTo < 0 || isUnvaried ? OUT_OF_TIME : { verdict: 'match' };
  }
  if (ending.kind !== 'stalled') return judgeCrashes(first, second) ?? { verdict: 'match' };

  const reached = lastFrameOf(second);
  if (reached === 0)
    return { verdict: 'inconclusive', reason: '`loop` never called `nextInput`, so it never stepped' };
  // A loop may stop at the end of a game, where `step` would not have changed anything either.
  if (countChanges(first, reached) === 0) return { verdict: 'match' };
  return {
    verdict: 'inconclusive',
    reason: `\`loop\` stopped stepping after frame ${reached}, where \`step\` plays on`,
  };
}
