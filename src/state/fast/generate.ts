// The source text of specialised encoders. It is made from numbers alone: the keys of a user's state reach
// the code as arguments, and never become part of it.

import { ARRAY, type CellWriter, CONSTANT, FULL_CELLS, OBJECT } from '../cell-writer.ts';
import type { Scope } from '../ignore.ts';
import { KIND_NUMBERS } from '../kinds.ts';
import { MAX_CELLS } from '../limits.ts';
import { isNameless, reading } from '../parts.ts';
import { type Shape, shapeOf } from '../shapes.ts';
import { type ClassInfo, classOf } from '../strict/classes.ts';
import { isWorthHearing } from '../strict/type-digest.ts';

/** Writes an object at `at` and returns the next position, or returns `MISS` before writing anything. */
export type Encoder = (object: object, at: number, depthLeft: number) => number;

export const MISS = -1;

/** In place of a position: the depth has run out, so all values from here on are to be deferred. */
export const DEFERRED = -2;

/** Remembers the encoder for the objects in one position, such as one field of one shape. */
export interface InlineCache {
  /** The encoder that fitted last. Each cache has a call site of its own, which the engine can inline. */
  encoder: Encoder;
}

/** What generated code calls for all that it does not handle itself. */
export interface EncoderRuntime<Cache extends InlineCache> {
  readonly writer: CellWriter;
  /** Objects must go through `write`, which knows the ones that were met before. */
  readonly tracking: boolean;
  write(cache: Cache, object: object, at: number, depthLeft: number): number;
  defer(cache: Cache, value: unknown, depthLeft: number): void;
}

const FLUSH = `if (at >= ${FULL_CELLS}) at = writer.flush(at);`;
const cell = (low: number | string, high: number | string) =>
  `words[2 * at] = ${low}; words[2 * at + 1] = ${high}; at++;`;

function writeValue(value: string, cache: string): string {
  return `
    if (at < 0) runtime.defer(${cache}, ${value}, depthLeft);
    else if (typeof ${value} === 'number' && ${value} === ${value}) floats[at++] = ${value};
    else if (typeof ${value} === 'object' && ${value} !== null) {
      const next = runtime.tracking || depthLeft === 0 ? ${MISS} : ${cache}.encoder(${value}, at, depthLeft - 1);
      at = next === ${MISS} ? runtime.write(${cache}, ${value}, at, depthLeft) : next;
    } else if (typeof ${value} === 'boolean') { ${cell(`${value} ? 3 : 2`, CONSTANT)} }
    else if (${value} === null) { ${cell(1, CONSTANT)} }
    else at = writer.primitive(${value}, at);`;
}

const BUILT_INS = {
  getPrototypeOf: Object.getPrototypeOf,
  hasOwn: Object.prototype.hasOwnProperty,
  isArray: Array.isArray,
  isView: ArrayBuffer.isView,
  itemAt: Array.prototype.at,
  reading,
};

let serial = 0;

function compile<Cache extends InlineCache>(
  runtime: EncoderRuntime<Cache>,
  given: object,
  body: string,
): Encoder {
  const constants = { ...BUILT_INS, ...given };
  // The serial number keeps the engine from sharing one function's type feedback among equal sources.
  const source = `'use strict'; // ${serial++}
    const { ${Object.keys(constants).join()} } = constants;
    const { writer } = runtime, { floats, words } = writer;
    return function encode(object, at, depthLeft) { ${body} return at; };`;
  return new Function('runtime', 'constants', source)(runtime, constants);
}

/** Whether code may be made from text here: a content security policy or a flag can forbid it. */
export function canGenerate(): boolean {
  try {
    return new Function('return true')();
  } catch {
    return false;
  }
}

export function generateArrayEncoder<Cache extends InlineCache>(
  runtime: EncoderRuntime<Cache>,
  cache: Cache,
): Encoder {
  const loop = `for (let index = 0; index < length; index++) {
    const item = object[index];
    ${writeValue('item', 'cache')} ${FLUSH}
  }`;
  // Long arrays of numbers have a loop of their own, which keeps them from being boxed: see `copyOf` in parts.ts.
  return compile(
    runtime,
    { cache, prototype: Array.prototype },
    `if (!isArray(object)) return ${MISS};
    const { length } = object;
    if (length > ${MAX_CELLS} || getPrototypeOf(object) !== prototype) return ${MISS};
    ${cell('length', ARRAY)} ${FLUSH}
    if (length >= 64 && typeof itemAt.call(object, 0) === 'number') ${loop} else ${loop}`,
  );
}

const COLLECTIONS: Record<'Map' | 'Set', new () => object> = { Map, Set };

/** For a Set, or a Map if it is given a cache for keys, that has no fields and is of no subclass. */
export function generateCollectionEncoder<Cache extends InlineCache>(
  runtime: EncoderRuntime<Cache>,
  scope: Scope | undefined,
  caches: { readonly values: Cache; readonly keys?: Cache },
): Encoder {
  const kind = caches.keys ? 'Map' : 'Set';
  const type = COLLECTIONS[kind];
  const { prototype } = type;
  const sizeOf = Object.getOwnPropertyDescriptor(prototype, 'size')?.get;
  const lists = caches.keys ? ['keys', 'values'] : ['values'];
  const each = (code: (list: string) => string) => lists.map(code).join('\n');
  // A counted loop over `next` allocates nothing, where for-of sometimes does. A Proxy makes `sizeOf` throw.
  return compile(
    runtime,
    {
      ...caches,
      type,
      prototype,
      sizeOf,
      isNameless,
      scope,
      info: classOf(new type()),
      noFields: shapeOf([]),
    },
    `if (!(object instanceof type) || object[Symbol.toStringTag] !== '${kind}') return ${MISS};
    if (getPrototypeOf(object) !== prototype || reading.symbolKeys?.(object)) return ${MISS};
    for (const key in object) return ${MISS};
    let size;
    try { size = sizeOf.call(object); } catch { return ${MISS}; }
    ${scope && caches.keys ? `for (const key of prototype.keys.call(object)) if (isNameless(key)) return ${MISS};` : ''}
    writer.listener?.object(object, undefined, scope, writer.position(at), info);
    at = writer.fields(noFields, writer.cell(${lists.length} * size, ${OBJECT + KIND_NUMBERS[kind]}, at));
    ${each((list) => `const ${list}Left = prototype.${list}.call(object);`)}
    for (; size > 0; size--) {
      ${each((list) => `{ const item = ${list}Left.next().value; ${writeValue('item', list)} }`)} ${FLUSH}
    }`,
  );
}

export interface ObjectPlan<Cache> {
  readonly prototype: object | null;
  readonly info: ClassInfo | undefined;
  readonly scope: Scope | undefined;
  /** Every own enumerable key, in the object's order. */
  readonly keys: readonly string[];
  /** Of the keys that are not ignored. There must be room for them in the writer's slack. */
  readonly shape: Shape;
  /** One for each of the shape's sorted keys. */
  readonly caches: readonly Cache[];
}

export function generateObjectEncoder<Cache extends InlineCache>(
  runtime: EncoderRuntime<Cache>,
  { prototype, info, scope, keys, shape, caches }: ObjectPlan<Cache>,
): Encoder {
  const { sorted, digest } = shape;
  const values = sorted.map((_, at) => `value${at}`);
  const constants = {
    ...{ prototype, info, scope, keys, sorted, subsets: new Subsets(sorted) },
    ...Object.fromEntries(
      sorted.flatMap((key, at) => [
        [`key${at}`, key],
        [`cache${at}`, caches[at]],
      ]),
    ),
  };
  // for-in allocates nothing, unless it has to list inherited keys too. The prototype is checked last,
  // because that is free once reading a field has told the engine the object's class.
  const loop = inheritsKeys(prototype)
    ? 'for (const key of Object.keys(object)) if ('
    : 'for (const key in object) if (!hasOwn.call(object, key) || ';
  return compile(
    runtime,
    constants,
    `let count = 0;
    if (isArray(object) || isView(object) || reading.symbolKeys?.(object)) return ${MISS};
    ${loop}key !== keys[count++]) return ${MISS};
    if (count !== ${keys.length}) return ${MISS};
    ${values.map((value, at) => `const ${value} = object[key${at}];`).join('\n')}
    if (getPrototypeOf(object) !== prototype) return ${MISS};
    ${isWorthHearing(info, sorted) ? 'writer.listener?.object(object, sorted, scope, writer.position(at), info);' : ''}
    if (${values.map((value) => `${value} === undefined`).join(' || ') || false}) {
      let subset = subsets.all();
      ${values.map((value, at) => `if (${value} === undefined) subset = subset.less[${at}] ?? subsets.drop(subset, ${at});`).join('\n')}
      at = writer.fields(subset.shape, at);
    } else {
      ${cell(sorted.length, OBJECT)} ${cell((digest[0] as number) | 0, (digest[1] as number) | 0)} ${FLUSH}
    }
    ${values.map((value, at) => `if (${value} !== undefined) { ${writeValue(value, `cache${at}`)} }`).join('')} ${FLUSH}`,
  );
}

interface Subset {
  readonly shape: Shape;
  /** The same without one more key, by that key's index among all. */
  readonly less: (Subset | undefined)[];
}

const MAX_SUBSETS = 256;

/** The shapes that are left of some keys when the fields that are `undefined` have been taken out. */
class Subsets {
  readonly #keys: readonly string[];
  readonly #all: Subset;
  #count = 0;

  constructor(keys: readonly string[]) {
    this.#keys = keys;
    this.#all = { shape: shapeOf(keys), less: [] };
  }

  all(): Subset {
    if (this.#count > MAX_SUBSETS) this.#count = this.#all.less.length = 0;
    return this.#all;
  }

  drop({ shape, less }: Subset, index: number): Subset {
    this.#count++;
    less[index] = { shape: shapeOf(shape.keys.filter((key) => key !== this.#keys[index])), less: [] };
    return less[index];
  }
}

function inheritsKeys(prototype: object | null): boolean {
  for (const _ in prototype) return true;
  return false;
}
