import type { SimulationInfo } from '../contract/validate.ts';

/** How freely a search spends runs. */
export interface Effort {
  /** A trial that fails this often in a row is taken to fail always. */
  readonly attemptsForCertainty: number;
  /** The most attempts at a trial that fails only sometimes: in one experiment, and for one candidate of shrinking. */
  readonly mostAttempts: number;
  readonly mostRetries: number;
  /** With few attempts, a die may give both runs the same. Suspects that were not confirmed are tried again with this many. */
  readonly attemptsInDoubt?: number;
  /** The share of the time for shrinking that a fault after the first gets. */
  readonly laterShrinkShare: number;
  /** A cause that was confirmed among others is looked for again in a case of its own. If not, all else is held there. */
  readonly explainsTwice: boolean;
  /** Of the hundreds of runs that each try one day or one rare draw, one in this many is played. */
  readonly sweepEvery: number;
}

const OF_MODULE: Effort = {
  ...{ attemptsForCertainty: 20, mostAttempts: Infinity, mostRetries: 40 },
  ...{ laterShrinkShare: 1, explainsTwice: true, sweepEvery: 1 },
};

/** Each run of a page is a load, which takes as long as a thousand short runs of a module. */
const OF_PAGE: Effort = {
  ...{ attemptsForCertainty: 2, mostAttempts: 5, mostRetries: 2, attemptsInDoubt: 12 },
  ...{ laterShrinkShare: 1 / 25, explainsTwice: false, sweepEvery: 32 },
};

export const effortFor = ({ page }: SimulationInfo): Effort => (page ? OF_PAGE : OF_MODULE);
