import type { Json } from '../contract/case.ts';
import type { Reads } from '../contract/validate.ts';
import type { Difference } from '../state/diff.ts';
import type { Snapshot } from '../state/stored.ts';
import type { NonFinite } from '../state/strict/inspect.ts';
import type { Unseen } from '../state/unseen.ts';
import type { Observations } from './experiment.ts';
import type { PageNotes } from './page.ts';
import type { Prepared } from './preparation.ts';
import type { PackedSave } from './script.ts';

export const HOOKS = [
  'import',
  'create',
  'step',
  'observe',
  'invariants',
  'save',
  'load',
  'loadInto',
  'loop',
  'dispose',
  'timer',
  'moves',
  'done',
  'goals',
  'progress',
  'view',
  'wire',
  'input',
  'canSave',
  'properties',
] as const;

export type Hook = (typeof HOOKS)[number];

/** The game threw, hung or took its process down. */
export interface Crash {
  readonly kind: 'threw' | 'hung' | 'exited';
  /** The frame that was being made, or that a hook was asked about. */
  readonly frame: number;
  readonly hook: Hook;
  /** "TypeError: x is not a function", "exit code 1". */
  readonly message: string;
  readonly stack?: string;
  /** It happened off the case's own timeline: in another world, or on mispredicted inputs. */
  readonly aside?: boolean;
}

/** The case has an input that `step` may not be given. */
export interface NotAllowed {
  readonly kind: 'not-allowed';
  readonly by: 'moves' | 'done';
  /** The frame that it would have made. */
  readonly frame: number;
  readonly input: Json;
}

/** Why a run ended. */
export type Ending =
  | { readonly kind: 'completed' }
  | Crash
  | NotAllowed
  /** Its time was up before its case was. */
  | { readonly kind: 'out-of-time' }
  /** `loop` went on being called and never stepped again. */
  | { readonly kind: 'stalled' }
  /** The save taken after `savedAt` was no longer the same at `frame`. */
  | {
      readonly kind: 'save-changed';
      readonly frame: number;
      readonly savedAt: number;
      readonly by: 'its world' | 'a loaded world' | 'a later save';
      /** The save as taken and as found, when the script keeps states. */
      readonly states?: readonly [Snapshot, Snapshot];
    };

/** What a run's getters gave. */
export interface GetterTrace {
  /** Of the expanded states, laid out like a trace's digests. Both words are 0 in a frame that was not read. */
  readonly digests: Uint32Array;
  /** Getters that must not be called. If there are any, the run proves nothing. */
  readonly impure: readonly string[];
  /** For each computing getter, a digest of all that it gave. */
  readonly computed: readonly (readonly [name: string, digest: string])[];
  readonly unmatchedIgnores: readonly string[];
}

export interface KeptState {
  readonly frame: number;
  readonly state: Snapshot;
  /** With its classes, functions, inherited fields and getters, if the script compares them and it has any. */
  readonly expanded?: Snapshot;
}

/** The `{ expected, actual }` that an invariant returned in one frame. */
export interface KeptPair {
  readonly frame: number;
  readonly expected: Snapshot;
  readonly actual: Snapshot;
  readonly tolerance?: number;
}

/** The first frame in which an invariant broke. */
export interface Violation {
  readonly frame: number;
  readonly invariant: string;
  readonly returned: string;
  /** If the script keeps states: the paths that the rule read, the latest last. */
  readonly reads?: readonly string[];
  /** For a property, if the script keeps states: the path in the world of the half of its pair that is a part of that. */
  readonly inWorld?: string;
  /** There if the rule returned a pair: those of the frames whose states the script asked to keep. */
  readonly pairs?: readonly KeptPair[];
}

/** A field of the input that made `frame`: `expected` as it was sent, and `actual` as `wire` gave it back. */
export interface WireLoss extends Difference {
  readonly frame: number;
}

/** A place in the state that has been NaN or infinite. */
export interface NonFiniteField {
  readonly path: string;
  /** The path with `*` for each index. */
  readonly field: string;
  /** From which frame it stayed so, and whether it is known to have been finite before. Absent if it came back. */
  readonly lasting?:
    | { readonly value: NonFinite; readonly frame: number; readonly wasFinite: boolean }
    | undefined;
}

/** One run's states, frame by frame. */
export interface Trace {
  /** The first frame that has a digest: 0, unless the run was resumed from a save. */
  readonly firstFrame: number;
  /** Frame n's digest is at 2n and 2n + 1. Ends with the last frame reached. Both are 0 in a frame that was passed over. */
  readonly digests: Uint32Array;
  readonly ending: Ending;
  /** How often `step` was called, and how long each hook took. Digests count as `observe`. */
  readonly steps?: number;
  readonly ms?: Partial<Record<Hook, number>>;
  /** There if frames were passed over: those that were compared for what happened in them. */
  readonly moments?: readonly number[];
  /** For a run that `findsSaves`: the frames in which `canSave` held. */
  readonly saveable?: readonly number[];
  /** A hook that should only look has been seen to change the world. */
  readonly undoesHooks?: true;
  /** In the order in which they broke. */
  readonly violations?: readonly Violation[];
  /** For each invariant that returned `{ expected, actual }`: whether either was ever defined. */
  readonly hasCompared?: readonly (readonly [invariant: string, hasCompared: boolean])[];
  /** Laid out like `digests`, and never stored. Absent if all are 0, as they are for plain data. */
  readonly typeDigests?: Uint32Array;
  /** The frame in which `done` held. */
  readonly doneAt?: number;
  /** Of the moves that each frame allowed. Laid out like `digests`, never stored, and 0 where they were not asked for. */
  readonly moveDigests?: Uint32Array;
  /** Those moves, for the frames whose states the script asked to keep. */
  readonly keptMoves?: readonly { readonly frame: number; readonly moves: readonly Json[] }[];
  /** Some state held what only a run with `getters` compares. */
  readonly hasGetters?: boolean;
  readonly getters?: GetterTrace;
  /** The path, within an input, of the first value that the game changed. */
  readonly changedInput?: string;
  /** For a `wired` run: the first loss of each field, or in an experiment the last. */
  readonly wireLosses?: readonly WireLoss[];
  /** What the run read from outside, if anything. */
  readonly reads?: Reads;
  readonly nonFinite?: readonly NonFiniteField[];
  /** For each field that `observe` has left undefined in this process: whether it has since had a value. */
  readonly hasHadValue?: readonly (readonly [field: string, hasHadValue: boolean])[];
  /** The first frame in which `step` returned another world than the one that it was given. */
  readonly droppedResultAt?: number;
  /** For a run `byValue`: some state had a cycle or a collection, so that this made a difference. */
  readonly hasLayout?: true;
  readonly unseen?: readonly Unseen[];
  /** The `ignore` paths that have matched nothing in this process so far. */
  readonly unmatchedIgnores?: readonly string[];
  /** The states that the script asked to keep. */
  readonly states?: readonly KeptState[];
  /** Laid out like `digests`, for each top-level field; both words are 0 in a frame that lacks the field. */
  readonly fields?: readonly { readonly name: string; readonly digests: Uint32Array }[];
  /** For a `saving` run; absent when the saves are not plain data. */
  readonly saves?: readonly PackedSave[];
  readonly observations?: Observations;
  readonly prepared?: Prepared;
  readonly page?: PageNotes;
  /** For a run that `skips`: the frames whose input was not played. */
  readonly skipped?: readonly number[];
  /** The blocks of the user's code that have run in this process, and that it has not reported before. */
  readonly newBlocks?: readonly number[];
}

export function isCrash(ending: Ending): ending is Crash {
  return ending.kind === 'threw' || ending.kind === 'hung' || ending.kind === 'exited';
}

/** A process that was killed was last seen some frames before its end. */
export const knowsFrame = ({ kind, message }: Crash) => kind !== 'exited' || message.startsWith('exit code');

export function notAllowedIn(trace: Trace | undefined): NotAllowed | undefined {
  return trace?.ending.kind === 'not-allowed' ? trace.ending : undefined;
}

export const isOutOfTime = ({ ending }: Trace) => ending.kind === 'out-of-time';
/** -1 for a run that has no frame. */
export const lastFrameOf = ({ digests }: Pick<Trace, 'digests'>) => digests.length / 2 - 1;
export const msOf = ({ ms = {} }: Trace) => Object.values(ms).reduce((sum, part) => sum + part, 0);
export const hasDigest = ({ digests }: Trace, frame: number) =>
  Boolean(digests[2 * frame] || digests[2 * frame + 1]);

export function isLost({ ending }: Trace): boolean {
  return ending.kind === 'hung' || ending.kind === 'exited';
}

/** The trace of a run whose process was lost, and its digests with it. */
export function lostTrace(crash: Crash): Trace {
  return { firstFrame: 0, digests: new Uint32Array(0), ending: crash };
}

export function stateAt(states: Trace['states'], frame: number): Snapshot | undefined {
  return states?.find((kept) => kept.frame === frame)?.state;
}
