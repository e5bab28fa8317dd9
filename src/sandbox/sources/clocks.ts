import type { SkewedClock } from '../../protocol/play-modes.ts';
import { POSITION } from '../../protocol/position.ts';
import type { PageTime } from './held-values.ts';
import type { ReadLog } from './read-log.ts';

const NEAR_MS = 2 * 86_400_000;

/**
 * The time that the game sees. With no skew set, it adds only what earlier runs have
 * gained on the monotonic clocks, which must never run backwards.
 */
export class Clocks {
  private readonly position: Int32Array;
  private readonly log: ReadLog;
  private readonly realDateNow = Date.now;
  private readonly realMonotonicMs = performance.now.bind(performance);
  private readonly page: PageTime | undefined;
  private skew: SkewedClock | undefined;
  private reads = 0;
  private accumulatedMs = 0;
  private dateOffsetMs = 0;
  private lastDateMs = Number.NaN;

  constructor(position: Int32Array, log: ReadLog, page?: PageTime) {
    this.page = page;
    this.log = log;
    this.position = position;
  }

  set(clock: SkewedClock | undefined): void {
    this.accumulatedMs += this.gainedMs();
    this.skew = clock;
    this.reads = 0;
    this.position[POSITION.frame] = 0;
    this.dateOffsetMs = clock ? clock.startMs - this.realDateNow() : 0;
    // The monotonic clocks start elsewhere too, by up to an hour.
    if (clock) this.accumulatedMs += 1000 + (Math.abs(clock.startMs) % 3_600_000);
  }

  /** A page's monotonic clock starts with its world, close to the timestamps of its animation frames. */
  restart(): void {
    if (this.page?.nowMs() === 0)
      this.accumulatedMs = (Math.abs(this.skew?.startMs ?? 0) % 97) - this.realMonotonicMs();
  }

  /** A page's clocks run with its frames, or it would hardly move in its first run. */
  private gainedMs(): number {
    const pageMs = this.page?.nowMs() ?? 0;
    if (!this.skew) return pageMs;
    const { perStepMs, perReadMs, jumpEvery, jumpMs } = this.skew;
    const frame = this.position[POSITION.frame] as number;
    const jumpsMs = jumpEvery && Math.floor(frame / jumpEvery) * jumpMs;
    return pageMs + frame * perStepMs + this.reads * perReadMs + jumpsMs;
  }

  /** How far the monotonic clocks are ahead of the real ones. Counts as a read. */
  readSkewMs(): number {
    this.reads++;
    this.log.note('clock');
    return this.accumulatedMs + this.gainedMs();
  }

  /** The monotonic time, for the verifier's own use. */
  peekMs(): number {
    return this.realMonotonicMs() + this.accumulatedMs + this.gainedMs();
  }

  /** What `Date.now()` gives. Counts as a read. */
  dateMs(): number {
    this.reads++;
    this.log.note('date');
    this.lastDateMs = Math.floor(this.realDateNow() + this.dateOffsetMs + this.gainedMs());
    return this.lastDateMs;
  }

  /** What `performance.now()` gives. Counts as a read. */
  monotonicMs(): number {
    return this.readSkewMs() + this.realMonotonicMs();
  }

  /** What `performance.timeOrigin` gives, such that adding `performance.now()` still makes the date. */
  originMs(realOriginMs: number): number {
    this.log.note('date');
    return realOriginMs + this.dateOffsetMs - this.accumulatedMs;
  }

  /** A date that is near the last one read is taken to come from the clock. Others are the game's own. */
  noteCalendar(ms: number): void {
    if (Math.abs(ms - this.lastDateMs) < NEAR_MS) this.log.note('calendar');
  }
}
