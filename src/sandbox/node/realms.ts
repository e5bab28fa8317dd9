import vm from 'node:vm';
import { isObject } from '../../state/kinds.ts';
import { type Realm, watchCalls, wrapMethod } from '../patching.ts';

const { runInContext } = vm.Script.prototype;
const GLOBALS = new vm.Script('[globalThis, ({}).constructor]');

/** A context's own built-ins. Those that its maker passed in are patched already, or are the game's own doubles. */
function realmOf(context: vm.Context): Realm {
  const [global, RealmObject] = runInContext.call(GLOBALS, context) as [object, ObjectConstructor];
  return new Proxy(
    {},
    {
      get(_, key) {
        const value = Reflect.get(global, key);
        return value instanceof RealmObject ? value : undefined;
      },
      // Not enumerable, since it also shows on the context's object, which may be part of the state.
      set: (_, key, value) =>
        Reflect.defineProperty(global, key, { value, writable: true, configurable: true, enumerable: false }),
    },
  );
}

/** Calls `patch` for each context of `node:vm`, such as a jsdom window, before any code runs in it. */
export function onNewRealm(patch: (realm: Realm) => void): void {
  const patched = new WeakSet<object>();
  const meet = (context: unknown) => {
    if (!isObject(context) || patched.has(context) || !vm.isContext(context)) return;
    patched.add(context);
    patch(realmOf(context));
  };
  watchCalls(vm, 'createContext', (_, context) => meet(context));
  // `runInNewContext` makes its context without the exported function, and then comes here.
  wrapMethod(vm.Script.prototype, 'runInContext', (real, script, args) => {
    meet(args[0]);
    return real.apply(script, args);
  });
}
