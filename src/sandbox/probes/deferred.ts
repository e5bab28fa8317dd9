import { type Interceptor, type Method, type Realm, wrapMethod } from '../globals/interceptor.ts';

export const PROMISE_THEN = 'promise.then';

/** Watches a function that takes a callback for later. */
export function watchDeferred(probe: Interceptor, owner: object | undefined, key: string, name = key): void {
  wrapMethod(owner, key, (defer, self, [callback, ...rest]) => {
    const watched = typeof callback === 'function' ? probe.defer(name, callback as Method) : callback;
    return Reflect.apply(defer, self, [watched, ...rest]);
  });
}

export function watchTimers(probe: Interceptor, realm: Realm): void {
  for (const key of ['setTimeout', 'setInterval', 'setImmediate', 'queueMicrotask']) {
    watchDeferred(probe, realm, key);
  }
  watchDeferred(probe, realm.Promise?.prototype, 'then', PROMISE_THEN);
}
