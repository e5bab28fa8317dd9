import { type Method, watchInstances, wrapMethod } from '../patching.ts';
import type { Arrivals } from './arrivals.ts';
import { define, type GameWindow } from './page-window.ts';

/** The grant and the release are waited for. In between, a lock may be kept for any number of frames. */
function watchLocks(window: GameWindow, arrivals: Arrivals): void {
  wrapMethod(window.LockManager?.prototype, 'request', (real, self, args) => {
    const onGrant = arrivals.start('locks.request');
    let onRelease = () => {};
    const withLock = (lock: unknown) =>
      new window.Promise<void>((resolve) => onGrant(resolve))
        .then(() => (args.at(-1) as Method).call(undefined, lock))
        .finally(() => {
          onRelease = arrivals.start('locks.request');
        });
    return (real.apply(self, args.with(-1, withLock)) as Promise<unknown>).finally(() => {
      onGrant();
      onRelease();
    });
  });
}

/** The browser would send the messages by way of another process. */
function watchChannels(window: GameWindow, arrivals: Arrivals): void {
  const open = new Set<BroadcastChannel>();
  const { prototype } = window.BroadcastChannel;
  watchInstances<BroadcastChannel>(window, 'BroadcastChannel', (channel) => open.add(channel));
  wrapMethod(prototype, 'close', (real, self, args) => {
    open.delete(self as BroadcastChannel);
    return real.apply(self, args);
  });
  wrapMethod(prototype, 'postMessage', (real, self, args) => {
    const sender = self as BroadcastChannel;
    if (!open.has(sender)) return real.apply(self, args);
    for (const channel of open) {
      if (channel === sender || channel.name !== sender.name) continue;
      const message = { data: window.structuredClone(args[0]), origin: window.location.origin };
      arrivals.queue(
        () => open.has(channel) && channel.dispatchEvent(new window.MessageEvent('message', message)),
      );
    }
    return undefined;
  });
}

/** Makes what the browser answers with neither one promise nor one event go through `Arrivals`. */
export function watchBrowserWork(window: GameWindow, arrivals: Arrivals): void {
  watchLocks(window, arrivals);
  watchChannels(window, arrivals);
  wrapMethod(window.HTMLCanvasElement.prototype, 'toBlob', (real, self, [callback, ...rest]) => {
    real.call(self, (blob: unknown) => finish(() => (callback as Method).call(undefined, blob)), ...rest);
    const finish = arrivals.start('toBlob');
  });
  const deny = (_onPosition: unknown, onError?: Method) =>
    arrivals.queue(() => onError?.({ code: 1, PERMISSION_DENIED: 1, message: 'no permission' }));
  define(window.Geolocation?.prototype, { getCurrentPosition: deny, watchPosition: deny });
}
