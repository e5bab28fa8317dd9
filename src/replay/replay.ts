import type { Case, Json } from '../contract/case.ts';
import type { HoldName } from '../contract/simulation.ts';
import type { Snapshot } from '../state/stored.ts';
import type { Unseen } from '../state/unseen.ts';
import type { FieldPrints } from './fingerprints.ts';

/** What the `format` key of every replay file holds. */
export const FORMAT_NAME = 'helio-verify replay';

/**
 * The newest version that we read. It goes up only when an older reader would misread a file, as readers ignore
 * keys that they do not know. Each file is written in the oldest version that holds it.
 */
export const FORMAT_VERSION = 3;

export interface SavedCase {
  readonly simulation: string;
  /** The simulation's module, relative to the replay's file, with forward slashes. */
  readonly module?: string;
  /** What the user vouched for when it was played. It needs version 2. */
  readonly hold?: readonly HoldName[];
  readonly case: Case;
}

/** A case that failed a check. */
export interface FailureReplay extends SavedCase {
  readonly kind: 'failure';
  /** The version to write it in. Default: 1. */
  readonly version?: number;
  /** What is needed to reproduce it. Always an object; the verifier validates the rest. */
  readonly failure: Json;
}

/** What a case reached, by name: 1 for a block of code, a goal or a label, and the most of a number. */
export type Reached = Readonly<Record<string, number>>;

/** A case of a corpus. Nothing is claimed of how it plays. */
export interface CaseReplay extends SavedCase {
  readonly kind: 'case';
  /** What no other case of its corpus reached, when it was written. */
  readonly keptFor?: Reached;
}

interface DigestedCase extends SavedCase {
  readonly algorithm: string;
  readonly ignore: readonly string[];
  /** What it was played on, for people to read. */
  readonly engine: string;
  /** Frame n's digest is at 2n and 2n + 1. Frames are those of the match, and are 0 before the case's `save`. */
  readonly digests: Uint32Array;
  /** Covers every top-level field, unless there are `MAX_FIELDS` of them. */
  readonly fields: readonly FieldPrints[];
}

/** Screenshots of a page. They lie beside the replay's file, and are named after it and their frames. */
export interface GoldenImages {
  /** In ascending order. */
  readonly frames: readonly number[];
  /** The whole window, or the largest canvas. */
  readonly of: 'page' | 'canvas';
}

/** How a case played when the code was known to be right. */
export interface GoldenReplay extends DigestedCase {
  readonly kind: 'golden';
  /** It needs version 2. */
  readonly images?: GoldenImages;
}

/** How a real match played. One that was cut off before frame 0 has no digests. */
export interface Recording extends DigestedCase {
  readonly kind: 'recording';
  /** The name of the build that played it, and whatever else the game has noted. Both are for people to read. */
  readonly build?: string;
  readonly notes?: Json;
  /** The full states of the last frames, in order. */
  readonly states: readonly { readonly frame: number; readonly state: Snapshot }[];
  /** Where the recorder found state that its digests cannot see. */
  readonly unseen: readonly Unseen[];
  /** The recorder was not finished, or the file's end is missing. */
  readonly cutOff: boolean;
}

/** A person's play of a page. Its `case` is what the player did, and `exact` has all that the page read besides. */
export interface PageRecording extends SavedCase {
  readonly kind: 'page-recording';
  readonly exact: Case;
  readonly engine: string;
  /** The recorder had reached its limit. */
  readonly cutOff: boolean;
}

export type DigestedReplay = GoldenReplay | Recording;

export interface NamedRecording {
  readonly file: string;
  readonly replay: DigestedReplay;
}

export type Replay = FailureReplay | CaseReplay | DigestedReplay | PageRecording;

/** The frame of the match at which a replay's case begins. */
export const firstFrameOf = ({ case: { save } }: SavedCase) => save?.frame ?? 0;

/** A page does not know the name of its definition, so its recordings have none. */
export const isOfSimulation = (replay: Replay, { name, page }: { name: string; page?: unknown }) =>
  replay.kind === 'page-recording' ? page !== undefined : replay.simulation === name;
