import type { Series } from '../../verify/results/report.ts';

/** The cells of one row in the table of differences. */
export interface DifferenceCells {
  path: string;
  expected: string;
  actual: string;
  change: string;
}

/** The texts for one position of the slider. */
export interface FrameView {
  frame: number;
  status: string;
  input: string;
  rows: DifferenceCells[];
}

/** The frames at the left and the right edge of a failure's timeline, and of all its plots. */
export interface FrameAxis {
  first: number;
  last: number;
}

/** What the page's script is told about one failure. */
export interface ExplorerData {
  frames: FrameView[];
  /** In the order of the page's plots. */
  series: Omit<Series, 'path'>[];
  failingFrame: number;
  saveFrames: number[];
  axis: FrameAxis;
}
