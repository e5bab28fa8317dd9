import { bytesOf } from '../../state/parts.ts';

/** What one object holds, one level deep. */
export interface Contents {
  /** Own data fields; for an array, its items too. */
  readonly fields: ReadonlyMap<string | symbol, unknown>;
  /** A Map's keys and values in turn, a Set's items, or a typed array's bytes. */
  readonly items: ArrayLike<unknown>;
}

export const keysAndSymbols = (object: object) => [
  ...Object.keys(object),
  ...Object.getOwnPropertySymbols(object),
];

/** Reads without running a getter. */
export function contentsOf(object: object): Contents {
  if (ArrayBuffer.isView(object)) return { fields: new Map(), items: bytesOf(object).slice() };
  const fields = new Map<string | symbol, unknown>();
  for (const key of object instanceof RegExp ? ['lastIndex'] : keysAndSymbols(object)) {
    const property = Object.getOwnPropertyDescriptor(object, key);
    if (property && 'value' in property) fields.set(key, property.value);
  }
  return {
    fields,
    items: object instanceof Map ? [...object].flat() : object instanceof Set ? [...object] : [],
  };
}

export function sameItems(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!Object.is(a[index], b[index])) return false;
  return true;
}

export function childrenOf({ fields, items }: Contents): unknown[] {
  return [...fields.values(), ...(Array.isArray(items) ? items : [])];
}

/** The verifier's own state hangs off these. */
export const isOffLimits = (object: object) =>
  object === globalThis || object === Reflect.get(globalThis, 'process');
