import type { Clocks } from './clocks.ts';
import { wrapMethod } from './interceptor.ts';

interface Pending {
  dueMs: number;
  readonly everyMs: number | undefined;
  readonly fire: () => void;
}

type Callback = (...args: unknown[]) => void;

/**
 * Keeps track of the game's timers, so that those due on a skewed clock can fire early. They stay real
 * timers and are never cancelled for the game: libraries share one timer between worlds, and would wait
 * for a cancelled one for ever.
 */
export class Timers {
  private readonly clocks: Clocks;
  private readonly pending = new Map<unknown, Pending>();
  private readonly realClear = clearTimeout.bind(globalThis);

  constructor(clocks: Clocks) {
    this.clocks = clocks;
  }

  install(): void {
    const { pending, clocks } = this;
    const tracking = <Set extends object>(real: Set, repeats: boolean) =>
      new Proxy(real, {
        apply(set, _self, [callback, delay, ...args]: unknown[]) {
          if (typeof callback !== 'function')
            return Reflect.apply(set as Callback, globalThis, [callback, delay]);
          clocks.log.note('timer');
          const delayMs = Math.max(Number(delay) || 0, 1);
          const fire = () => {
            if (!repeats) pending.delete(handle);
            callback.apply(handle, args);
          };
          const handle: unknown = Reflect.apply(set as Callback, globalThis, [fire, delay]);
          pending.set(handle, {
            dueMs: clocks.peekMs() + delayMs,
            everyMs: repeats ? delayMs : undefined,
            fire,
          });
          return handle;
        },
      });
    globalThis.setTimeout = tracking(setTimeout, false);
    globalThis.setInterval = tracking(setInterval, true);
    globalThis.clearTimeout = globalThis.clearInterval = (handle) => {
      pending.delete(handle);
      this.realClear(handle);
    };
  }

  fireDue(): void {
    if (this.pending.size === 0) return;
    const nowMs = this.clocks.peekMs();
    const due = [...this.pending].filter(([, timer]) => timer.dueMs <= nowMs);
    for (const [handle, timer] of due.sort(([, a], [, b]) => a.dueMs - b.dueMs)) {
      // Node's timers can also be cancelled by `close()`, or by their number.
      if ((handle as { _destroyed?: boolean })._destroyed) this.pending.delete(handle);
      if (!this.pending.has(handle)) continue;
      if (timer.everyMs === undefined) this.realClear(handle as number);
      else timer.dueMs = nowMs + timer.everyMs;
      timer.fire();
    }
  }
}

/** The engine's own would use a timer that we cannot fire early. */
export function patchAbortTimeout(start: typeof setTimeout): void {
  wrapMethod(globalThis.AbortSignal, 'timeout', (real, self, [delayMs]) => {
    // The real one refuses a wrong delay in its own words.
    if (!Number.isInteger(delayMs) || (delayMs as number) < 0) return real.call(self, delayMs);
    const controller = new AbortController();
    const abort = () =>
      controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    start(abort, delayMs as number).unref?.();
    return controller.signal;
  });
}
