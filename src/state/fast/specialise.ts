import { type CellWriter, REFERENCE } from '../cell-writer.ts';
import type { Accelerator } from '../digester.ts';
import { type GraphPass, TOO_DEEP, UNTIL_CYCLE } from '../encode.ts';
import type { Scope } from '../ignore.ts';
import { isObject, kindOf } from '../kinds.ts';
import { checkSize } from '../limits.ts';
import { FIRST_MEETING } from '../numbering.ts';
import { readParts } from '../parts.ts';
import { canGenerate, DEFERRED, type EncoderRuntime, MISS } from './generate.ts';
import { createCache, MAX_FIELDS, missAlways, type ScopedCache, Variants } from './variants.ts';

/** How deep the encoders call each other. What lies deeper is deferred until they have returned. */
const MAX_DEPTH = 256;
const MAX_OTHERS = 4;
/** A large object counts as several, so that the top of a large state gets its encoders within a few frames. */
const CELLS_PER_SIGHTING = 128;
const GIVE_UP = Symbol();

/** An accelerator that makes an encoder for each shape that it has met `hotAfter` times. */
export function specialise(writer: CellWriter, hotAfter = 100): Accelerator {
  const threshold = canGenerate() ? hotAfter : Infinity;
  return {
    writer,
    createEncoder() {
      let specialiser = new Specialiser(writer, threshold);
      return (value, scope, at, maxDepth, pass) => {
        if (specialiser.variants.isFull) specialiser = new Specialiser(writer, threshold);
        return specialiser.encode(value, scope, at, maxDepth, pass);
      };
    },
  };
}

class Specialiser implements EncoderRuntime<ScopedCache> {
  readonly writer: CellWriter;
  readonly variants: Variants;
  tracking = false;
  /** For objects that no generated code leads to. */
  readonly #shared = new Map<Scope | undefined, ScopedCache>();
  #root = createCache(undefined);
  #pass: GraphPass | undefined;
  #maxDepth = 0;
  /** Of the value that the encoders were last entered with. */
  #depth = 0;
  /** In order, each followed by its cache and its depth. */
  #deferred: unknown[] = [];
  #deferredAt = 0;
  /** The objects at which the depth ran out. Going round a cycle leads back to one of them. */
  readonly #stops = new Set<object>();

  constructor(writer: CellWriter, hotAfter: number) {
    this.writer = writer;
    this.variants = new Variants(this, hotAfter);
  }

  encode(value: unknown, scope: Scope | undefined, at: number, maxDepth: number, pass?: GraphPass): number {
    if (this.#root.scope !== scope) this.#root = createCache(scope);
    this.#pass = pass;
    this.tracking = pass !== undefined;
    this.#maxDepth = maxDepth;
    this.#depth = 0;
    try {
      const next = this.#writeValue(this.#root, value, at, Math.min(maxDepth, MAX_DEPTH));
      return next === DEFERRED ? this.#writeDeferred() : next;
    } catch (error) {
      this.#deferred = [];
      this.#stops.clear();
      // The stack may have been nearly full already. A getter's own RangeError comes again in the next try.
      if (error === GIVE_UP || error instanceof RangeError) return TOO_DEEP;
      throw error;
    }
  }

  write(entry: ScopedCache, object: object, at: number, depthLeft: number): number {
    if (depthLeft === 0) return this.#stop(entry, object, at);
    const pass = this.#pass;
    if (!pass) return this.#writeAfterMiss(entry, object, at, depthLeft - 1);
    const number = pass.numbering.meet(object, this.#depth + MAX_DEPTH - depthLeft);
    if (number !== FIRST_MEETING) return this.writer.cell(number, REFERENCE, at);
    const scope = pass.graph.size > 0 ? pass.graph.get(object) : undefined;
    const cache = scope && scope !== entry.scope ? this.#sharedCache(scope) : entry;
    const next = cache.encoder(object, at, depthLeft - 1);
    return next === MISS ? this.#writeAfterMiss(cache, object, at, depthLeft - 1) : next;
  }

  defer(cache: ScopedCache, value: unknown, depthLeft: number): void {
    checkSize(this.#deferred.push(value, cache, this.#depth + MAX_DEPTH - depthLeft) / 3);
  }

  #stop(cache: ScopedCache, object: object, at: number): number {
    if (this.#maxDepth <= MAX_DEPTH || this.#stops.has(object)) throw GIVE_UP;
    if (this.#maxDepth === UNTIL_CYCLE) this.#stops.add(object);
    this.#deferredAt = at;
    this.defer(cache, object, 0);
    return DEFERRED;
  }

  #writeDeferred(): number {
    const stack: unknown[] = [];
    let at = DEFERRED;
    while (at === DEFERRED || stack.length > 0) {
      if (at === DEFERRED) at = this.#deferredAt;
      while (this.#deferred.length > 0) checkSize(stack.push(this.#deferred.pop()) / 3);
      const value = stack.pop();
      const cache = stack.pop() as ScopedCache;
      this.#depth = stack.pop() as number;
      at = this.#writeValue(cache, value, at, MAX_DEPTH);
    }
    this.#stops.clear();
    return at;
  }

  /** What generated code does with each value. */
  #writeValue(cache: ScopedCache, value: unknown, at: number, depthLeft: number): number {
    if (!isObject(value)) return this.writer.primitive(value, at);
    const next = this.tracking || depthLeft === 0 ? MISS : cache.encoder(value, at, depthLeft - 1);
    return next === MISS ? this.write(cache, value, at, depthLeft) : next;
  }

  /** For an object that the cached encoder does not fit. */
  #writeAfterMiss(cache: ScopedCache, object: object, start: number, depthLeft: number): number {
    const { writer } = this;
    if (ArrayBuffer.isView(object) && !cache.scope) return writer.header(readParts(object, undefined), start);
    const prototype: object | null = Object.getPrototypeOf(object);
    const others = cache.others.get(prototype) ?? [];
    for (const other of cache.isWide ? [] : others) {
      const next = other === cache.encoder ? MISS : other(object, start, depthLeft);
      if (next === MISS) continue;
      cache.encoder = other;
      return next;
    }
    const variant = this.variants.meet(cache, object, kindOf(object));
    if (variant?.encoder) {
      const { encoder } = variant;
      cache.encoder = encoder;
      cache.isWide = false;
      if (!others.includes(encoder)) cache.others.set(prototype, [encoder, ...others].slice(0, MAX_OTHERS));
      const next = encoder(object, start, depthLeft);
      if (next !== MISS) return next;
    }
    const position = writer.position(start);
    const at = this.#writeParts(cache, object, start, depthLeft);
    if (variant && at >= 0)
      variant.timesSeen += Math.floor((writer.position(at) - position) / CELLS_PER_SIGHTING);
    return at;
  }

  /** For an object that has no encoder. */
  #writeParts(cache: ScopedCache, object: object, start: number, depthLeft: number): number {
    const parts = readParts(object, cache.scope);
    const { values, scopes, shape } = parts;
    this.writer.listener?.object(object, shape?.keys, cache.scope, this.writer.position(start));
    let at = this.writer.header(parts, start);
    const unscoped = this.#sharedCache(undefined);
    for (let index = 0; index < values.length; index++) {
      const below = scopes ? this.#sharedCache(scopes[index]) : unscoped;
      if (at === DEFERRED) this.defer(below, values[index], depthLeft);
      else at = this.#writeValue(below, values[index], at, depthLeft);
    }
    cache.isWide = shape !== undefined && shape.keys.length > MAX_FIELDS;
    if (cache.isWide) cache.encoder = missAlways;
    return at;
  }

  #sharedCache(scope: Scope | undefined): ScopedCache {
    if (!this.#shared.has(scope)) this.#shared.set(scope, createCache(scope));
    return this.#shared.get(scope) as ScopedCache;
  }
}
