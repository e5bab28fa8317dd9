import {
  type Crash,
  isCrash,
  type NotAllowed,
  notAllowedIn,
  type Trace,
  type Violation,
} from '../../protocol/trace.ts';
import { CHECKS } from '../checks/all.ts';
import { describeNotAllowed } from '../results/not-allowed.ts';
import { judgeAllowed } from './allowed.ts';
import { firstDifference, firstSampledDifference } from './first-difference.ts';
import { cutAfter, type Trial } from './trial.ts';

export type Fault =
  | { readonly verdict: 'diverged'; readonly frame: number; readonly how: 'state' }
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

/** A timer's crash may stem from any frame of any run, and a killed process was last seen some frames earlier. */
export function hasExactFrame(fault: Fault): boolean {
  if (fault.verdict !== 'crashed') return true;
  const { kind, hook, message } = fault.crash;
  return hook !== 'timer' && (kind !== 'exited' || message.startsWith('exit code'));
}

/** The trial without the frames after its fault, where it is known which those are. */
export function cutAtFault(trial: Trial, fault: Fault): Trial {
  return hasExactFrame(fault) ? cutAfter(trial, fault.frame) : trial;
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

/** For the checks that also compare classes, functions and inherited fields, and for `repeat` getters. */
function firstStrictDifference(first: Trace, second: Trace): number | undefined {
  const words = Math.min(first.digests.length, second.digests.length);
  const typesOf = ({ typeDigests }: Trace) => typeDigests?.subarray(0, words) ?? new Uint32Array(words);
  const frames = [
    firstDifference(first.digests, second.digests, second.firstFrame),
    (first.typeDigests ?? second.typeDigests) && firstDifference(typesOf(first), typesOf(second)),
    first.getters && second.getters && firstSampledDifference(first.getters.digests, second.getters.digests),
  ].filter((frame) => frame !== undefined);
  return frames.length > 0 ? Math.min(...frames) : undefined;
}

/** How many frames differ from the one before, from `from` on. */
export function countChanges({ digests }: Trace, from = 0): number {
  let changes = 0;
  for (let word = 2 * from + 2; word < digests.length; word += 2) {
    if (digests[word] !== digests[word - 2] || digests[word + 1] !== digests[word - 1]) changes++;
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
    const [violation] = trial.check === 'invariants' ? (first.violations ?? []) : [];
    if (violation) return { verdict: 'violated', ...violation };
    return judgeEnding(first) ?? (trial.second ? NOT_PLAIN : { verdict: 'match' });
  }
  const frame = CHECKS[trial.check].comparesTypes
    ? firstStrictDifference(first, second)
    : firstDifference(first.digests, second.digests, second.firstFrame);
  const { ending } = second;
  if (ending.kind === 'save-changed' && !(frame !== undefined && frame < ending.savedAt)) {
    return { verdict: 'diverged', frame: ending.frame, how: 'save-changed' };
  }
  if (frame !== undefined) return { verdict: 'diverged', frame, how: 'state' };
  if (ending.kind !== 'stalled') return judgeCrashes(first, second) ?? { verdict: 'match' };

  const reached = second.digests.length / 2 - 1;
  if (reached === 0)
    return { verdict: 'inconclusive', reason: '`loop` never called `nextInput`, so it never stepped' };
  // A loop may stop at the end of a game, where `step` would not have changed anything either.
  if (countChanges(first, reached) === 0) return { verdict: 'match' };
  return {
    verdict: 'inconclusive',
    reason: `\`loop\` stopped stepping after frame ${reached}, where \`step\` plays on`,
  };
}
