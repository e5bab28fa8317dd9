import { SLACK_CELLS } from '../cell-writer.ts';
import { IGNORED, type Scope } from '../ignore.ts';
import { inheritsBuiltIn, type Kind } from '../kinds.ts';
import { type Shape, shapeOf } from '../shapes.ts';
import { classOf } from '../strict/classes.ts';
import { hasBookkeeping } from '../strict/collections.ts';
import {
  type Encoder,
  type EncoderRuntime,
  generateArrayEncoder,
  generateCollectionEncoder,
  generateObjectEncoder,
  MISS,
} from './generate.ts';

export const MAX_FIELDS = SLACK_CELLS - 8;
/** Past this many encoders, all are dropped, so that memory stays flat however many shapes come and go. */
const MAX_ENCODERS = 1024;
const MAX_VARIANTS = 16;

export interface ScopedCache {
  encoder: Encoder;
  readonly scope: Scope | undefined;
  /** Each position has its own encoders for lists, since what they hold differs. */
  readonly lists: Partial<Record<Kind, Variant>>;
  /** The encoders that have fitted here, by prototype, for lists that mix several shapes. */
  readonly others: Map<object | null, Encoder[]>;
  /** The last object here had too many keys for an encoder, which would list them all to find that out. */
  isWide: boolean;
}

export const missAlways: Encoder = () => MISS;

export function createCache(scope: Scope | undefined): ScopedCache {
  return { encoder: missAlways, scope, lists: {}, others: new Map(), isWide: false };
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

/** Counts how often each variant is met, and makes its encoder after `hotAfter` times. */
export class Variants {
  readonly #runtime: EncoderRuntime<ScopedCache>;
  readonly #hotAfter: number;
  readonly #byShape = new WeakMap<Shape, ObjectVariant[]>();
  #encoders = 0;

  constructor(runtime: EncoderRuntime<ScopedCache>, hotAfter: number) {
    this.#runtime = runtime;
    this.#hotAfter = hotAfter;
  }

  get isFull(): boolean {
    return this.#encoders > MAX_ENCODERS;
  }

  /** Nothing for an object that can have no encoder. */
  meet(cache: ScopedCache, object: object, kind: Kind): Variant | undefined {
    if (kind === 'Array' || kind === 'Set' || kind === 'Map') return this.#meetList(cache, kind);
    return kind === 'Object' && !cache.isWide ? this.#meetObject(object, cache.scope) : undefined;
  }

  #isDue(variant: Variant): boolean {
    if (variant.encoder || ++variant.timesSeen < this.#hotAfter || this.isFull) return false;
    this.#encoders++;
    return true;
  }

  #meetList({ scope, lists }: ScopedCache, kind: 'Array' | 'Set' | 'Map'): Variant | undefined {
    // A pattern that names an index or a key, or leaves out every item, is left to `readParts`.
    const below = scope?.named.size ? IGNORED : scope?.step(undefined);
    if (below === IGNORED) return undefined;
    lists[kind] ??= { encoder: undefined, timesSeen: 0 };
    const variant = lists[kind];
    if (this.#isDue(variant)) {
      const caches = { values: createCache(below), ...(kind === 'Map' && { keys: createCache(undefined) }) };
      variant.encoder =
        kind === 'Array'
          ? generateArrayEncoder(this.#runtime, caches.values)
          : generateCollectionEncoder(this.#runtime, scope, caches);
    }
    return variant;
  }

  #meetObject(object: object, scope: Scope | undefined): Variant | undefined {
    const keys = Object.keys(object);
    if (keys.length > MAX_FIELDS) return undefined;
    const shape = shapeOf(keys);
    const prototype: object | null = Object.getPrototypeOf(object);
    const variants = this.#byShape.get(shape) ?? [];
    let variant = variants.find((known) => known.prototype === prototype && known.scope === scope);
    if (!variant) {
      // The prototype is all that tells an encoder the kind, so it must be one that only plain objects have.
      if (inheritsBuiltIn(object) || hasBookkeeping(object)) return undefined;
      variant = { prototype, scope, encoder: undefined, timesSeen: 0 };
      this.#byShape.set(shape, [variant, ...variants.slice(0, MAX_VARIANTS - 1)]);
    }
    if (this.#isDue(variant)) {
      const kept = shapeOf(keys.filter((key) => scope?.step(key) !== IGNORED));
      const caches = kept.sorted.map((key) => createCache(scope?.step(key) as Scope | undefined));
      const plan = { prototype, info: classOf(object), scope, keys, shape: kept, caches };
      variant.encoder = generateObjectEncoder(this.#runtime, plan);
    }
    return variant;
  }
}
