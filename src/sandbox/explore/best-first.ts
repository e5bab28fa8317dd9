import type { Random } from '../../protocol/random.ts';
import type { Waypoint } from './path.ts';
import { HOLDS } from './policy.ts';
import { Yield } from './yield.ts';

/** After this many runs from it, a state is no better than an untried one with the next lower `progress`. */
const TRIES_PER_RANK = 6;
const MOST_PEAKS = 400;
const RUN_FRAMES = [40, 150, 600];
/** The frames that cost a choice 1. */
const UNIT_FRAMES = 600;

/** The state in which a run's `progress` first rose to its highest. */
export interface Peak extends Waypoint {
  readonly progress: number;
  tries: number;
}

/** A best-first search on the user's `progress`. Cells spread the effort over every field; this keeps to the one. */
export class BestFirst {
  /** The highest first, and of those the shortest way. */
  private peaks: Peak[] = [];

  private readonly holds = HOLDS.map((hold) => ({ hold, yield: new Yield() }));
  private readonly lengths = RUN_FRAMES.map((frames) => ({ frames, yield: new Yield() }));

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

  /** How to play one run, going by what has made `progress` rise. Call `credit` with how it went. */
  chooseRun(random: Random) {
    const weigh = (choice: { yield: Yield }) => choice.yield.rate ** 2;
    const hold = random.pickWeighted(this.holds, weigh) as BestFirst['holds'][0];
    const length = random.pickWeighted(this.lengths, weigh) as BestFirst['lengths'][0];
    const credit = (hasRisen: boolean, frames: number) => {
      for (const choice of [hold, length]) choice.yield.add(Number(hasRisen), frames / UNIT_FRAMES);
    };
    return { hold: hold.hold, frames: length.frames, credit };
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
