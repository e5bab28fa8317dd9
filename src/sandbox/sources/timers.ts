import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { type Method, type Realm, wrapMethod } from '../patching.ts';
import type { Clocks } from './clocks.ts';
import type { ReadLog } from './read-log.ts';

interface Pending {
  dueMs: number;
  readonly everyMs: number | undefined;
  readonly fire: () => void;
  /** Its real time came before the game's did. */
  hasRung?: true;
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
 * Keeps track of the game's timers, so that between steps they fire by the game's clock. They stay real
 * timers and are never cancelled for the game: libraries share one timer between worlds, and would wait
 * for a cancelled one for ever.
 */
export class Timers implements TimerLayer {
  private readonly position: Int32Array;
  private readonly log: ReadLog;
  private readonly clocks: Clocks;
  private readonly pending = new Map<unknown, Pending>();
  private readonly realClear = clearTimeout.bind(globalThis);

  constructor(position: Int32Array, clocks: Clocks, log: ReadLog) {
    this.position = position;
    this.log = log;
    this.clocks = clocks;
  }

  set(real: Method, key: string, given: unknown[]): unknown {
    if (key === 'setImmediate') return real(...given);
    const [callback, delay, ...args] = given;
    const { clocks, pending } = this;
    this.log.note('timer');
    const delayMs = Math.max(Number(delay) || 0, 1);
    const everyMs = key === 'setInterval' ? delayMs : undefined;
    const fire = () => {
      if (everyMs === undefined) pending.delete(handle);
      else timer.dueMs = clocks.peekMs() + everyMs;
      (callback as Method).apply(handle, args);
    };
    const timer: Pending = { dueMs: clocks.peekMs() + delayMs, everyMs, fire };
    const ring = () => {
      // Between two steps only the game's clock counts. A hook that waits for a timer moves that clock on.
      if (this.position[POSITION.hook] !== HOOK_CODES.timer || !pending.has(handle)) {
        clocks.pass(Math.min(delayMs, timer.dueMs - clocks.peekMs()));
        fire();
      } else if (everyMs === undefined) {
        timer.hasRung = true;
        real(() => pending.has(handle) && ring(), 1);
      }
    };
    const handle = real(ring, delay);
    pending.set(handle, timer);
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
      if ((handle as { _destroyed?: boolean })._destroyed && !timer.hasRung) this.pending.delete(handle);
      if (!this.pending.has(handle)) continue;
      if (timer.everyMs === undefined) this.realClear(handle as number);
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
