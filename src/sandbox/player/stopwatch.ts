import { HOOK_CODES } from '../../protocol/position.ts';
import type { RunTime } from '../../protocol/script.ts';
import { HOOKS, type Trace } from '../../protocol/trace.ts';

/** Reading the clock costs as much as a tiny game's step. So after `laps` calls that took under `ms`, `skipped` go untimed. */
const QUICK = { laps: 8, ms: 0.1, skipped: 128 };
const IN_EVERY_FRAME = [HOOK_CODES.step, HOOK_CODES.observe];

/** Times one run's hooks, and says when the run has to end. */
export class Stopwatch {
  isLate = false;
  /** The calls that are to go by before the next `lap`. */
  skipped = 0;
  private readonly nowMs: () => number;
  private readonly endMs: number;
  /** By the hook's code. The last is for calls that were not timed. */
  private readonly spentMs = new Float64Array(HOOKS.length + 1);
  private running: number = HOOKS.length;
  private lastMs: number;
  private laps = 0;
  private lapsFromMs = 0;

  constructor(nowMs: () => number, time: RunTime | undefined) {
    this.nowMs = nowMs;
    this.lastMs = nowMs();
    this.endMs = time ? Math.max(time.endMs, this.lastMs + time.leastMs) : Infinity;
    this.isLate = this.lastMs >= this.endMs;
  }

  /** The hook with this code is about to be called. */
  lap(hook: number): void {
    const nowMs = this.nowMs();
    this.spentMs[this.running] = (this.spentMs[this.running] as number) + nowMs - this.lastMs;
    this.lastMs = nowMs;
    this.isLate = nowMs >= this.endMs;
    if (this.laps++ === 0) this.lapsFromMs = nowMs;
    const isQuick = this.laps === QUICK.laps && nowMs - this.lapsFromMs < QUICK.ms;
    this.laps %= QUICK.laps;
    this.skipped = isQuick ? QUICK.skipped : 0;
    this.running = isQuick ? HOOKS.length : hook;
  }

  /** For a hook that is seldom called, and may be slow however quick the frames are. */
  lapAlways(hook: number): void {
    this.laps = 0;
    this.lap(hook);
  }

  result(): NonNullable<Trace['ms']> {
    this.lapAlways(HOOKS.length);
    const { spentMs } = this;
    const spent = (code: number) => spentMs[code] as number;
    const timedMs = IN_EVERY_FRAME.reduce((sum, code) => sum + spent(code), 0);
    const scale = timedMs > 0 ? 1 + spent(HOOKS.length) / timedMs : 1;
    const ms: NonNullable<Trace['ms']> = {};
    for (const [code, hook] of HOOKS.entries())
      if (spent(code) > 0) ms[hook] = spent(code) * (IN_EVERY_FRAME.includes(code) ? scale : 1);
    return ms;
  }
}
