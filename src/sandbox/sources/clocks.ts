import { type SkewedClock, steadyClock } from '../../protocol/play-modes.ts';
import { POSITION } from '../../protocol/position.ts';
import { Random } from '../../protocol/random.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/run-seed.ts';
import type { PageTime } from './held-values.ts';
import type { ReadLog } from './read-log.ts';

/** Times are multiples of this, so that their differences are the same however late a run starts. */
const GRAIN_MS = 2 ** -10;
/** A hook that reads a clock this often is taken to be waiting for it: `surely` for short budgets, `maybe` for a long one. */
const WAITING = { maybeReads: 4, surelyReads: 100, mostMs: 1000 };

/**
 * Work that goes on until its time is up would take hours on a clock that only its readings move, as when a search
 * looks at it once for each depth. So once a game has been kept waiting, real time counts within its hooks.
 */
class TimeBudgets {
  /** Taken when this is made, before it is patched. */
  readonly realMs = performance.now.bind(performance);
  private isWaitedFor = false;
  private call = -1;
  private reads = 0;
  private waitedMs = 0;
  private lastMs = 0;

  restart(): void {
    this.waitedMs = 0;
  }

  /** The real time to add for this reading. */
  read(call: number): number {
    if (call !== this.call) {
      if (this.reads < WAITING.surelyReads) this.waitedMs = 0;
      [this.call, this.reads] = [call, 0];
    }
    const first = this.isWaitedFor ? 1 : WAITING.maybeReads;
    if (++this.reads < first) return 0;
    const nowMs = this.realMs();
    const sinceMs = this.reads > first ? nowMs - this.lastMs : 0;
    this.lastMs = nowMs;
    this.waitedMs += sinceMs;
    if (this.isWaitedFor) return sinceMs;
    this.isWaitedFor = this.waitedMs > WAITING.mostMs;
    return this.isWaitedFor ? this.waitedMs : 0;
  }
}

/** The time that the game sees. Frames, readings and timers move it, by amounts that follow from the run's seed. */
export class Clocks {
  private readonly position: Int32Array;
  private readonly log: ReadLog;
  private readonly page: PageTime | undefined;
  private readonly budgets = new TimeBudgets();
  /** For the verifier's own use. */
  readonly realMs = this.budgets.realMs;
  private clock = steadyClock(0);
  private tickMs = 0;
  /** What readings and timers have added. */
  private passedMs = 0;
  /** What the monotonic clocks gave when this run started, and the latest that they have given in any. */
  private baseMs = 0;
  private latestMs = 0;
  private lastDateMs = Number.NaN;

  constructor(position: Int32Array, log: ReadLog, page?: PageTime) {
    this.page = page;
    this.log = log;
    this.position = position;
  }

  start(clock: SkewedClock, seed: number): void {
    this.clock = clock;
    this.tickMs = new Random(seed).between(8, 32) * GRAIN_MS;
    this.passedMs = 0;
    this.position[POSITION.frame] = 0;
    this.budgets.restart();
    // A page's monotonic clock starts with its world, close to the timestamps of its animation frames.
    // A process's clock must not run backwards, so it moves on by whole hours from run to run.
    const offsetMs = this.page ? clock.startMs % 97 : 1000 + (clock.startMs % HOUR_MS);
    const hours = this.page ? 0 : Math.max(0, Math.ceil((this.latestMs - offsetMs) / HOUR_MS));
    this.baseMs = offsetMs + hours * HOUR_MS;
  }

  private get sinceStartMs(): number {
    const { perStepMs, jumpEvery, jumpMs } = this.clock;
    const frame = this.position[POSITION.frame] as number;
    const jumpsMs = jumpEvery && Math.floor(frame / jumpEvery) * jumpMs;
    const ms = (this.page?.nowMs() ?? 0) + frame * (perStepMs + this.tickMs) + jumpsMs + this.passedMs;
    return Math.round(ms / GRAIN_MS) * GRAIN_MS;
  }

  private read(kind: 'clock' | 'date'): number {
    this.log.note(kind);
    this.pass(
      this.tickMs + this.clock.perReadMs + this.budgets.read(this.position[POSITION.count] as number),
    );
    return this.sinceStartMs;
  }

  pass(ms: number): void {
    this.passedMs += Math.max(0, ms);
  }

  /** The monotonic time, for timers. */
  peekMs(): number {
    const nowMs = this.baseMs + this.sinceStartMs;
    this.latestMs = Math.max(this.latestMs, nowMs);
    return this.page ? nowMs : this.latestMs;
  }

  /** What `Date.now()` gives. */
  dateMs(): number {
    this.lastDateMs = Math.floor(this.clock.startMs + this.read('date'));
    return this.lastDateMs;
  }

  /** What `performance.now()` gives. */
  monotonicMs(): number {
    this.read('clock');
    return this.peekMs();
  }

  /** What `performance.timeOrigin` gives, such that adding `performance.now()` still makes the date. */
  originMs(): number {
    this.log.note('date');
    return this.clock.startMs - this.baseMs;
  }

  /** A date that is near the last one read is taken to come from the clock. Others are the game's own. */
  noteCalendar(ms: number): void {
    if (Math.abs(ms - this.lastDateMs) < 2 * DAY_MS) this.log.note('calendar');
  }
}
