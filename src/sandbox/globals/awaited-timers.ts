import { POSITION } from '../../protocol/position.ts';
import { sameHookCall } from './holds.ts';
import { wrapMethod } from './interceptor.ts';

/**
 * Makes the timeouts that one hook waits for fire in the order of their delays. Left alone, two that are a millisecond
 * apart fire in either order on a busy machine, and holding what chose their delays would not end a divergence.
 */
export function orderAwaitedTimers(position: Int32Array): void {
  /** The times of those that the present hook has set, counted from its start, in the order of setting. */
  const waiting = new Map<unknown, number>();
  let call = -1;
  let nowMs = 0;

  function isNext(handle: unknown): boolean {
    let next: [unknown, number] | undefined;
    for (const entry of waiting) if (entry[1] < (next?.[1] ?? Infinity)) next = entry;
    return next?.[0] === handle;
  }

  wrapMethod(globalThis, 'setTimeout', (set, _self, [callback, delay, ...args]) => {
    if (typeof callback !== 'function') return set(callback, delay, ...args);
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
      return callback.apply(handle, args);
    };
    const handle = set(fire, delay);
    waiting.set(handle, dueMs);
    return handle;
  });
  for (const key of ['clearTimeout', 'clearInterval']) {
    wrapMethod(globalThis, key, (clear, _self, [handle]) => {
      waiting.delete(handle);
      return clear(handle);
    });
  }
}
