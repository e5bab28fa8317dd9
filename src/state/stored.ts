import { fromBase64 } from './base64.ts';
import { isBinary, type Kind, viewAs } from './kinds.ts';
import { entryName } from './parts.ts';

/**
 * One value. What JSON holds exactly stands for itself; the rest is text whose first character says what it
 * is: `s` a string, `n` a number, `b` a BigInt, `y` a symbol, `u` undefined, `f` a function, `@` an object.
 */
export type Slot = number | boolean | null | string;

/** An object's kind, its index in `shapes` or -1, and its values as `Parts` orders them or its Base64. */
export type StoredObject = readonly [kind: Kind, shape: number, ...slots: Slot[]];

/** A copy of all that equality sees of a state, as flat JSON data. Recordings store it as it is. */
export interface Snapshot {
  readonly format: 1;
  /** The state has cycles, so which fields share an object counts. */
  readonly cyclic: boolean;
  readonly root: Slot;
  /** Lists of keys, each in its objects' own order. */
  readonly shapes: readonly (readonly string[])[];
  readonly objects: readonly StoredObject[];
}

/** One object of a snapshot, unpacked. */
export interface Unpacked {
  readonly kind: Kind;
  /** For a Map: key, value, key, ... */
  readonly items: readonly Slot[];
  /** In the object's own order. */
  readonly fields: ReadonlyMap<string, Slot>;
  /** Empty unless the kind is binary. */
  readonly base64: string;
}

export function primitiveSlot(value: unknown): Slot {
  switch (typeof value) {
    case 'number':
      return Object.is(value, -0) ? 'n-0' : Number.isFinite(value) ? value : `n${value}`;
    case 'string':
      return `s${value}`;
    case 'bigint':
      return `b${value}`;
    case 'symbol':
      return `y${value.description ?? ''}`;
    case 'undefined':
      return 'u';
    case 'function':
      return 'f';
    default:
      return value as boolean | null;
  }
}

/** The index in `objects` that a slot refers to. */
export function objectIndex(slot: Slot): number | undefined {
  return typeof slot === 'string' && slot[0] === '@' ? Number(slot.slice(1)) : undefined;
}

export function unpack(snapshot: Snapshot, slot: Slot): Unpacked | undefined {
  const index = objectIndex(slot);
  if (index === undefined) return undefined;
  const stored = snapshot.objects[index] as StoredObject;
  const [kind, shape] = stored;
  if (isBinary(kind)) return { kind, items: [], fields: new Map(), base64: stored[2] as string };
  const keys = snapshot.shapes[shape] ?? [];
  const fieldsAt = stored.length - keys.length;
  const fields = new Map<string, Slot>(keys.map((key) => [key, null]));
  for (const [at, key] of [...keys].sort().entries()) fields.set(key, stored[fieldsAt + at] as Slot);
  return { kind, items: stored.slice(2, fieldsAt), fields, base64: '' };
}

/** The objects from which no cycle can be reached. */
export function withoutCycles({ objects }: Snapshot): Set<Slot> {
  const owners = objects.map((): number[] => []);
  const unsettled = objects.map((stored, owner) => {
    let held = 0;
    for (let at = 2; at < stored.length; at++) {
      const index = objectIndex(stored[at] as Slot);
      if (index === undefined) continue;
      owners[index]?.push(owner);
      held++;
    }
    return held;
  });
  const settled = [...objects.keys()].filter((index) => unsettled[index] === 0);
  for (const index of settled)
    for (const owner of owners[index] ?? []) {
      unsettled[owner] = (unsettled[owner] as number) - 1;
      if (unsettled[owner] === 0) settled.push(owner);
    }
  return new Set(settled.map((index) => `@${index}`));
}

export function slotNumber(slot: Slot): number | undefined {
  if (typeof slot === 'number') return slot;
  return typeof slot === 'string' && slot[0] === 'n' ? Number(slot.slice(1)) : undefined;
}

/** Whether a Map's entry under this key is named by its position. */
export function isNamelessSlot(key: Slot): boolean {
  return key === 'f' || objectIndex(key) !== undefined;
}

/** The name that `entryName` gave the live key. */
export function slotEntryName(key: Slot, position: number): string {
  if (isNamelessSlot(key)) return entryName({}, position);
  if (typeof key !== 'string') return String(key);
  if (key === 'u') return 'undefined';
  return key[0] === 'y' ? `Symbol(${key.slice(1)})` : key.slice(1);
}

/** The elements of a binary kind. Those of an ArrayBuffer or a DataView are its bytes. */
export function elementsOf({ kind, base64 }: Pick<Unpacked, 'kind' | 'base64'>): ArrayLike<number | bigint> {
  const bytes = fromBase64(base64);
  if (kind === 'ArrayBuffer' || kind === 'DataView') return bytes;
  // The engine that reads a snapshot may be older than the one that took it.
  if (kind === 'Float16Array') return Float32Array.from(new Uint16Array(bytes.buffer), halfToNumber);
  return viewAs(kind, bytes.buffer);
}

function halfToNumber(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return (sign * (exponent ? (1024 + fraction) * (1 << (exponent - 1)) : fraction)) / (1 << 24);
}

export function elementBytes(kind: Kind): number {
  return Number(/\d+/.exec(kind)?.[0] ?? 8) / 8;
}
