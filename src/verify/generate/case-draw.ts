import type { Case, InputSpan, Json } from '../../contract/case.ts';
import type { Find } from '../../protocol/exploration.ts';
import type { Random } from '../../protocol/random.ts';
import type { Sampler } from '../../protocol/runner.ts';
import type { RunTime } from '../../protocol/script.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { CaseNotes } from './preparer.ts';

/** How one case is drawn, if not as usual. */
export interface DrawSettings {
  /** Its length, unless the search has one for all its cases. */
  readonly frames?: number;
  readonly maxFrames?: number;
  /** For its world, in the place of the one that is drawn. */
  readonly seed?: number;
  /** For a case that has to be prepared: which of several processes does that, and the time that it has. */
  readonly lane?: number;
  time?(): RunTime | undefined;
  /** Is told what preparing took. */
  readonly cost?: { note(trace: Trace): void; readonly isSlow: boolean };
}

/** One check's random choices for one case. They do not depend on which other checks run. */
export interface CheckRandom {
  readonly random: Random;
  /** Play that is not the case's, to go on with from its frame `from` (default: 0). */
  otherInputs(frames: number, from?: number): InputSpan[];
  /** A case with another seed, and often another level. */
  otherCase(frames: number): Case;
}

/**
 * Levels take turns, so whatever else took turns by the case's index would meet some levels only.
 * Variants go by `visit` or `rotation` instead.
 */
export interface CaseNumber {
  /** Its place among the cases of all shards, from 0. */
  readonly index: number;
  /** How many earlier cases have its level. */
  readonly visit: number;
  /** Goes up by one with each visit to a level, and starts from another number for each level. */
  readonly rotation: number;
}

/** Everything random about one case. Calling its functions again gives the same again. */
export interface CaseDraw extends CaseNumber {
  /** For a simulation whose cases are prepared. */
  readonly notes?: CaseNotes;
  /** Its index among the examples, if it is one. */
  readonly example?: number;
  /** For a case that was explored, or kept in a corpus. */
  readonly find?: Find;
  case(): Case;
  /** Settings of players other than the case's own, in a random order. */
  otherLocals(): Json[];
  stream(stream: number): CheckRandom;
}

/** The values that the simulation's own arbitraries allow, so that shrinking never leaves them. */
export interface InputDomain extends Pick<Sampler, 'simplerInputs' | 'simplerLevels' | 'allowedLocals'> {
  readonly usualLocal: Json | undefined;
  readonly idle: Json;
  /** A few different inputs, to try for a faster way to the fault. */
  readonly inputs: readonly Json[];
  /** Its inputs are each meant for one state, so that only a case's own say what idling is. */
  readonly isFitted?: boolean;
  /** Only with `moves`, when `idle` and `inputs` mean nothing: the frames whose moves a case would have to skip. */
  skippedFrames?(played: Case): Promise<readonly number[]>;
}
