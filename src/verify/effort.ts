import type { SimulationInfo } from '../contract/validate.ts';

/** How freely a search spends runs. */
export interface Effort {
  /** If not, no failure needs the runs before it, and a trial's two runs can be played side by side. */
  readonly worldsShareState: boolean;
  /** A world is given its case's seed. */
  readonly takesSeeds: boolean;
  /** The most attempts at a trial that fails only sometimes: in one experiment, and for one candidate of shrinking. */
  readonly mostAttempts: number;
  readonly mostRetries: number;
  /** How long a failure that the search has found is waited for, if it does not show again. */
  readonly rareFaultMs: number;
  /** For a loop that waits for a clock, which never ends if only one of its two readings is held. A short wait slows a tab. */
  readonly hangWhenApartMs?: number;
  /** The share of the time for shrinking that a fault after the first gets. */
  readonly laterShrinkShare: number;
  /** With less time than this for each of its frames, a case is only cut at its fault. Hardly a candidate could be tried. */
  readonly leastShrinkMsPerFrame: number;
  /** A cause that was confirmed among others is looked for again in a case of its own. If not, all else is held there. */
  readonly explainsTwice: boolean;
  /** Of the hundreds of runs that each try one day or one rare draw, one in this many is played. */
  readonly sweepEvery: number;
}

const OF_MODULE: Effort = {
  worldsShareState: true,
  takesSeeds: true,
  mostAttempts: Infinity,
  mostRetries: 40,
  rareFaultMs: 4000,
  hangWhenApartMs: 1000,
  laterShrinkShare: 1,
  leastShrinkMsPerFrame: 0,
  explainsTwice: true,
  sweepEvery: 1,
};

/** Each run of a page is a load, which takes as long as a thousand short runs of a module. */
const OF_PAGE: Effort = {
  worldsShareState: false,
  takesSeeds: false,
  mostAttempts: 5,
  mostRetries: 2,
  rareFaultMs: 15_000,
  laterShrinkShare: 1 / 25,
  leastShrinkMsPerFrame: 1,
  explainsTwice: false,
  sweepEvery: 32,
};

export const effortFor = ({ page }: SimulationInfo): Effort => (page ? OF_PAGE : OF_MODULE);
