import type { Waypoint } from './path.ts';
import { RunChoices } from './policy.ts';

/** After this many runs from it, a state is no better than an untried one with the next lower `progress`. */
const TRIES_PER_RANK = 6;
const MOST_PEAKS = 400;
const RUN_FRAMES = [40, 150, 600];

/** The state in which a run's `progress` first rose to its highest. */
export interface Peak extends Waypoint {
  readonly progress: number;
  tries: number;
}

/** A best-first search on the user's `progress`. Cells spread the effort over every field; this keeps to the one. */
export class BestFirst {
  /** The highest first, and of those the shortest way. */
  private peaks: Peak[] = [];
  /** Rewarded for making `progress` rise. */
  readonly choices = new RunChoices(RUN_FRAMES, ({ rate }) => rate ** 2);

  get isEmpty(): boolean {
    return this.peaks.length === 0;
  }

  add(peak: Peak): void {
    const { peaks } = this;
    const after = peaks.findIndex(
      ({ progress, frame }) => progress < peak.progress || (progress === peak.progress && frame > peak.frame),
    );
    peaks.splice(after < 0 ? peaks.length : after, 0, peak);
    if (peaks.length > MOST_PEAKS) peaks.pop();
  }

  /** A peak that leads nowhere sinks with each try, and so the search backs out of a dead end. */
  select(): Peak {
    const { peaks } = this;
    let [best, leastCost, rank] = [peaks[0] as Peak, Infinity, 0];
    for (const [at, peak] of peaks.entries()) {
      if (at > 0 && peak.progress < (peaks[at - 1] as Peak).progress) rank++;
      const cost = rank + peak.tries / TRIES_PER_RANK;
      if (cost < leastCost) [best, leastCost] = [peak, cost];
    }
    return best;
  }
}
