import { tagOf } from './arguments.ts';

/** A field's name, or a position in a Set, a Map or one entry of a Map. */
export type DataKey = string | number;

/** Where a value is. The outermost place has no owner. */
export interface DataPlace {
  /** What a message calls the outermost value. */
  readonly subject: string;
  readonly owner?: DataPlace;
  readonly key: DataKey;
}

interface Bytes {
  readonly start: number;
  readonly end: number;
  readonly place: DataPlace;
}

const below = (owner: DataPlace, key: DataKey): DataPlace => ({ subject: owner.subject, owner, key });

const pathOf = ({ owner, key }: DataPlace): DataKey[] => (owner ? [...pathOf(owner), key] : [key]);

const isBelow = ({ owner }: DataPlace, other: DataPlace): boolean =>
  owner !== undefined && (owner === other || isBelow(owner, other));

export function refuseCopy(what: string, place: DataPlace, advice: string): never {
  const at = place.owner ? ` at ${pathOf(place).slice(1).join('.')}` : '';
  throw new TypeError(`${place.subject} has ${what}${at}, which cannot be copied. ${advice}`);
}

/** The length of the chain tells a subclass, also among the objects of another realm, as under Jest. */
function countPrototypes(value: object): number {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null ? 0 : 1 + countPrototypes(prototype);
}

/** Nothing for an instance of any other class, which may hold more than its fields. */
function createEmpty(value: object): object | undefined {
  const prototypes = countPrototypes(value);
  if (prototypes < 2) return Object.create(Object.getPrototypeOf(value));
  if (prototypes > 2) return undefined;
  if (Array.isArray(value)) return new Array(value.length);
  if (tagOf(value) === 'Map') return new Map();
  return tagOf(value) === 'Set' ? new Set() : undefined;
}

/**
 * Deep copies of primitives, plain objects, arrays, Maps, Sets, typed arrays and ArrayBuffers. An object that it meets
 * twice, in one value or in several, has one copy. Anything else would not come back as it was, and is a TypeError.
 */
export class Copier {
  /** Pairs of paths that lead to one object. Each path starts with the `key` that `copy` was given. */
  readonly shared: [first: DataKey[], again: DataKey[]][] = [];
  private readonly met = new Map<object, { copy: object; place: DataPlace }>();
  private readonly bytesMet = new Map<ArrayBufferLike, Bytes[]>();

  /** A message starts with `subject`. */
  copy<Data>(data: Data, subject: string, key = 0): Data {
    return this.copyValue(data, { subject, key }) as Data;
  }

  /** Each typed array has a copy of its own, so a write to one would no longer show in another over the same bytes. */
  refuseSharedBytes(): void {
    for (const all of this.bytesMet.values()) {
      let reached = 0;
      for (const { start, end, place } of all.sort((a, b) => a.start - b.start)) {
        if (start < reached) refuseCopy('a second view of some bytes', place, 'Keep only one of the two.');
        reached = end;
      }
    }
  }

  /** Gives what takes the place of a value that cannot be copied. `kept` is the nearest that there is. */
  protected standIn(_kept: unknown, what: string, place: DataPlace): unknown {
    return refuseCopy(what, place, 'Use plain objects, arrays, Maps, Sets and typed arrays.');
  }

  protected copyValue(value: unknown, place: DataPlace): unknown {
    if (typeof value === 'function') return this.standIn(value, 'a function', place);
    if (typeof value !== 'object' || value === null) return value;
    const met = this.met.get(value);
    if (met) {
      if (isBelow(place, met.place)) return this.standIn(met.copy, 'a cycle', place);
      this.shared.push([pathOf(met.place), pathOf(place)]);
      return met.copy;
    }
    const empty = createEmpty(value);
    const copy = empty ?? this.copyBinary(value, place);
    if (!copy) return this.standIn(value, `an instance of ${value.constructor?.name || 'a class'}`, place);
    this.met.set(value, { copy, place });
    if (empty) this.fill(empty, value, place);
    return copy;
  }

  private fill(copy: object, value: object, place: DataPlace): void {
    let at = 0;
    if (copy instanceof Set) {
      for (const item of value as Set<unknown>) copy.add(this.copyValue(item, below(place, at++)));
    } else if (copy instanceof Map) {
      for (const [key, item] of value as Map<unknown, unknown>) {
        const entry = below(place, at++);
        copy.set(this.copyValue(key, below(entry, 0)), this.copyValue(item, below(entry, 1)));
      }
    }
    for (const key of Reflect.ownKeys(value)) {
      // An array has its length already.
      if (Object.hasOwn(copy, key)) continue;
      const field = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      const inner = below(place, String(key));
      if (!('value' in field)) {
        Object.defineProperty(copy, key, this.standIn(field, 'a getter or setter', inner) as typeof field);
        continue;
      }
      const copied = this.copyValue(field.value, inner);
      // Assigning is much quicker, but would take a field named `__proto__` for the prototype.
      if (field.enumerable && !(key in copy)) (copy as Record<PropertyKey, unknown>)[key] = copied;
      else Object.defineProperty(copy, key, { ...field, value: copied, writable: true, configurable: true });
    }
  }

  private copyBinary(value: object, place: DataPlace): object | undefined {
    if (tagOf(value) === 'ArrayBuffer') return this.copyBytes(new DataView(value as ArrayBuffer), place);
    if (!ArrayBuffer.isView(value)) return undefined;
    const View = Reflect.get(globalThis, tagOf(value)) as new (buffer: ArrayBufferLike) => object;
    // A Buffer stays a Buffer. Its own `slice` would share its memory.
    return Object.setPrototypeOf(new View(this.copyBytes(value, place)), Object.getPrototypeOf(value));
  }

  private copyBytes({ buffer, byteOffset: start, byteLength }: ArrayBufferView, place: DataPlace) {
    const end = start + byteLength;
    const all = this.bytesMet.get(buffer) ?? [];
    if (byteLength > 0) all.push({ start, end, place });
    this.bytesMet.set(buffer, all);
    return buffer.slice(start, end);
  }
}
