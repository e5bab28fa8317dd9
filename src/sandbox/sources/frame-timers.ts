import { POSITION } from '../../protocol/position.ts';
import type { Method } from '../patching.ts';
import type { HeldValues } from './held-values.ts';
import { sameHookCall } from './holds.ts';
import type { TimerLayer } from './timers.ts';

interface FrameTimer {
  readonly dueMs: number;
  readonly everyMs: number | undefined;
  readonly fire: () => void;
}

/** As in browsers, so that timers which set each other cannot keep a frame from ending. */
const LEAST_DELAY_MS = 1;

/** Runs the game's timers by the frame: each fires just before the first step at or after its time. */
export class FrameTimers implements TimerLayer {
  private readonly position: Int32Array;
  private readonly values: HeldValues;
  private readonly realClear = clearTimeout.bind(globalThis);
  private pending = new Map<unknown, FrameTimer>();
  /** Those that the import has set. Every run starts with them. */
  private atImport: ReadonlyMap<unknown, FrameTimer> | undefined;
  /** The time of the timer that is firing. */
  private firingMs: number | undefined;

  constructor(position: Int32Array, values: HeldValues) {
    this.position = position;
    this.values = values;
  }

  set(real: Method, key: string, [callback, ...rest]: unknown[]): unknown {
    const [delay, ...args] = key === 'setImmediate' ? [0, ...rest] : rest;
    const delayMs = Math.max(Number(delay) || 0, LEAST_DELAY_MS);
    const everyMs = key === 'setInterval' ? delayMs : undefined;
    const fire = () => (callback as Method).apply(handle, args);
    const isAwaited = sameHookCall(this.position);
    // No frame passes while a hook waits for a timer, so that one goes by the real time.
    const handle = real(() => {
      if (isAwaited()) {
        if (everyMs === undefined) this.pending.delete(handle);
        fire();
      } else if (everyMs !== undefined) this.realClear(handle as number);
    }, delay);
    // Another world, or a mispredicted frame, has no frames of its own to go by.
    if (this.position[POSITION.aside] === 0)
      this.pending.set(handle, { dueMs: (this.firingMs ?? this.values.frameMs) + delayMs, everyMs, fire });
    return handle;
  }

  clear(handle: unknown): void {
    this.pending.delete(handle);
  }

  /** Forgets the timers of earlier worlds. */
  beginRun(): void {
    this.atImport ??= this.pending;
    this.pending = new Map(this.atImport);
  }

  private nextDue(): [unknown, FrameTimer] | undefined {
    let next: [unknown, FrameTimer] | undefined;
    for (const entry of this.pending)
      if (entry[1].dueMs <= this.values.frameMs && entry[1].dueMs < (next?.[1].dueMs ?? Infinity))
        next = entry;
    return next;
  }

  /** Fires those that are due in the frame that is being made, and says whether there were any. */
  fireDue(): boolean {
    let hasFired = false;
    try {
      for (let next = this.nextDue(); next; next = this.nextDue()) {
        const [handle, timer] = next;
        if (timer.everyMs === undefined) this.pending.delete(handle);
        else this.pending.set(handle, { ...timer, dueMs: timer.dueMs + timer.everyMs });
        this.firingMs = timer.dueMs;
        hasFired = true;
        timer.fire();
      }
    } finally {
      this.firingMs = undefined;
    }
    return hasFired;
  }
}
