import { type CellWriter, REFERENCE, SLACK_CELLS } from '../cell-writer.ts';
import type { Accelerator } from '../digester.ts';
import { type GraphPass, TOO_DEEP } from '../encode.ts';
import { IGNORED, type Scope } from '../ignore.ts';
import { inheritsBuiltIn, isObject, kindOf } from '../kinds.ts';
import { checkSize, MAX_CELLS } from '../limits.ts';
import { readParts } from '../parts.ts';
import { type Shape, shapeOf } from '../shapes.ts';
import { classOf } from '../strict/classes.ts';
import { hasBookkeeping } from '../strict/collections.ts';
import {
  canGenerate,
  type Encoder,
  type EncoderRuntime,
  generateArrayEncoder,
  generateObjectEncoder,
  MISS,
} from './generate.ts';

/** Deeper states go to the generic encoder, which does not recurse. */
const MAX_DEPTH = 256;
const MAX_FIELDS = SLACK_CELLS - 8;
/** Past this many encoders, all are dropped, so that memory stays flat however many shapes come and go. */
const MAX_ENCODERS = 1024;
const MAX_VARIANTS = 16;
const MAX_OTHERS = 4;

interface ScopedCache {
  encoder: Encoder;
  readonly scope: Scope | undefined;
  readonly arrays: Variant;
  /** Other encoders that have fitted here, for lists that mix several shapes. */
  readonly others: Encoder[];
}

/** Objects that one encoder would fit. It is made once they have proved common. */
interface Variant {
  encoder: Encoder | undefined;
  timesSeen: number;
}

interface ObjectVariant extends Variant {
  readonly prototype: object | null;
  readonly scope: Scope | undefined;
}

const missAlways: Encoder = () => MISS;
const GIVE_UP = Symbol();

/** An accelerator that makes an encoder for each shape that it has met `hotAfter` times. */
export function specialise(writer: CellWriter, hotAfter = 100): Accelerator {
  const threshold = canGenerate() ? hotAfter : Infinity;
  return {
    writer,
    createEncoder() {
      let specialiser = new Specialiser(writer, threshold);
      return (value, scope, at, maxDepth, pass) => {
        if (specialiser.encoders > MAX_ENCODERS) specialiser = new Specialiser(writer, threshold);
        return specialiser.encode(value, scope, at, maxDepth, pass);
      };
    },
  };
}

class Specialiser implements EncoderRuntime<ScopedCache> {
  readonly writer: CellWriter;
  tracking = false;
  encoders = 0;
  readonly #hotAfter: number;
  readonly #variants = new WeakMap<Shape, ObjectVariant[]>();
  /** For objects that no generated code leads to. */
  readonly #shared = new Map<Scope | undefined, ScopedCache>();
  #root = createCache(undefined);
  #pass: GraphPass | undefined;

  constructor(writer: CellWriter, hotAfter: number) {
    this.writer = writer;
    this.#hotAfter = hotAfter;
  }

  encode(value: unknown, scope: Scope | undefined, at: number, maxDepth: number, pass?: GraphPass): number {
    if (!isObject(value)) return this.writer.primitive(value, at);
    if (this.#root.scope !== scope) this.#root = createCache(scope);
    this.#pass = pass;
    this.tracking = pass !== undefined;
    const depthLeft = Math.min(maxDepth, MAX_DEPTH);
    try {
      const next = pass ? MISS : this.#root.encoder(value, at, depthLeft - 1);
      return next < 0 ? this.write(this.#root, value, at, depthLeft) : next;
    } catch (error) {
      // The stack may have been nearly full already. A getter's own RangeError comes again in the next try.
      if (error === GIVE_UP || error instanceof RangeError) return TOO_DEEP;
      throw error;
    }
  }

  write(entry: ScopedCache, object: object, at: number, depthLeft: number): number {
    let cache = entry;
    const pass = this.#pass;
    if (pass) {
      const number = pass.seen.get(object);
      if (number !== undefined) return this.writer.cell(number, REFERENCE, at);
      checkSize(0, pass.seen.set(object, pass.seen.size).size);
      const scope = pass.graph.size > 0 ? pass.graph.get(object) : undefined;
      if (scope && scope !== entry.scope) cache = this.#sharedCache(scope);
    }
    if (depthLeft === 0) throw GIVE_UP;
    const next = pass ? cache.encoder(object, at, depthLeft - 1) : MISS;
    return next < 0 ? this.#writeAfterMiss(cache, object, at, depthLeft - 1) : next;
  }

  /** For an object that the cached encoder does not fit. */
  #writeAfterMiss(cache: ScopedCache, object: object, start: number, depthLeft: number): number {
    if (ArrayBuffer.isView(object) && !cache.scope)
      return this.writer.header(readParts(object, undefined), start);
    for (const other of cache.others) {
      const next = other === cache.encoder ? MISS : other(object, start, depthLeft);
      if (next < 0) continue;
      cache.encoder = other;
      return next;
    }
    const kind = kindOf(object);
    const encoder =
      kind === 'Object'
        ? this.#objectEncoder(object, cache.scope)
        : kind === 'Array' && this.#arrayEncoder(cache);
    if (encoder) {
      cache.encoder = encoder;
      if (cache.others.length < MAX_OTHERS && !cache.others.includes(encoder)) cache.others.push(encoder);
      const next = encoder(object, start, depthLeft);
      if (next >= 0) return next;
    }
    const parts = readParts(object, cache.scope);
    this.writer.listener?.object(object, parts.shape?.keys, cache.scope, this.writer.position(start));
    let at = this.writer.header(parts, start);
    for (let index = 0; index < parts.values.length; index++) {
      const value = parts.values[index];
      if (!isObject(value)) at = this.writer.primitive(value, at);
      else {
        const below = this.#sharedCache(parts.scopes?.[index]);
        const next = this.tracking || depthLeft === 0 ? MISS : below.encoder(value, at, depthLeft - 1);
        at = next < 0 ? this.write(below, value, at, depthLeft) : next;
      }
    }
    return at;
  }

  #isDue(variant: Variant): boolean {
    if (variant.encoder || ++variant.timesSeen < this.#hotAfter || this.encoders > MAX_ENCODERS) return false;
    this.encoders++;
    return true;
  }

  #arrayEncoder({ scope, arrays }: ScopedCache): Encoder | undefined {
    // A pattern that names an index, or leaves out every item, is left to `readParts`.
    const below = scope?.named.size ? IGNORED : scope?.step(undefined);
    if (below === IGNORED) return undefined;
    if (this.#isDue(arrays)) arrays.encoder = generateArrayEncoder(this, createCache(below), isArray);
    return arrays.encoder;
  }

  #objectEncoder(object: object, scope: Scope | undefined): Encoder | undefined {
    const keys = Object.keys(object);
    if (keys.length > MAX_FIELDS) return undefined;
    const shape = shapeOf(keys);
    const prototype: object | null = Object.getPrototypeOf(object);
    const variants = this.#variants.get(shape) ?? [];
    let variant = variants.find((known) => known.prototype === prototype && known.scope === scope);
    if (!variant) {
      // The prototype is all that tells an encoder the kind, so it must be one that only plain objects have.
      if (inheritsBuiltIn(object) || hasBookkeeping(object)) return undefined;
      variant = { prototype, scope, encoder: undefined, timesSeen: 0 };
      this.#variants.set(shape, [variant, ...variants.slice(0, MAX_VARIANTS - 1)]);
    }
    if (this.#isDue(variant)) {
      const kept = shapeOf(keys.filter((key) => scope?.step(key) !== IGNORED));
      const caches = kept.sorted.map((key) => createCache(scope?.step(key) as Scope | undefined));
      variant.encoder = generateObjectEncoder(this, {
        prototype,
        info: classOf(object),
        scope,
        keys,
        shape: kept,
        caches,
      });
    }
    return variant.encoder;
  }

  #sharedCache(scope: Scope | undefined): ScopedCache {
    if (!this.#shared.has(scope)) this.#shared.set(scope, createCache(scope));
    return this.#shared.get(scope) as ScopedCache;
  }
}

function createCache(scope: Scope | undefined): ScopedCache {
  return { encoder: missAlways, scope, arrays: { encoder: undefined, timesSeen: 0 }, others: [] };
}

function isArray(object: object): boolean {
  return Array.isArray(object) && object.length <= MAX_CELLS;
}
