import type { Series } from '../../../verify/results/report.ts';

/** The frames at the left and the right edge of a failure's timeline, and of all its plots. */
export interface FrameAxis {
  first: number;
  last: number;
}

/** What the report's script is told about one failure. It is all numbers, so none of it can end its element. */
export interface ViewerData {
  frames: number[];
  /** In the order of the failure's plots. */
  series: Omit<Series, 'path'>[];
  failingFrame: number;
  saveFrames: number[];
  axis: FrameAxis;
}
