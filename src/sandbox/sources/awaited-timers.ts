import { POSITION } from '../../protocol/position.ts';
import type { Method } from '../patching.ts';
import { sameHookCall } from './holds.ts';
import type { TimerLayer } from './timers.ts';

/**
 * Makes the timeouts that one hook waits for fire in the order of their delays. Left alone, two that are a millisecond
 * apart fire in either order on a busy machine, and holding what chose their delays would not end a divergence.
 */
export function orderAwaitedTimers(position: Int32Array): TimerLayer {
  /** The times of those that the present hook has set, counted from its start, in the order of setting. */
  const waiting = new Map<unknown, number>();
  let call = -1;
  let nowMs = 0;

  function isNext(handle: unknown): boolean {
    let next: [unknown, number] | undefined;
    for (const entry of waiting) if (entry[1] < (next?.[1] ?? Infinity)) next = entry;
    return next?.[0] === handle;
  }

  function setTimeout(set: Method, [callback, delay, ...args]: unknown[]): unknown {
    if (call !== position[POSITION.count]) {
      waiting.clear();
      [call, nowMs] = [position[POSITION.count] as number, 0];
    }
    const isAwaited = sameHookCall(position);
    const dueMs = nowMs + Math.max(Math.floor(Number(delay)) || 0, 1);
    const fire = (): unknown => {
      if (isAwaited()) {
        if (!waiting.has(handle)) return undefined;
        if (!isNext(handle)) return set(fire, 1);
        nowMs = dueMs;
      }
      waiting.delete(handle);
      return (callback as Method).apply(handle, args);
    };
    const handle = set(fire, delay);
    waiting.set(handle, dueMs);
    return handle;
  }

  return {
    set: (real, key, args) => (key === 'setTimeout' ? setTimeout(real, args) : real(...args)),
    clear: (handle) => void waiting.delete(handle),
  };
}
