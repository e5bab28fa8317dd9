import { IGNORED, type Scope } from './ignore.ts';
import { isBinary, isObject, type Kind, kindOf, type TypedArray, unbox, viewAs } from './kinds.ts';
import { checkSize } from './limits.ts';
import { parseIndex } from './path.ts';
import { type Shape, shapeOf } from './shapes.ts';

/** All that equality sees of one object. The digest, the snapshot and `findUnseen` read states through it. */
export interface Parts {
  readonly kind: Kind;
  /** The items in order (for a Map: key, value, key, ...), then the fields' values by sorted key. */
  values: unknown[];
  /** The scope of each value, where the object has a scope. */
  readonly scopes: (Scope | undefined)[] | undefined;
  /** The fields. Arrays and binary kinds have none. */
  shape: Shape | undefined;
  /** The contents of a binary kind. */
  elements: TypedArray | undefined;
}

const ERROR_KEYS = ['name', 'message', 'cause', 'errors'];

/** How states are read. Digests that are stored are made with neither of these. */
export const reading: {
  /** Gives what to read in place of an object. */
  substitute?: ((object: object) => object) | undefined;
  /** Gives its fields under symbols, by name. Asking is slow, so it is done only for a game that makes any. */
  symbolKeys?: ((object: object) => Map<string, symbol> | undefined) | undefined;
} = { substitute: undefined, symbolKeys: undefined };

export function readParts(given: object, scope: Scope | undefined): Parts {
  const object = reading.substitute ? reading.substitute(given) : given;
  const kind = kindOf(object);
  const parts: Parts = { kind, values: [], scopes: scope && [], shape: undefined, elements: undefined };
  if (kind === 'Object') readFields(parts, object, Object.keys(object), scope);
  else if (kind === 'Array') readList(parts, copyOf(object as unknown[]), scope);
  else if (isBinary(kind)) parts.elements = readElements(object, kind, scope);
  else {
    let keys = Object.keys(object);
    if (kind === 'Map') readEntries(parts, object, scope);
    else if (kind === 'Set') readList(parts, [...Set.prototype.values.call(object)], scope);
    else if (kind === 'Error') keys = [...new Set([...ERROR_KEYS, ...keys])];
    else if (kind === 'RegExp') {
      const { source, flags, lastIndex } = object as RegExp;
      for (const item of [source, flags, Number(lastIndex)]) add(parts, item, undefined);
    } else {
      const value = unbox(object);
      add(parts, value, undefined);
      // A boxed string has a key for each of its characters.
      if (typeof value === 'string') keys = keys.slice(value.length);
    }
    readFields(parts, object, keys, scope);
  }
  return parts;
}

function add(parts: Parts, value: unknown, scope: Scope | undefined | typeof IGNORED): void {
  parts.values.push(scope === IGNORED ? undefined : value);
  parts.scopes?.push(scope === IGNORED ? undefined : scope);
}

function readFields(parts: Parts, object: object, named: string[], scope: Scope | undefined): void {
  const symbols = reading.symbolKeys?.(object);
  const keys = symbols ? [...named, ...symbols.keys()] : named;
  const shape = shapeOf(keys);
  let absent: Set<string> | undefined;
  for (const key of shape.sorted) {
    const below = scope?.step(key);
    const value =
      below === IGNORED ? undefined : (object as Record<PropertyKey, unknown>)[symbols?.get(key) ?? key];
    if (value !== undefined) add(parts, value, below);
    else absent = (absent ?? new Set<string>()).add(key);
  }
  parts.shape = absent ? shapeOf(keys.filter((key) => !absent.has(key))) : shape;
}

/**
 * Where `list[at]` meets several kinds of array, V8 turns them all into the most general kind, and a game whose numbers
 * have been boxed in that way runs several times slower. Unlike `slice`, this calls no constructor of a subclass.
 */
function copyOf(list: unknown[]): unknown[] {
  checkSize(list.length);
  // The recorder also runs in browsers from before 2023.
  return Array.prototype.toSpliced?.call(list, 0, 0) ?? list;
}

function readList(parts: Parts, list: unknown[], scope: Scope | undefined): void {
  if (!scope) parts.values = list;
  else for (let at = 0; at < list.length; at++) add(parts, list[at], scope.step(`${at}`));
}

/** Whether a Map's entry under this key is named by its position, with a `key` and a `value` below it. */
export function isNameless(key: unknown): boolean {
  return isObject(key) || typeof key === 'function';
}

export function entryName(key: unknown, position: number): string {
  return isNameless(key) ? `#${position}` : String(key);
}

function readEntries(parts: Parts, map: object, scope: Scope | undefined): void {
  let position = 0;
  Map.prototype.forEach.call(map, (value, key) => {
    const entry = scope?.step(entryName(key, position++));
    if (entry === IGNORED) return;
    add(parts, key, isNameless(key) ? entry?.step('key') : undefined);
    add(parts, value, isNameless(key) ? entry?.step('value') : entry);
  });
}

export function bytesOf(binary: ArrayBufferView | ArrayBuffer): Uint8Array {
  // A detached buffer has no bytes, and allows no view.
  if (!binary.byteLength) return new Uint8Array();
  return ArrayBuffer.isView(binary)
    ? new Uint8Array(binary.buffer, binary.byteOffset, binary.byteLength)
    : new Uint8Array(binary);
}

function readElements(object: object, kind: Kind, scope: Scope | undefined): TypedArray {
  const isBytes = kind === 'DataView' || kind === 'ArrayBuffer';
  const elements = isBytes ? bytesOf(object as ArrayBuffer) : (object as TypedArray);
  if (!scope || elements.length === 0) return elements;

  const { length, BYTES_PER_ELEMENT: size } = elements;
  const ignored = [...scope.named].filter(
    (key) => (parseIndex(key) ?? length) < length && scope.step(key) === IGNORED,
  );
  const all = scope.step(undefined) === IGNORED;
  if (!all && ignored.length === 0) return elements;
  const copy = all ? new Uint8Array(length * size) : bytesOf(elements).slice();
  for (const key of ignored) copy.fill(0, Number(key) * size, (Number(key) + 1) * size);
  return size === 1 ? copy : viewAs(kind, copy.buffer);
}

export function countItems(parts: Pick<Parts, 'values' | 'shape'>): number {
  return parts.values.length - (parts.shape?.keys.length ?? 0);
}

/** The keys that lead from an object to `parts.values[index]`. */
export function keysTo(parts: Pick<Parts, 'kind' | 'values' | 'shape'>, index: number): string[] {
  const field = parts.shape?.sorted[index - countItems(parts)];
  if (field !== undefined) return [field];
  if (parts.kind !== 'Map') return parts.kind === 'Array' || parts.kind === 'Set' ? [`${index}`] : [];
  const key = parts.values[index & ~1];
  const name = entryName(key, index >> 1);
  return isNameless(key) ? [name, index & 1 ? 'value' : 'key'] : [name];
}
