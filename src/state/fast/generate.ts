// The source text of specialised encoders. It is made from numbers alone: the keys of a user's state reach
// the code as arguments, and never become part of it.

import { ARRAY, type CellWriter, CONSTANT, FULL_CELLS, OBJECT } from '../cell-writer.ts';
import type { Scope } from '../ignore.ts';
import { reading } from '../parts.ts';
import { type Shape, shapeOf } from '../shapes.ts';
import type { ClassInfo } from '../strict/classes.ts';
import { isWorthHearing } from '../strict/type-digest.ts';

/** Writes an object at `at` and returns the next position, or returns `MISS` before writing anything. */
export type Encoder = (object: object, at: number, depthLeft: number) => number;

export const MISS = -1;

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
}

const FLUSH = `if (at >= ${FULL_CELLS}) at = writer.flush(at);`;
const cell = (low: number | string, high: number | string) =>
  `words[2 * at] = ${low}; words[2 * at + 1] = ${high}; at++;`;

function writeValue(value: string, cache: string, ifUndefined: string): string {
  return `
    if (typeof ${value} === 'number' && ${value} === ${value}) floats[at++] = ${value};
    else if (typeof ${value} === 'object' && ${value} !== null) {
      const next = runtime.tracking || depthLeft === 0 ? ${MISS} : ${cache}.encoder(${value}, at, depthLeft - 1);
      at = next < 0 ? runtime.write(${cache}, ${value}, at, depthLeft) : next;
    } else if (typeof ${value} === 'boolean') { ${cell(`${value} ? 3 : 2`, CONSTANT)} }
    else if (${value} === undefined) { ${ifUndefined} }
    else at = writer.primitive(${value}, at);`;
}

let serial = 0;

function compile<Cache extends InlineCache>(
  runtime: EncoderRuntime<Cache>,
  constants: object,
  body: string,
): Encoder {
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
  isArray: (object: object) => boolean,
): Encoder {
  return compile(
    runtime,
    { cache, isArray, getPrototypeOf: Object.getPrototypeOf, prototype: Array.prototype },
    `if (!isArray(object)) return ${MISS};
    const { length } = object;
    if (getPrototypeOf(object) !== prototype) return ${MISS};
    ${cell('length', ARRAY)} ${FLUSH}
    for (let index = 0; index < length; index++) {
      const item = object[index];
      ${writeValue('item', 'cache', cell(0, CONSTANT))} ${FLUSH}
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
    ...{
      prototype,
      info,
      scope,
      keys,
      sorted,
      definedShape: rememberSubsets(sorted),
      getPrototypeOf: Object.getPrototypeOf,
      isArray: Array.isArray,
      isView: ArrayBuffer.isView,
      reading,
      hasOwn: Object.prototype.hasOwnProperty,
    },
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
      at = writer.fields(definedShape([${values.map((value) => `${value} !== undefined`).join()}]), at);
    } else {
      ${cell(sorted.length, OBJECT)} ${cell((digest[0] as number) | 0, (digest[1] as number) | 0)} ${FLUSH}
    }
    ${values.map((value, at) => writeValue(value, `cache${at}`, '')).join('')} ${FLUSH}`,
  );
}

/** The shape of the keys that are `defined`. A field that is undefined tends to be so in many objects. */
function rememberSubsets(keys: readonly string[]): (defined: readonly boolean[]) => Shape {
  const recent: { defined: readonly boolean[]; shape: Shape }[] = [];
  return (defined) => {
    for (const known of recent) if (known.defined.every((is, at) => is === defined[at])) return known.shape;
    const shape = shapeOf(keys.filter((_, at) => defined[at]));
    recent.length = Math.min(recent.unshift({ defined, shape }), 4);
    return shape;
  };
}

function inheritsKeys(prototype: object | null): boolean {
  for (const _ in prototype) return true;
  return false;
}
