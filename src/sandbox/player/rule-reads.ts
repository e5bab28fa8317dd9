import type { ExpectedAndActual } from '../../contract/simulation.ts';
import { isObject } from '../../state/kinds.ts';
import { entryName } from '../../state/parts.ts';
import { formatPath } from '../../state/path.ts';
import { isPair, type RuleAnswer } from '../rule-answer.ts';

const MAX_READS = 2000;

/** Methods of these work only on the object itself, so what they read is not seen. */
const isBuiltIn = (object: object) =>
  object instanceof Map || object instanceof Set || object instanceof Date || ArrayBuffer.isView(object);

/**
 * The paths of the values that a broken rule reads, the latest last. Nothing if watching it changes its answer.
 * For a pair of objects, the paths of those that are parts of the state.
 */
export function readsOf(ask: (state: unknown) => RuleAnswer, state: unknown): string[] | undefined {
  const paths = new Set<string>();
  const proxies = new Map<object, object>();
  const keysOf = new Map<unknown, readonly string[]>();

  function note(keys: readonly string[]): void {
    const path = formatPath(keys);
    paths.delete(path);
    if (paths.add(path).size > MAX_READS) paths.delete(paths.values().next().value as string);
  }

  function methodOf(object: object, keys: readonly string[], key: string | symbol, method: unknown): unknown {
    const call = (method as (...args: unknown[]) => unknown).bind(object);
    if (object instanceof Map && key === 'get')
      return (name: unknown) => watch(call(name), [...keys, entryName(name, 0)]);
    if (object instanceof Map && key === 'values')
      return () =>
        Array.from(object, ([name, value], at) => watch(value, [...keys, entryName(name, at)])).values();
    note(keys);
    return call;
  }

  function watch(value: unknown, keys: readonly string[]): unknown {
    if (!isObject(value)) {
      if (typeof value !== 'function') note(keys);
      return value;
    }
    // Not the value as the target, since a proxy of a frozen object may not give other values than it has.
    const proxy =
      proxies.get(value) ??
      new Proxy(Array.isArray(value) ? [] : {}, {
        get(_, key) {
          const field = Reflect.get(value, key);
          if (typeof field === 'function' && isBuiltIn(value)) return methodOf(value, keys, key, field);
          return typeof key === 'string' ? watch(field, [...keys, key]) : field;
        },
        has: (_, key) => key in value,
        ownKeys: () => Reflect.ownKeys(value),
        getPrototypeOf: () => Object.getPrototypeOf(value),
        getOwnPropertyDescriptor(target, key) {
          const own = Object.getOwnPropertyDescriptor(value, key);
          return own && (Object.getOwnPropertyDescriptor(target, key) ?? { ...own, configurable: true });
        },
      });
    proxies.set(value, proxy);
    if (!keysOf.has(value)) keysOf.set(value, keys);
    return proxy;
  }

  try {
    const { holds, value: answer } = ask(watch(state, []));
    if (!isPair(answer)) return holds ? undefined : [...paths];
    // What was read to build two objects says less than their differences do.
    if (!isObject(answer.expected) && !isObject(answer.actual)) return [...paths];
    // Asked for again, so that its halves are the state's own objects and no proxies.
    const { expected, actual } = ask(state).value as ExpectedAndActual;
    return [expected, actual].flatMap((half) => (keysOf.has(half) ? formatPath(keysOf.get(half) ?? []) : []));
  } catch {
    return undefined;
  }
}
