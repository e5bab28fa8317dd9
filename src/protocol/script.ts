import type { Case } from '../contract/case.ts';
import type { Experiment } from './experiment.ts';
import type { ScreenRequest, Showing } from './page.ts';
import type { Conditions, PlayMode } from './play-modes.ts';
import type { Preparation } from './preparation.ts';
import type { RunSeed } from './run-seed.ts';

/** A save on its way to another process. */
export interface PackedSave {
  readonly frame: number;
  readonly bytes: Uint8Array;
}

/** Frames `from` to `to`, both included. */
export interface FrameRange {
  readonly from: number;
  readonly to: number;
}

/** How a run calls getters. */
export interface GetterSettings {
  /** The names of getters that are not called, such as `Hero.glow`. */
  readonly skip: readonly string[];
  /** Roughly how many objects it may read in all. Frames are left out to keep to that. */
  readonly budget: number;
}

/** When a run has to end, by `Date.now()`. It lasts `leastMs` even if it starts late; with 0 it then does not start. */
export interface RunTime {
  readonly endMs: number;
  readonly leastMs: number;
}

/** Lets a run pass over frames while its state is slow to digest. Runs with one seed compare the same ones. */
export interface Sampling {
  readonly seed: number;
  /** These are compared too, each with the frame after it. */
  readonly at?: readonly number[];
  /** Also compare those that come to new code, or read sources in a new way. */
  readonly findsMoments?: true;
}

/** One run of one case, and what to bring back besides the digests. */
export interface Script {
  readonly case: Case;
  readonly mode: PlayMode;
  /** Without it, the run gets one that no other run has. */
  readonly seed?: RunSeed;
  readonly time?: RunTime | undefined;
  readonly sampling?: Sampling | undefined;
  /** Ask `canSave` in every frame. */
  readonly findsSaves?: boolean;
  /** Undo what `moves` and its like change in the world, however large that is. */
  readonly undoesHooks?: true | undefined;
  /** For a mode that has none of its own. */
  readonly conditions?: Conditions;
  /** For `saving`: go on from each of these until the next one's frame. Earlier frames are not played. */
  readonly saves?: readonly PackedSave[];
  /** Check the invariants in every frame, or only the one of this name. */
  readonly invariants?: boolean | string;
  /** Ask the property of this name after the last frame. */
  readonly property?: string;
  /** Look for what cannot be compared, in every so many frames and in the last. */
  readonly inspectEvery?: number;
  /** With `inspectEvery`: look for fields that stay NaN, those that `observe` leaves undefined, and a result of `step`. */
  readonly findsBlanks?: { readonly hasObserve: boolean };
  /** Also digest classes, functions and inherited fields. */
  readonly typeDigests?: boolean;
  /** Also digest what getters give. */
  readonly getters?: GetterSettings;
  /** Its digests are not stored, so they can leave out libraries' bookkeeping, and cover symbol keys. */
  readonly isCompared?: boolean;
  /** With `isCompared`: read collections by their entries, and let sharing count only for what leads to a cycle. */
  readonly byValue?: true;
  /** Find out whether `step` changes its input. */
  readonly watchesInputs?: boolean;
  /** Observe only every so many frames and the last, each twice. The other frames' digests are 0. */
  readonly observeEvery?: number;
  /** Do not observe a world again just after it was loaded. */
  readonly observesOnce?: boolean;
  /** Keep the states of these frames. When they outgrow memory, the earliest are dropped. */
  readonly keep?: FrameRange;
  /** Also digest each top-level field in every frame, for golden replays. */
  readonly fieldDigests?: boolean;
  /** Play on after `done`, which is not called. */
  readonly ignoresDone?: boolean;
  /** Call `goals` and `progress` in every frame, and `input` if that is a function. Never for a run that is compared. */
  readonly callsGoals?: boolean;
  /** Prepare the case, and take no digests. */
  readonly prepare?: Preparation;
  /** Skip the inputs that are not allowed, and take no digests. */
  readonly skips?: boolean;
  /** Give up on a hook after this long, if that is sooner than usual. */
  readonly hangMs?: number;
  readonly experiment?: Experiment;
  /** These three are for pages. The first finds the code that computes with an animation frame's timestamp. */
  readonly findsTimestampReads?: true;
  readonly screens?: ScreenRequest;
  readonly showing?: Showing;
}

export const STRAIGHT: PlayMode = { kind: 'straight' };
