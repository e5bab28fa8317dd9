// A library's collection keeps its bookkeeping in visible fields. MobX has a debug name with a number that counts up
// in each process, the observers and the last reader. Immutable.js has cached hashes, and nodes that depend on how it
// was built. Both mark each of their classes on the prototype.

import { isObject, kindOf } from '../kinds.ts';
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

/** The fields that a method reads of its object, also through that object's other methods. */
function fieldsReadBy(object: object, method: object): Set<string> {
  const fields = new Set(usageOf(method).members);
  for (const field of fields) {
    const member: unknown = Object.hasOwn(object, field) || Reflect.get(object, field);
    if (typeof member === 'function') for (const inner of usageOf(member).members) fields.add(inner);
  }
  return fields;
}

/**
 * An instance of any other class that has a size and lists its entries, as a ring buffer or a tree does. Its entries
 * stand for the fields that listing them reads, and for those that are private by their name. The rest are kept.
 */
export function byEntries(object: object): object | undefined {
  const prototype: object | null = Object.getPrototypeOf(object);
  if (!prototype || !(Symbol.iterator in prototype) || kindOf(object) !== 'Object' || markOf(object))
    return undefined;
  try {
    const collection = object as Iterable<unknown> & { size?: unknown; length?: unknown };
    const measure = collection.size ?? collection.length;
    const size: unknown = typeof measure === 'function' ? measure.call(object) : measure;
    if (!Number.isSafeInteger(size)) return undefined;
    const entries: unknown[] = [];
    for (const entry of collection) if (entries.push(entry) > (size as number)) return undefined;
    const listed = fieldsReadBy(object, collection[Symbol.iterator]);
    const isPrivate = (key: string) => key.startsWith('_') && !(key.replace(/^_+/, '') in object);
    const kept = Object.entries(object).filter(([key]) => !listed.has(key) && !isPrivate(key));
    return { ...Object.fromEntries(kept), '(entries)': entries };
  } catch {
    return undefined;
  }
}
