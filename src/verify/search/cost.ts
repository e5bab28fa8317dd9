import { USUAL_FRAMES } from '../../options/tables.ts';
import type { RunTime } from '../../protocol/script.ts';
import { msOf, type Trace } from '../../protocol/trace.ts';

/** A game is slow if a usual case takes longer than `playMs` to play, going by at least `knownAfterMs` of play. */
const SLOW = { playMs: 150, knownAfterMs: 500 };
/** How many times as long as its first run a whole case takes. */
const PLAYS = { combined: 3.6, separate: 12 };
/** A run that is needed lasts this long however late it is, which is all that a small game takes. */
const LEAST_RUN_MS = 50;
/** A case is not begun with time for fewer frames. */
const LEAST_FRAMES = 10;

/** The time that one case may take: a part of what is left until `endMs`. */
export interface CaseTime {
  readonly endMs: number;
  /** How many cases have to fit in that time, one after the other. */
  readonly shares: number;
}

/** What a world and a frame of one game cost, going by its plainest runs, and the time that runs can therefore be given. */
export class Cost {
  /** Of any such run so far. */
  longestMs = 0;
  private readonly sums = { runs: 0, frames: 0, ms: 0, createMs: 0, stepMs: 0 };
  private readonly nowMs: () => number;

  constructor(nowMs: () => number) {
    this.nowMs = nowMs;
  }

  /** For a case's first run, or the one that prepares it. */
  note(trace: Trace): void {
    const { sums } = this;
    const { create = 0, step = 0, moves = 0 } = trace.ms ?? {};
    this.longestMs = Math.max(this.longestMs, msOf(trace));
    sums.runs++;
    sums.frames += trace.steps ?? 0;
    sums.ms += msOf(trace);
    sums.createMs += create;
    sums.stepMs += step + moves;
  }

  /** Then a case gets two second runs that carry all the checks, and not a run for each. */
  get isSlow(): boolean {
    const { runs, frames, ms } = this.sums;
    return ms > SLOW.knownAfterMs && ms / Math.max(runs, frames / USUAL_FRAMES) > SLOW.playMs;
  }

  /** How many frames can be stepped through in this time. */
  framesIn(ms: number): number {
    return (ms * this.sums.frames) / this.sums.stepMs;
  }

  /** Whether a case could get anywhere before then. */
  fitsCase(endMs: number): boolean {
    const { runs, frames, ms, createMs } = this.sums;
    const leastMs = createMs / runs + (LEAST_FRAMES * (ms - createMs)) / Math.max(1, frames);
    return this.nowMs() + (this.isSlow ? PLAYS.combined * leastMs : 0) < endMs;
  }

  /** For a case's first run, or with `before` for a run that comes before that. It leaves time for all the others. */
  firstRunTime({ endMs, shares }: CaseTime, before = 0): RunTime | undefined {
    const { isSlow, sums } = this;
    const plays = before + (isSlow || sums.runs === 0 ? PLAYS.combined : PLAYS.separate);
    const leftMs = endMs - this.nowMs();
    const leastMs = isSlow ? 0 : Math.min(SLOW.knownAfterMs, leftMs / PLAYS.combined);
    return this.within(leftMs / shares / plays, Math.max(LEAST_RUN_MS, leastMs));
  }

  /** For a run that may take this share of what is left until `endMs`. One that is not needed may be left out. */
  runTime(endMs: number, share = 1, isNeeded = true): RunTime | undefined {
    return this.within(share * (endMs - this.nowMs()), isNeeded ? LEAST_RUN_MS : 0);
  }

  private within(ms: number, leastMs: number): RunTime | undefined {
    return ms < Infinity ? { endMs: this.nowMs() + ms, leastMs } : undefined;
  }
}
