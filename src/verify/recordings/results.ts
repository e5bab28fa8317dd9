// What `record`, `replay` and `compare` find out. `--json` prints these as they are.

import type { Json } from '../../contract/case.ts';
import type { HoldName } from '../../contract/simulation.ts';
import type { GoldenReplay } from '../../replay/replay.ts';
import type { Difference } from '../../state/diff.ts';
import type { Cause } from '../results/report.ts';

/** What is known of how two states differ. */
export interface Changes {
  /** The top-level fields that differ in the first frame that does, as paths. */
  fields: string[];
  /** Empty unless both full states are known. */
  differences: Difference[];
  moreDifferences: number;
  /** The frame of `differences`: the first that differs, or else the earliest at which both states are known. */
  differencesFrame?: number;
}

/** What a file says of the peer that played it. */
export interface AboutRecording {
  /** For one that starts from a save. */
  firstFrame?: number;
  local?: Json;
  build?: string;
  notes?: Json;
}

interface WithNotes {
  format: 1;
  /** One for each file, in their order. Absent if none says anything. */
  recordings?: AboutRecording[];
  /** What a reader should know besides the verdict, each a sentence. */
  notes: string[];
  /** For a page: files that are missing, and requests that were refused. Absent if there are none. */
  warnings?: string[];
}

/** A golden image that today's screen does not match. */
export interface DifferingImage {
  frame: number;
  pixels: number;
  /** If they are not of one size: "1024×768". */
  sizes?: { expected: string; actual: string };
  files?: { expected: string; actual: string; difference: string } | undefined;
}

export interface ImageComparison {
  /** How many images. */
  compared: number;
  /** A pixel differs if its colour is further off than this, where black is 1 from white. */
  threshold: number;
  /** An image differs if more pixels than this do. */
  tolerance: number;
  browsers: { expected: string; actual: string };
  differing: DifferingImage[];
  /** The HTML file that shows those that differ, or else why it and their files could not be written. */
  page?: string;
  notWritten?: string;
}

export interface DigestsMatch {
  verdict: 'match';
  /** The last frame compared. */
  frames: number;
}

export interface DigestsDiverged extends Changes {
  verdict: 'diverged';
  frame: number;
  /** No digest was found to differ, and `frame` is that of the first image that does. */
  onlyImages?: true;
  /** For a page's recording: how it parts. */
  reason?: string;
  /** For one that is played from its inputs alone: the source that it needs the tape for. */
  cause?: Cause;
  /** The page, if `check` with `from` can give the line of that cause. */
  page?: string;
}

export interface PlayCrashed {
  verdict: 'crashed';
  frame: number;
  reason: string;
}

export interface NoVerdict {
  verdict: 'inconclusive';
  reason: string;
}

/** Whether today's code plays a golden replay or a recording the same. The file's side is `expected`. */
export type DigestResult = WithNotes & {
  simulation: string;
  kind: 'golden' | 'recording';
  hold?: HoldName[];
  images?: ImageComparison;
  /** In the last frame, as today's code plays it. Absent if it does not get there. */
  state?: Json;
} & (DigestsMatch | DigestsDiverged | PlayCrashed | NoVerdict);

/** A golden replay, or why the case is not worth one. */
export type RecordResult =
  | (DigestsMatch & { replay: GoldenReplay })
  | (DigestsDiverged & { reason: string })
  | PlayCrashed
  | NoVerdict;

interface SidesDiverged extends DigestsDiverged {
  /** The first frame whose states differ. Absent when only the inputs ever do. */
  stateFrame?: number;
  /** The sides whose own inputs lead today's code to their own digests, up to `stateFrame`. */
  agreesWith?: 'a' | 'b' | 'both' | 'neither';
}

/** The two sides played different inputs: a fault in the netcode. */
export interface InputsDiverged extends SidesDiverged {
  parted: 'inputs';
  /** The inputs that led to `frame`. */
  inputs: { expected: Json; actual: Json };
}

/** The same inputs led to different states: a fault in determinism, unless `explainedBy` says otherwise. */
export interface StatesDiverged extends SidesDiverged {
  parted: 'state';
  /** `start`: they differ in the first frame that both have. `build`: they name different builds. */
  explainedBy?: 'start' | 'build';
  /**
   * The options with which `check` looks for the fault: the module, if it is known, a side, and other engines. `peer` is
   * the other side, if its `local` differs.
   */
  next: { simulation?: string; from: 'a' | 'b'; peer?: 'a' | 'b'; engines: string[]; hangSeconds?: number };
}

/** How more than two recordings stand in the first frame in which any part. Each is given by its place among the files, from 0. */
export interface Peers {
  /** Those that have this frame, each with the others that agree with it. The largest group comes first. */
  groups: number[][];
  /** Those outside the largest group. None if no group is the largest. */
  odd: number[];
  /** The two that the rest of the result calls `a` and `b`. */
  pair: [a: number, b: number];
}

/** Where recordings part. The first of two, `a`, is `expected`. */
export type Comparison = WithNotes & { peers?: Peers } & (
    | DigestsMatch
    | InputsDiverged
    | StatesDiverged
    | (DigestsDiverged & { parted: 'dump' })
    | NoVerdict
  );
