import { type Method, type Realm, wrapMethod } from '../patching.ts';
import type { Clocks } from './clocks.ts';
import type { ReadLog } from './read-log.ts';

interface Pending {
  dueMs: number;
  readonly everyMs: number | undefined;
  readonly fire: () => void;
}

/** One way of running timers. It sets a timer through `real`, which leads to the next. */
export interface TimerLayer {
  /** For a callback that is a function. `key` is the name of the global. */
  set(real: Method, key: string, args: unknown[]): unknown;
  clear?(handle: unknown): void;
}

/** Patches each of a realm's timers once. A timer goes through the layers in their order. */
export function patchTimers(realm: Realm, layers: readonly TimerLayer[]): void {
  for (const key of ['Timeout', 'Interval', 'Immediate']) {
    wrapMethod(realm, `set${key}`, (real, _self, args) => through(layers, `set${key}`, real)(...args));
    wrapMethod(realm, `clear${key}`, (real, _self, [handle]) => {
      for (const layer of layers) layer.clear?.(handle);
      return real(handle);
    });
  }
}

export function through(layers: readonly TimerLayer[], key: string, real: Method): Method {
  return layers.reduceRight<Method>(
    (next, layer) =>
      (...args) =>
        typeof args[0] === 'function' ? layer.set(next, key, args) : next(...args),
    real,
  );
}

/**
 * Keeps track of the game's timers, so that those due on a skewed clock can fire early. They stay real
 * timers and are never cancelled for the game: libraries share one timer between worlds, and would wait
 * for a cancelled one for ever.
 */
export class Timers implements TimerLayer {
  private readonly log: ReadLog;
  private readonly clocks: Clocks;
  private readonly pending = new Map<unknown, Pending>();
  private readonly realClear = clearTimeout.bind(globalThis);

  constructor(clocks: Clocks, log: ReadLog) {
    this.log = log;
    this.clocks = clocks;
  }

  set(real: Method, key: string, given: unknown[]): unknown {
    if (key === 'setImmediate') return real(...given);
    const [callback, delay, ...args] = given;
    this.log.note('timer');
    const delayMs = Math.max(Number(delay) || 0, 1);
    const everyMs = key === 'setInterval' ? delayMs : undefined;
    const fire = () => {
      if (everyMs === undefined) this.pending.delete(handle);
      (callback as Method).apply(handle, args);
    };
    const handle = real(fire, delay);
    this.pending.set(handle, { dueMs: this.clocks.peekMs() + delayMs, everyMs, fire });
    return handle;
  }

  clear(handle: unknown): void {
    this.pending.delete(handle);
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
