import timers from 'node:timers';
import promises from 'node:timers/promises';
import type { Outside } from '../sources/outside.ts';

interface WaitOptions {
  readonly signal?: AbortSignal;
  readonly ref?: boolean;
}

function abortError({ reason }: AbortSignal): Error {
  return Object.assign(new Error('The operation was aborted', { cause: reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });
}

/** `setTimeout` of `node:timers/promises`, on a timer that can be fired early. */
function sleeper(start: typeof setTimeout) {
  const stop = clearTimeout;
  return <Value>(delayMs?: number, value?: Value, { signal, ref = true }: WaitOptions = {}) =>
    new Promise<Value>((resolve, reject) => {
      if (signal?.aborted) return reject(abortError(signal));
      const abort = () => {
        stop(timer);
        reject(abortError(signal as AbortSignal));
      };
      const timer = start(() => {
        signal?.removeEventListener('abort', abort);
        resolve(value as Value);
      }, delayMs);
      if (!ref) timer.unref();
      signal?.addEventListener('abort', abort, { once: true });
    });
}

/** Makes `node:timers` and `node:timers/promises` use the tracked timers. */
export function patchTimerModules(outside: Outside): void {
  Object.assign(timers, { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval });
  const wait = sleeper(outside.timerNamed('scheduler.wait'));
  const interval = sleeper(outside.timerNamed('setInterval'));
  promises.scheduler.wait = (delayMs, options) => wait<void>(delayMs, undefined, options);
  Object.assign(promises, {
    setTimeout: sleeper(outside.timerNamed('setTimeout')),
    async *setInterval<Value>(delayMs?: number, value?: Value, options?: WaitOptions) {
      for (;;) yield await interval(delayMs, value, options);
    },
  });
}
