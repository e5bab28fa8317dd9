import { isBinary, isObjectOrFunction, kindOf } from '../state/kinds.ts';
import { bytesOf, reading } from '../state/parts.ts';
import { isOffLimits, sameItems } from './probes/contents.ts';

type Key = string | symbol;
type Fields = Record<Key, unknown>;
type Restore = () => void;
type Visit = (value: unknown) => void;

/** Listing the keys of a longer array takes many times as long as copying it, so its named fields are left out. */
const MAX_ITEMS_WITH_FIELDS = 32;

/** Taken before the clocks are patched. */
const { getTime, setTime } = Date.prototype;

const asData = (value: unknown) => ({ value, writable: true, enumerable: true, configurable: true });

/** An array lists its indices first. */
function namedKeys(array: unknown[]): string[] {
  const keys = Object.keys(array);
  let named = keys.length;
  while (named > 0 && !/^\d+$/.test(keys[named - 1] as string)) named--;
  return keys.slice(named);
}

function captureFields<Owner extends object>(
  object: Owner,
  keysOf: (object: Owner) => Key[],
  visit: Visit,
): Restore {
  const keys = keysOf(object);
  const values: unknown[] = [];
  let accessors: Map<number, PropertyDescriptor> | undefined;
  for (const key of keys) {
    const property = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    if (property.get ?? property.set) {
      accessors ??= new Map();
      accessors.set(values.length, property);
    }
    values.push(property.value);
    visit(property.value);
  }
  return () => {
    const now = keysOf(object);
    let kept = 0;
    while (kept < now.length && now[kept] === keys[kept]) kept++;
    // A key goes back to its place only if all that come after it are added again.
    for (let at = now.length - 1; at >= kept; at--) Reflect.deleteProperty(object, now[at] as Key);
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at] as Key;
      const accessor = accessors?.get(at);
      if (accessor) {
        if (Object.getOwnPropertyDescriptor(object, key)?.get !== accessor.get || at >= kept)
          Reflect.defineProperty(object, key, accessor);
      } else if (at >= kept) Reflect.defineProperty(object, key, asData(values[at]));
      else if (!Object.is((object as Fields)[key], values[at])) Reflect.set(object, key, values[at]);
    }
  };
}

function captureItems(array: unknown[], visit: Visit): Restore {
  const { length } = array;
  const items = new Array<unknown>(length);
  for (let at = 0; at < length; at++) {
    const item = array[at];
    if (item !== undefined || at in array) items[at] = item;
    visit(item);
  }
  return () => {
    if (array.length !== length) Reflect.set(array, 'length', length);
    for (let at = 0; at < length; at++) {
      const item = items[at];
      if (item !== undefined) {
        if (!Object.is(array[at], item)) Reflect.set(array, at, item);
      } else if (at in items) Reflect.set(array, at, item);
      else Reflect.deleteProperty(array, at);
    }
  };
}

/** Through the built-in methods, since a subclass may have its own. */
function captureEntries(collection: object, kind: 'Map' | 'Set', visit: Visit): Restore {
  const { forEach, clear } = (kind === 'Map' ? Map : Set).prototype as Map<unknown, unknown>;
  const add = kind === 'Map' ? Map.prototype.set : Set.prototype.add;
  const list = () => {
    const entries: unknown[] = [];
    forEach.call(collection, (value, key) => entries.push(key, value));
    return entries;
  };
  const entries = list();
  for (const entry of entries) visit(entry);
  return () => {
    if (sameItems(list(), entries)) return;
    clear.call(collection);
    for (let at = 0; at < entries.length; at += 2)
      Reflect.apply(add, collection, [entries[at], entries[at + 1]]);
  };
}

function captureBytes(binary: ArrayBufferView | ArrayBuffer): Restore {
  const bytes = bytesOf(binary).slice();
  return () => {
    // WebAssembly memory that has grown leaves its old buffer empty.
    const { byteLength } = ArrayBuffer.isView(binary) ? binary.buffer : binary;
    if (byteLength > 0 && binary.byteLength >= bytes.length) bytesOf(binary).set(bytes);
  };
}

function captureTime(date: object): Restore {
  const time = getTime.call(date);
  return () => {
    if (!Object.is(getTime.call(date), time)) setTime.call(date, time);
  };
}

function capture(object: object, visit: Visit, restores: Restore[], keysOf: (object: object) => Key[]): void {
  const kind = typeof object === 'function' ? 'Object' : kindOf(object);
  if (kind === 'Array') {
    const array = object as unknown[];
    restores.push(captureItems(array, visit));
    if (array.length <= MAX_ITEMS_WITH_FIELDS) restores.push(captureFields(array, namedKeys, visit));
  } else if (isBinary(kind)) restores.push(captureBytes(object as ArrayBuffer));
  else {
    if (kind === 'Map' || kind === 'Set') restores.push(captureEntries(object, kind, visit));
    else if (kind === 'Date') restores.push(captureTime(object));
    restores.push(captureFields(object, kind === 'RegExp' ? () => ['lastIndex'] : keysOf, visit));
  }
}

function comparedKeys(object: object): Key[] {
  const symbols = reading.symbolKeys?.(object);
  return symbols ? [...Object.keys(object), ...symbols.values()] : Object.keys(object);
}

/**
 * Copies all that can be reached from `root`, and gives a function that puts it back into the same objects, any
 * number of times. It reaches what equality does: no private or non-enumerable field, no closure, no WeakMap.
 * `keysOf` can add keys to those. The function's `size` is roughly the number of values.
 */
export function checkpoint(root: unknown, keysOf: (object: object) => Key[] = comparedKeys) {
  const seen = new Set<object>();
  const restores: Restore[] = [];
  let size = 0;
  const visit: Visit = (value) => {
    size += ArrayBuffer.isView(value) ? 1 + value.byteLength / 256 : 1;
    if (isObjectOrFunction(value)) seen.add(value);
  };
  visit(root);
  for (const object of seen) {
    try {
      if (!isOffLimits(object)) capture(object, visit, restores, keysOf);
    } catch {
      // A revoked Proxy or a detached buffer has nothing to put back.
    }
  }
  const restoreAll = () => {
    for (const restore of restores) restore();
  };
  return Object.assign(restoreAll, { size });
}
