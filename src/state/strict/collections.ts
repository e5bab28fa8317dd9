// A library's collection keeps its bookkeeping in visible fields. MobX has a debug name with a number that counts up
// in each process, the observers and the last reader. Immutable.js has cached hashes, and nodes that depend on how it
// was built. Both mark each of their classes on the prototype.

import { isObject, kindOf } from '../kinds.ts';
import { sourceOf } from './labels.ts';
import { usageOf } from './usage.ts';

const MOBX_MARKS = [
  'isMobXObservableMap',
  'isMobXObservableSet',
  'isMobXAtom',
  'isMobXComputedValue',
  'isMobXReaction',
];

const immutableMark = (kind: string) => `@@__IMMUTABLE_${kind}__@@`;
const IMMUTABLE_MARKS = ['MAP', 'SET', 'LIST', 'STACK', 'RECORD'].map(immutableMark);

const marks = new WeakMap<object, string | undefined>();

function markOf(object: object): string | undefined {
  const prototype: object | null = Object.getPrototypeOf(object);
  if (prototype === null || prototype === Object.prototype || prototype === Array.prototype) return undefined;
  if (!marks.has(prototype))
    marks.set(
      prototype,
      [...MOBX_MARKS, ...IMMUTABLE_MARKS].find((mark) => mark in prototype),
    );
  return marks.get(prototype);
}

export function hasBookkeeping(object: object): boolean {
  return markOf(object) !== undefined;
}

function contentsOfMobx(object: object, mark: string): object {
  let contents: object = {};
  if (mark === 'isMobXObservableMap') contents = new Map(object as Map<unknown, unknown>);
  else if (mark === 'isMobXObservableSet') contents = new Set(object as Set<unknown>);
  else if ('isMobXObservableValue' in object)
    contents = { value: (object as typeof object & { get(): unknown }).get() };
  if (
    MOBX_MARKS.concat('isMobXObservableValue').some((own) =>
      Object.hasOwn(Object.getPrototypeOf(object), own),
    )
  )
    return contents;
  // A subclass's own fields are the game's.
  const added = Object.entries(object).filter(([key]) => !/_$|^(dehancer|onBU?OL)$/.test(key));
  return Object.assign(contents, Object.fromEntries(added));
}

/** A Map or a Set that promises no order is read in that of its keys' text. */
function contentsOfImmutable(object: object, mark: string): object {
  const items = [...(object as Iterable<[unknown, unknown]>)];
  if (mark === immutableMark('RECORD')) return Object.fromEntries(items);
  const isMap = mark === immutableMark('MAP');
  if (!isMap && mark !== immutableMark('SET')) return items;
  const textOf = (key: unknown) => (isObject(key) && !markOf(key) ? '' : `${typeof key} ${String(key)}`);
  const named = items.map((item) => ({ item, text: textOf(isMap ? item[0] : item) }));
  if (!(immutableMark('ORDERED') in object))
    named.sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text));
  const sorted = named.map(({ item }) => item);
  return isMap ? new Map(sorted) : new Set(sorted);
}

/** What such a collection holds for the game, as plain data. Any other object stands for itself. */
export function withoutBookkeeping(object: object): object {
  const mark = markOf(object);
  if (!mark) return object;
  return MOBX_MARKS.includes(mark) ? contentsOfMobx(object, mark) : contentsOfImmutable(object, mark);
}

/** The fields that an iterator reads, also through its object's methods. Nothing if it may leave an entry out. */
function fieldsListedBy(object: object, iterator: object): Set<string> | undefined {
  const methods = new Set([iterator]);
  const fields = new Set<string>();
  for (const method of methods) {
    if (/\b(if|filter|continue)\b/.test(sourceOf(method))) return undefined;
    for (const field of usageOf(method).members) {
      const member: unknown = Object.hasOwn(object, field) || Reflect.get(object, field);
      if (typeof member === 'function') methods.add(member);
      else fields.add(field);
    }
  }
  return fields;
}

/** Whether these values are only slots and links around the entries: no object in them has a value of its own besides. */
function holdOnly(storage: readonly unknown[], entries: readonly unknown[]): boolean {
  const listed = new Set([...entries, ...entries.flat()]);
  const reached = new Set(storage.filter(isObject));
  for (const object of reached) {
    if (listed.has(object) || ArrayBuffer.isView(object)) continue;
    const values =
      object instanceof Map || object instanceof Set ? [...object].flat() : Object.values(object);
    for (const value of values) {
      if (isObject(value)) reached.add(value);
      else if (value !== null && value !== undefined && !Array.isArray(object) && !listed.has(value))
        return false;
    }
  }
  return true;
}

/**
 * An instance of any other class that has a size and lists all of its entries, as a ring buffer or a linked list does.
 * Its entries stand for the fields that listing them reads. The rest are kept.
 */
export function byEntries(object: object): object | undefined {
  const prototype: object | null = Object.getPrototypeOf(object);
  if (!prototype || !(Symbol.iterator in prototype) || kindOf(object) !== 'Object' || markOf(object))
    return undefined;
  try {
    const collection = object as Iterable<unknown> & { size?: unknown; length?: unknown };
    const measure = collection.size ?? collection.length;
    const size: unknown = typeof measure === 'function' ? measure.call(object) : measure;
    const listed = Number.isSafeInteger(size) && fieldsListedBy(object, collection[Symbol.iterator]);
    if (!listed) return undefined;
    const entries: unknown[] = [];
    for (const entry of collection) if (entries.push(entry) > (size as number)) return undefined;
    if (
      !holdOnly(
        [...listed].map((key) => Reflect.get(object, key)),
        entries,
      )
    )
      return undefined;
    const kept = Object.entries(object).filter(([key]) => !listed.has(key));
    return { ...Object.fromEntries(kept), '(entries)': entries };
  } catch {
    return undefined;
  }
}
