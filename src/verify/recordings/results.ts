// What `record`, `replay` and `compare` find out. `--json` prints these as they are.

import type { Json } from '../../contract/case.ts';
import type { HoldName } from '../../contract/simulation.ts';
import type { GoldenReplay } from '../../replay/replay.ts';
import type { Difference } from '../../state/diff.ts';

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

interface WithNotes {
  format: 1;
  /** What a reader should know besides the verdict, each a sentence. */
  notes: string[];
}

export interface DigestsMatch {
  verdict: 'match';
  /** The last frame compared. */
  frames: number;
}

export interface DigestsDiverged extends Changes {
  verdict: 'diverged';
  frame: number;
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

/** The same inputs led to different states: a fault in determinism. */
export interface StatesDiverged extends SidesDiverged {
  parted: 'state';
  /** The options with which `check` looks for the fault: the module, if it is known, a side, and other engines. */
  next: { simulation?: string; from: 'a' | 'b'; engines: string[] };
}

/** Where two recordings part. The first, `a`, is `expected`. */
export type Comparison = WithNotes & (DigestsMatch | InputsDiverged | StatesDiverged | NoVerdict);
