import { expectDuration, expectFinite } from '../arguments.ts';
import type { Clock } from '../clock.ts';

const NANOSECONDS_PER_MS = 1e6;

/** A clock that moves only when told to. */
export class FakeClock implements Clock {
  private sumMs: number;
  /** What rounding has taken from the sum so far. */
  private lostMs = 0;

  constructor(startMs = 0) {
    expectFinite('startMs', startMs);
    this.sumMs = startMs;
  }

  /** Rounded to the nanosecond, as 1000 / 60 is itself slightly too large. */
  now(): number {
    const totalMs = this.sumMs + this.lostMs;
    const totalNs = Math.round(totalMs * NANOSECONDS_PER_MS);
    // After 104 days a double is coarser than a nanosecond, and scaling it would only add error.
    return Number.isSafeInteger(totalNs) ? totalNs / NANOSECONDS_PER_MS : totalMs;
  }

  advance(ms: number): void {
    expectDuration('ms', ms);
    const sumMs = this.sumMs + ms;
    expectFinite("The clock's time", sumMs);
    // Knuth's two-sum: the exact error of the addition above, whichever term is larger.
    const addedMs = sumMs - this.sumMs;
    this.lostMs += this.sumMs - (sumMs - addedMs) + (ms - addedMs);
    this.sumMs = sumMs;
  }
}
