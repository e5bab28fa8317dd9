import { watchInstances, wrapMethod } from '../patching.ts';
import type { Arrivals } from './arrivals.ts';
import type { GameWindow } from './page-window.ts';

const REQUEST_EVENTS = ['readystatechange', 'loadstart', 'progress', 'load', 'error', 'timeout', 'loadend'];

/** The events of one `XMLHttpRequest` come all together, and its progress only once. */
export function watchRequests(window: GameWindow, arrivals: Pick<Arrivals, 'start'>): void {
  const isAsync = new WeakMap<object, boolean>();
  const sent = new WeakMap<object, { finish: ReturnType<Arrivals['start']>; result?: string }>();
  const onEvent = (event: Event) => {
    const request = event.currentTarget as XMLHttpRequest;
    const flight = sent.get(request);
    if (!flight || !event.isTrusted) return;
    event.stopImmediatePropagation();
    if (['load', 'error', 'timeout'].includes(event.type)) flight.result = event.type;
    if (event.type !== 'loadend') return;
    const { loaded, total, lengthComputable } = event as ProgressEvent;
    flight.finish(() => {
      if (sent.get(request) !== flight || !sent.delete(request)) return;
      request.dispatchEvent(new window.Event('readystatechange'));
      for (const type of [
        ...(flight.result === 'load' ? ['progress'] : []),
        flight.result ?? 'error',
        'loadend',
      ])
        request.dispatchEvent(new window.ProgressEvent(type, { loaded, total, lengthComputable }));
    });
  };
  const { prototype } = window.XMLHttpRequest;
  for (const key of ['open', 'abort']) {
    wrapMethod(prototype, key, (real, self, args) => {
      sent.get(self as object)?.finish();
      sent.delete(self as object);
      if (key === 'open') isAsync.set(self as object, args.length < 3 || Boolean(args[2]));
      return real.apply(self, args);
    });
  }
  wrapMethod(prototype, 'send', (real, self, args) => {
    real.apply(self, args);
    const isBinary = /blob|arraybuffer/.test((self as XMLHttpRequest).responseType);
    const name = isBinary ? 'XMLHttpRequest.response' : 'XMLHttpRequest';
    if (isAsync.get(self as object)) sent.set(self as object, { finish: arrivals.start(name) });
  });
  watchInstances<XMLHttpRequest>(window, 'XMLHttpRequest', (request) => {
    for (const type of REQUEST_EVENTS) request.addEventListener(type, onEvent);
  });
}
