import type { Case } from '../../contract/case.ts';
import type { CheckName, HoldName } from '../../contract/simulation.ts';
import type { Screen } from '../../protocol/page.ts';
import type { SourceKind } from '../../protocol/source-kinds.ts';
import type { Difference } from '../../state/diff.ts';
import type { Reach, SourceResult } from './reach.ts';

export type Verdict = 'match' | 'diverged' | 'violated' | 'crashed' | 'inconclusive' | 'skipped';

export type CauseKind =
  | SourceKind
  | 'shared-state'
  | 'incomplete-save'
  | 'variable-step'
  | 'local-state'
  | 'view-write'
  | 'lossy-input'
  | 'build'
  | 'unknown';

/** A line of the user's source or of a dependency. */
export interface Location {
  /** Relative to the working directory, with forward slashes. */
  file: string;
  line: number;
  /** That line and its neighbours, when the file can be read. */
  excerpt?: { firstLine: number; lines: string[] };
}

/** A field that saving and loading, `view` or `wire` did not keep, or a setting in which two players differ. */
export interface LostField {
  path: string;
  before: string;
  after: string;
  how:
    | 'missing'
    | 'added'
    | 'reordered'
    | 'turned-to-null'
    | 'precision-lost'
    | 'unshared'
    | 'changed'
    | 'save-changed';
}

export interface Cause extends Partial<Location> {
  kind: CauseKind;
  /** Holding this one source equal in both runs ended the divergence, and letting it go brought it back. */
  confirmed: boolean;
  /** What happens, in a sentence. Code is set in backticks. */
  summary: string;
  /** How to fix it, in a sentence. */
  fix: string;
  /** For a cause in a game engine that we know: its name, and what to write. */
  engine?: string;
  code?: string;
  /** The user's own line that led there, when `file` is in a dependency or in a helper that only hands the value on. */
  via?: Location;
  /** The function that the line calls, for a source: `Math.random`. For `shared-state`, the variable. For a cause with `fields` other than a save's, the first of them. */
  name?: string;
  /** The call that matters, and what it returned in each of the two runs whose fields are shown. */
  call?: { name: string; arguments: string[]; expected?: string; actual?: string; frame?: number };
  /** For `async-order`: the calls whose work was under way at the same time. */
  races?: (Location & { name: string; via?: Location })[];
  /** For `incomplete-save`, `local-state`, `view-write` and `lossy-input`. */
  fields?: LostField[];
}

/** A number in the state, over the frames that a `History` covers; `null` where it is absent or not finite. */
export interface Series {
  path: string;
  expected: (number | null)[];
  actual: (number | null)[];
}

/** The frames around a divergence, for plotting. May go on past the shrunk case, with its last input held. */
export interface History {
  /** Consecutive frames, each with the fields that differ there (none before the divergence). */
  frames: { frame: number; differences: Difference[] }[];
  /** Each has one value for each entry of `frames`. */
  series: Series[];
}

/** A broken invariant lists at most this many fields of each sort. */
export const MAX_STATE_FIELDS = 20;

interface Checked {
  check: CheckName;
  /** Cases that this check compared. For a failure, those up to and including the failing one. */
  runs: number;
}

export interface Matched extends Checked {
  verdict: 'match';
  /** What it ran on, or left out: "Bun 1.5.0, QuickJS". */
  note?: string;
}

export interface Undecided extends Checked {
  verdict: 'inconclusive' | 'skipped';
  reason: string;
  /** For a check that was skipped for want of hooks: those hooks. */
  needs?: string;
  /** It was skipped, and nobody had asked for it: it lacks its hooks, is of no use to a page, or runs only on request. */
  unasked?: true;
}

export interface Failed extends Checked {
  verdict: 'diverged' | 'violated' | 'crashed';
  /** Always there for `crashed`; for `diverged`, when one run threw or a save changed. */
  reason?: string;
  /** Its number among the explored cases, if it is one. `runs` then counts the generated cases before it. */
  exploredCase?: number;
  /** The name of the example that it was found in, if any. */
  example?: string;
  /** For `violated`: the invariant's name. */
  invariant?: string;
  /** The first frame that differs, breaks the invariant or crashes, in the shrunk case. */
  frame: number;
  /** The shrunk case's length. */
  inputFrames: number;
  /** The length of the case as it was found. */
  originalFrames: number;
  /** The shrunk case. */
  case: Case;
  /** Worlds that have to be played first, or beside it, for the fault to show. */
  otherWorlds: Case[];
  /** What the two runs are called: "straight through", "after loading". */
  labels: { expected: string; actual: string };
  /** How the second run was played: "saved and loaded after frame 1". Empty when there was none. */
  secondRun: string;
  /** Frames after which the game was saved and loaded. */
  saveFrames: number[];
  /** The first fields that differ at `frame`. */
  differences: Difference[];
  /** How many more fields differ than are listed. */
  moreDifferences: number;
  /** For a page whose state is what it draws: its own variables that differ at `frame`, and how many more do. */
  variables?: Difference[];
  moreVariables?: number;
  /** For `violated`: some fields of the state at `frame`, those that the rule read first. For a hang: some of the frame before. */
  state?: { path: string; value: string }[];
  /** For `violated`: what the rule read, the latest first, and how many more fields it read than are listed. */
  read?: { path: string; value: string }[];
  moreRead?: number;
  /** For `violated`: what changed in that frame, from `expected` to `actual`, and how much more did. */
  changes?: Difference[];
  moreChanges?: number;
  /** For a cause that no source explains: the first block that only one of the runs took. */
  branch?: Location & { frame: number; takenBy: 'expected' | 'actual' };
  /** The write of the field or the variable at fault, with the user's lines that led to it, innermost first. */
  write?: Location & { path: string; callers?: Location[] };
  /** For a throw: where it came from. For a hang: the loop. */
  thrownAt?: Location;
  /** How often the shrunk case failed when it was run again. */
  reproduced: { failures: number; attempts: number };
  /** For `diverged`. */
  cause?: Cause;
  /** Further causes or suspects. In `checks`, also those of the check's later faults. */
  otherCauses?: Cause[];
  /** With these causes held the runs still differ: fix them, then check again. */
  moreFaults?: boolean;
  /** Why the cause is only a suspect, or why this fault may hide others. */
  note?: string;
  /** It is in the baseline, so it does not count for the verdict. */
  known?: true;
  /** An earlier check that shows the same fault; the details are reported there. */
  sameAs?: CheckName;
  /** The saved replay, relative to the working directory. */
  replay?: string;
  /** The arguments that the command `replay` needs after that file, if any. */
  replayFlags?: string[];
  /** Only gathered for the HTML report. */
  history?: History;
  /** Likewise, for a page: what the runs showed at `frame`, or last before a crash. One run alone is `actual`. */
  screens?: { expected?: Screen; actual: Screen } | undefined;
}

export type CheckResult = Matched | Undecided | Failed;

/** A fault as a baseline lists it for people. */
export interface BaselineFault {
  check: CheckName;
  summary: string;
  /** The file, and the text of the line. */
  at?: string;
}

/** Where a check's time went. */
export interface Effort {
  /** Each frame of each case once, up to the last at which its second runs were compared. */
  comparedFrames: number;
  /** The steps of all runs, and of exploring. */
  playedFrames: number;
  /** The mean gap between the frames that were compared: 1, unless the state is slow to digest. */
  stride: number;
  /**
   * Summed over all workers. `load` is of the game's code, `choose` is `moves` and its like, `compare` is `observe` and
   * the digests, `save` is saving and loading, and `explain` is all that was spent on faults.
   */
  ms: Record<
    'load' | 'create' | 'step' | 'choose' | 'compare' | 'save' | 'view' | 'explore' | 'explain',
    number
  >;
}

/** What `check` found out about one simulation. This is also the line that `--json` prints. */
export interface Report {
  format: 1;
  simulation: string;
  /** The simulation's module, relative to the working directory. */
  file: string;
  /** The search's seed. */
  seed: number;
  /** `inconclusive` also when every check was skipped, or one that was asked for by name. */
  verdict: Exclude<Verdict, 'skipped'>;
  /** For `crashed` and `inconclusive`. */
  reason?: string;
  /** Cases played. */
  cases: number;
  /** Cases asked for; absent when only `--time` bounds the search. */
  plannedCases?: number;
  /** Why the search ended before `plannedCases`, unless it had nothing left to look for. `fault` is for `bail`. */
  stopped?: 'time' | 'interrupted' | 'fault';
  elapsedMs: number;
  /** A check that failed has its first fault here. */
  checks: CheckResult[];
  /** One for each distinct fault, in the order in which they were found. */
  faults: Failed[];
  /** With a baseline: its file, whether that was written, and its faults that no longer show. */
  baseline?: { file: string; updated?: true; fixed: BaselineFault[] };
  /** What the user has vouched for. Absent if nothing. */
  hold?: HoldName[];
  /** For a game on one machine: the calls whose results may differ on another engine. Absent if none. */
  engineCalls?: { name: string; file: string; line: number }[];
  warnings: string[];
  /** The most cases that could be played at once. There whenever `check` has loaded the game, as are the next three. */
  workers?: number;
  effort?: Effort;
  reach?: Reach;
  /** Every source in the user's own code, and those in dependencies that ran. */
  sources?: SourceResult[];
}

export interface Progress {
  simulation: string;
  phase: 'searching' | 'exploring' | 'shrinking' | 'explaining';
  cases: number;
  plannedCases?: number;
  /** While a long case plays: the frame that it has got to. */
  frame?: number;
  /** While exploring: the cases that were found and checked, the frames played, and what the latest case reached. */
  exploredCases?: number;
  exploredFrames?: number;
  news?: string;
  lines?: Reach['lines'];
  /** The faults that have been explained so far. */
  faults?: readonly Failed[];
  /** While searching or exploring, the checks that have failed so far; afterwards, the one that is being worked on. */
  checks: CheckName[];
}

export function isFailed(result: CheckResult): result is Failed {
  return result.verdict === 'diverged' || result.verdict === 'violated' || result.verdict === 'crashed';
}
