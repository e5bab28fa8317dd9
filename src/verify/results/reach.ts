import type { SourceKind } from '../../protocol/source-kinds.ts';
import type { BlockKind } from '../reach/code-map.ts';

/** One of the simulation's `goals`. */
export interface GoalResult {
  name: string;
  reached: boolean;
  /** The earliest frame at which a case reached it. */
  frame?: number;
}

/** A function that never ran, or a branch of one that did. */
export interface NeverRan {
  file: string;
  line: number;
  /** From 1. */
  column: number;
  /** The function's name, or that of the nearest one around it. */
  name: string;
  kind: BlockKind;
  /** How many lines it spans. */
  lines: number;
}

/** A place in the code that reads something from outside. */
export interface SourceResult {
  kind: SourceKind;
  file: string;
  line: number;
  /** `no-effect`: it was given other values, and the state stayed the same. `untested`: it ran, and no more is known. */
  status: 'fault' | 'no-effect' | 'untested' | 'not-reached';
  name: string;
  /** The user's own line that led there, when `file` is in a dependency. */
  via?: { file: string; line: number };
  /** It is untested because the user vouches for its kind. */
  held?: true;
}

/** One file of the user's code. Each line on which a statement starts is in one of the three lists. */
export interface FileReach {
  file: string;
  text: string[];
  ran: number[];
  partlyRan: number[];
  neverRan: number[];
  /** The lines that only declare a function that was never called. */
  uncalled: number[];
}

export interface ReachHistory {
  /** How many lines had run after how long. The last is at the end of the check. */
  series: { elapsedMs: number; lines: number }[];
  files: FileReach[];
}

/** How exploring went. */
export interface Explored {
  /** Those that were replayed to come back to a state are among them. */
  frames: number;
  elapsedMs: number;
  /** With `fault`, no check had anything left to find. With `broken`, the game kept failing beside the explorer. */
  ended: 'nothing new' | 'time' | 'fault' | 'broken' | 'interrupted';
  /** The files that were written to the corpus, and those of its own that were removed. */
  corpus?: { added: number; removed: number };
}

/** How much of the game was played. */
export interface Reach {
  /** The most frames that one run played. */
  longestFrames: number;
  exploredCases: number;
  /** Without `of` if levels are generated. */
  levels: { played: number; of?: number };
  /** Lines of the user's own code on which statements start, and those on which all of them ran. */
  lines: { ran: number; of: number };
  /** The outermost parts only: first those that read a source, then those that write the state, then the largest. */
  neverRan: NeverRan[];
  goals: GoalResult[];
  /** The game is too slow for exploring to get far in the usual time, which went to generated cases. */
  tooSlowToExplore?: true;
  /** Absent if there was none. */
  exploring?: Explored;
  /** A process hung or exited, and took with it the record of what it had just run. */
  incomplete?: true;
  /** Only gathered for the HTML report. */
  history?: ReachHistory;
}
