import { Random } from '../../protocol/random.ts';
import type { Sampling } from '../../protocol/script.ts';
import { Coverage } from '../coverage.ts';
import type { LoadedGame } from './loaded-game.ts';

/** In a digest's units of work: up to the first every frame is compared, and past it about the second is spent on each. */
export const SMALL_WORK = 40_000;
const WORK_PER_FRAME = 6000;
const LONGEST_STRIDE = 128;
/** A run begins with `first` moments to spend, and gains one more in every so many strides. */
const MOMENTS = { first: 8, strides: 2 };

/**
 * Chooses the frames in which a state that is slow to digest is compared. They come in twos, so that what a load loses
 * for one step shows. The gaps are uneven, since a fixed stride would miss a difference that comes at fixed times and heals.
 */
export class ComparedFrames {
  /** The mean gap, which follows from the size of the latest state. */
  stride = 1;
  /** The frames in which the run came to new code, or read its sources in a new way. */
  readonly moments: number[] = [];
  private readonly game: LoadedGame;
  private readonly sampling: Sampling;
  private readonly listed: Set<number>;
  private watched: { readonly coverage: Coverage; readonly earlier: Uint8Array } | undefined;
  private readonly readCounts = new Set<number>();
  private reads = 0;
  private momentsLeft = MOMENTS.first;

  constructor(game: LoadedGame, sampling: Sampling) {
    this.game = game;
    this.sampling = sampling;
    this.listed = new Set(sampling.at);
  }

  /** A state has just been digested. */
  noteWork(work: number): void {
    this.stride = work <= SMALL_WORK ? 1 : Math.min(LONGEST_STRIDE, Math.round(work / WORK_PER_FRAME));
    if (this.stride === 1 || this.watched || !this.sampling.findsMoments) return;
    const { hits = new Uint8Array(0) } = this.game;
    this.watched = { coverage: new Coverage(hits), earlier: hits.slice() };
    hits.fill(0);
  }

  /** The frames of a longer stride are among those of a shorter one, so two runs have some in common whatever their sizes. */
  includes(frame: number): boolean {
    const { stride, listed } = this;
    if (stride === 1 || frame < 2 || listed.has(frame) || listed.has(frame - 1)) return true;
    return new Random(this.sampling.seed, frame >> 1).fraction() * stride < 1;
  }

  /** Has this frame compared, if the run can afford that. */
  offer(frame: number): void {
    if (!this.watched || this.momentsLeft < 1 || this.listed.has(frame)) return;
    this.momentsLeft--;
    this.listed.add(frame);
    this.moments.push(frame);
  }

  /** Call once for each frame, before asking about it. */
  watch(frame: number): void {
    const { watched, readCounts } = this;
    if (!watched) return;
    const reads = this.game.runtime.countAmbientReads();
    const hasNewReads = readCounts.size < readCounts.add(reads - this.reads).size;
    const hasNewCode = watched.coverage.takeNew().length > 0;
    this.reads = reads;
    this.momentsLeft += 1 / (MOMENTS.strides * this.stride);
    if (frame >= 2 && (hasNewCode || hasNewReads)) this.offer(frame);
  }

  /** Gives the counters back what earlier runs had set. */
  end(): void {
    const { hits } = this.game;
    for (const [block, hit] of this.watched?.earlier.entries() ?? []) if (hit && hits) hits[block] = hit;
  }
}
