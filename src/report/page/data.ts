import type { Series } from '../../verify/results/report.ts';

/** The frames at the left and the right edge of a failure's timeline, and of all its plots. */
export interface FrameAxis {
  first: number;
  last: number;
}

/** What the page's script is told about one failure. It is all numbers, so none of it can end its element. */
export interface ExplorerData {
  frames: number[];
  /** In the order of the page's plots. */
  series: Omit<Series, 'path'>[];
  failingFrame: number;
  saveFrames: number[];
  axis: FrameAxis;
}
