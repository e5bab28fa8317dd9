import type { ExpectedAndActual } from '../../contract/simulation.ts';
import { isObject } from '../../state/kinds.ts';
import { entryName } from '../../state/parts.ts';
import { formatPath } from '../../state/path.ts';
import { isPair, type RuleAnswer } from '../rule-answer.ts';

const MAX_READS = 2000;
/** Of the fields that changed as a rule broke, this many are each given their earlier value. */
const MAX_TRIED = 200;
const READS_ITEMS = /^(every|some|find(Last)?(Index)?|forEach|reduce|includes|Symbol\(Symbol.iterator\))$/;

/** Methods of these work only on the object itself, so what they read is not seen. */
const isBuiltIn = (object: object) =>
  object instanceof Map || object instanceof Set || object instanceof Date || ArrayBuffer.isView(object);

/** The values that a rule has read, by their paths, the latest last. */
export type RuleValues = Map<string, unknown>;

type Ask = (state: unknown) => RuleAnswer;

/** Asks a rule through proxies that note what it reads. `instead` gives it other values for some paths. */
function askWatched(ask: Ask, state: unknown, instead?: RuleValues) {
  const values: RuleValues = new Map();
  const proxies = new Map<object, object>();
  const keysOf = new Map<unknown, readonly string[]>();

  function note(keys: readonly string[], value?: unknown): unknown {
    const path = formatPath(keys);
    values.delete(path);
    if (values.set(path, value).size > MAX_READS) values.delete(values.keys().next().value as string);
    return instead?.has(path) ? instead.get(path) : value;
  }

  function methodOf(object: object, keys: readonly string[], key: string | symbol, method: unknown): unknown {
    const call = (method as (...args: unknown[]) => unknown).bind(object);
    if (object instanceof Map && key === 'get')
      return (name: unknown) => watch(call(name), [...keys, entryName(name, 0)]);
    if (object instanceof Map && key === 'values')
      return () =>
        Array.from(object, ([name, value], at) => watch(value, [...keys, entryName(name, at)])).values();
    // An array's own version reads each element through the proxy.
    if (ArrayBuffer.isView(object) && READS_ITEMS.test(String(key))) return Reflect.get(Array.prototype, key);
    note(keys);
    return call;
  }

  function watch(value: unknown, keys: readonly string[]): unknown {
    if (!isObject(value)) return typeof value === 'function' ? value : note(keys, value);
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

  return { answer: ask(watch(state, [])), values, keysOf };
}

/** For a frame in which the rule holds. Nothing if it cannot be watched. */
export function valuesOf(ask: Ask, state: unknown): RuleValues | undefined {
  try {
    return askWatched(ask, state).values;
  } catch {
    return undefined;
  }
}

/** The field whose value of the frame before, alone, makes the rule hold again. */
function findBreaking(ask: Ask, state: unknown, now: RuleValues, before: RuleValues): string | undefined {
  const changed = [...now.keys()].filter(
    (path) => before.has(path) && !Object.is(before.get(path), now.get(path)),
  );
  const holdsWith = (path: string) =>
    askWatched(ask, state, new Map([[path, before.get(path)]])).answer.holds;
  return changed.slice(-MAX_TRIED).findLast(holdsWith);
}

/**
 * The paths of the values that a broken rule reads, with the likeliest to have broken it last. Nothing if watching it
 * changes its answer. For a pair of objects, the paths of those that are parts of the state.
 */
export function readsOf(ask: Ask, state: unknown, before: RuleValues = new Map()): string[] | undefined {
  try {
    const { answer, values, keysOf } = askWatched(ask, state);
    if (answer.holds && !isPair(answer.value)) return undefined;
    if (!isPair(answer.value) || (!isObject(answer.value.expected) && !isObject(answer.value.actual))) {
      const breaking = findBreaking(ask, state, values, before);
      return [...values.keys()].sort((a, b) => Number(a === breaking) - Number(b === breaking));
    }
    // What was read to build two objects says less than their differences do. Unwatched, they are the state's own.
    const { expected, actual } = ask(state).value as ExpectedAndActual;
    return [expected, actual].flatMap((half) => (keysOf.has(half) ? formatPath(keysOf.get(half) ?? []) : []));
  } catch {
    return undefined;
  }
}
