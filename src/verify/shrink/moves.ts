import { countFrames } from '../../contract/case.ts';
import type { Trial } from '../trial/trial.ts';
import type { Shrinker } from './shrinker.ts';
import { type Timeline, without } from './timeline.ts';

/** Runs of up to this many moves are tried at every place: one round of a game for as many players. */
const SHORT_RUN = 4;
/** Every two moves are tried together in a timeline of up to this many. */
const MAX_FOR_PAIRS = 40;

/** The frames of a trial's timeline whose moves are no longer allowed. */
export type FindSkipped = (trial: Trial) => Promise<readonly number[]>;

/** Deletes the moves of one timeline. No other move can stand in for one, and there is no idle input. */
export class MoveDeleter {
  private readonly shrinker: Shrinker;
  private readonly timeline: Timeline;
  private readonly findSkipped: FindSkipped | undefined;

  constructor(shrinker: Shrinker, timeline: Timeline, findSkipped?: FindSkipped) {
    this.shrinker = shrinker;
    this.timeline = timeline;
    this.findSkipped = findSkipped;
  }

  private get length(): number {
    return countFrames(this.timeline.spans(this.shrinker.trial));
  }

  /** Later moves that needed the deleted ones go with them. Without that, hardly a move of chess could go. */
  private async attempt(candidate: Trial): Promise<boolean> {
    const { shrinker, timeline } = this;
    if (shrinker.spent) return false;
    const skipped = (await this.findSkipped?.(candidate)) ?? [];
    return shrinker.attempt(
      skipped.reduceRight((trial, frame) => without(timeline, trial, frame - 1, frame), candidate),
    );
  }

  private async deleteEach(size: number): Promise<void> {
    const { shrinker, timeline } = this;
    for (let end = this.length; end >= size && !shrinker.spent; ) {
      const deleted = await this.attempt(without(timeline, shrinker.trial, end - size, end));
      end = Math.min(this.length, end - (deleted || size > SHORT_RUN ? size : 1));
    }
  }

  /** Keeps only the last few, and then four times as many. Such short candidates are quick to try. */
  async keepEnd(): Promise<void> {
    const { shrinker, timeline, length } = this;
    for (let kept = SHORT_RUN; kept < length / 2; kept *= 4)
      if (await this.attempt(without(timeline, shrinker.trial, 0, length - kept))) return;
  }

  /** Long runs first. Their lengths are even, which keeps the turns of two players. */
  async deleteRuns(): Promise<void> {
    const { shrinker, timeline, length } = this;
    if (length === 0 || (await shrinker.attempt(without(timeline, shrinker.trial, 0, length)))) return;
    for (let size = 2 ** Math.floor(Math.log2(length)); size > SHORT_RUN; size /= 2)
      await this.deleteEach(size);
    for (let size = SHORT_RUN; size > 0; size--) await this.deleteEach(size);
  }

  /** Two moves that are apart, such as a piece's way out and its way back. */
  async deletePair(): Promise<void> {
    const { shrinker, timeline, length } = this;
    if (length > MAX_FOR_PAIRS) return;
    for (let gap = 2; gap < length; gap++) {
      for (let first = 0; first + gap < length; first++) {
        const fewer = without(timeline, shrinker.trial, first + gap, first + gap + 1);
        if (await this.attempt(without(timeline, fewer, first, first + 1))) return;
      }
    }
  }
}
