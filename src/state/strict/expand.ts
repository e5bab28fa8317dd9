import { findGraph, type Graph, Visits } from '../graph.ts';
import { IGNORED, type Scope } from '../ignore.ts';
import { isBinary, isObject, isObjectOrFunction } from '../kinds.ts';
import { countItems, keysTo, type Parts, readParts } from '../parts.ts';
import { extendPath, formatLinkedPath, type LinkedPath } from '../path.ts';
import { classOf, inheritedFields } from './classes.ts';
import { closures, isForeign } from './closures.ts';
import type { GetterOrigin, GetterReader } from './getter-reader.ts';
import { labelFunction, placeholder } from './labels.ts';

/** The field of a copy that holds the class of the original. */
export const CLASS_KEY = '(class)';

/** Past this many objects behind getters and prototypes in one state, the rest are left out. */
export const MAX_HIDDEN_OBJECTS = 50_000;

interface Visit {
  readonly object: object;
  readonly parts: Parts;
  readonly scope: Scope | undefined;
  readonly path: LinkedPath;
  /** Absent for an object that equality itself reaches. */
  readonly origin: GetterOrigin | undefined;
  readonly copy: object;
}

const INHERITED: GetterOrigin = { computedBy: undefined, depth: 0 };

/**
 * A copy of a state in which classes, functions, inherited fields and what `reader` reads are plain data, so that
 * the ordinary digest and diff cover them. What is ignored is left out. `objects` counts the work.
 */
export function expand(
  state: unknown,
  scope: Scope | undefined,
  reader?: GetterReader,
): { copy: unknown; objects: number } {
  const expansion = new Expansion(scope && findGraph(state, scope), reader);
  return { copy: expansion.run(state, scope), objects: expansion.visits.length };
}

/** `expand` for the value of a variable. Readings of a clock and libraries' objects are left out. */
export function expandCaptured(value: unknown): unknown {
  return new Expansion(undefined, undefined).run(value, undefined, { ...INHERITED, isInClosure: true });
}

class Expansion {
  readonly visits: Visit[] = [];
  readonly #graph: Graph | undefined;
  readonly #reader: GetterReader | undefined;
  readonly #copies = new Visits<object>();
  /** The objects that the state shows or ignores. A getter that gives one is compared by which it gives. */
  readonly #visible = new Map<unknown, LinkedPath>();
  #maxObjects = Infinity;

  constructor(graph: Graph | undefined, reader: GetterReader | undefined) {
    this.#graph = graph;
    this.#reader = reader;
  }

  run(state: unknown, scope: Scope | undefined, origin?: GetterOrigin): unknown {
    const root = this.#copy(state, scope, undefined, origin);
    for (const visit of origin ? [] : this.visits) this.#fill(visit);
    this.#maxObjects = this.visits.length + MAX_HIDDEN_OBJECTS;
    for (const visit of this.visits) {
      if (visit.origin) this.#fill(visit);
      this.#addHidden(visit);
    }
    return root;
  }

  #copy(
    value: unknown,
    scope: Scope | undefined,
    path: LinkedPath,
    origin: GetterOrigin | undefined,
  ): unknown {
    const leaf = (copy: unknown) => {
      if (origin?.computedBy) this.#reader?.note(origin.computedBy, copy);
      return copy;
    };
    const isClosure = typeof value === 'function' && this.#reader && closures.isClosure(value);
    if (typeof value === 'function' && !isClosure) return leaf(standIn(value));
    if (!isObjectOrFunction(value)) return leaf(value);
    if (origin?.isInClosure && !isClosure && isForeign(value)) return leaf(placeholder("a library's object"));
    if (origin && this.#visible.has(value))
      return leaf(placeholder(`the object at ${formatLinkedPath(this.#visible.get(value)) || 'the root'}`));
    if (!origin && !this.#visible.has(value)) this.#visible.set(value, path);
    const merged = this.#graph && !origin;
    const copies = this.#copies.within(merged ? undefined : scope);
    if (copies.has(value)) return copies.get(value);
    if (this.visits.length >= this.#maxObjects) return leaf(placeholder('too much to read'));
    const own = (merged && this.#graph?.get(value)) || scope;
    try {
      const parts = readParts(isClosure ? {} : (this.#reader?.entriesOf(value) ?? value), own);
      const copy = emptyCopy(value, parts);
      if (!copy) return leaf(own && isBinary(parts.kind) ? parts.elements : value);
      leaf(`${parts.values.length} ${origin && parts.shape?.sorted}`);
      copies.set(value, copy);
      this.visits.push({ object: value, parts, scope: own, path, origin, copy });
      return copy;
    } catch {
      return leaf(placeholder('an object that throws when read'));
    }
  }

  #fill({ object, parts, scope, path, origin, copy }: Visit): void {
    const items = countItems(parts);
    const isTiming = (at: number) =>
      origin?.isInClosure && closures.timings.has(parts.shape?.sorted[at - items] ?? '');
    const values = Array.from(parts.values, (value, at) =>
      this.#copy(
        isTiming(at) ? undefined : value,
        parts.scopes?.[at],
        isObject(value) ? extendPath(path, keysTo(parts, at)) : path,
        origin,
      ),
    );
    for (let at = 0; at < items; at++) {
      if (copy instanceof Map) copy.set(values[at], values[++at]);
      else if (copy instanceof Set) copy.add(values[at]);
      else Reflect.set(copy, at, values[at]);
    }
    for (const [at, key] of parts.shape?.sorted.entries() ?? []) put(copy, key, values[items + at]);
    for (const key of scope && !origin ? Object.keys(object) : []) {
      const ignored: unknown =
        scope?.step(key) === IGNORED && Object.getOwnPropertyDescriptor(object, key)?.value;
      if (isObject(ignored) && !this.#visible.has(ignored)) this.#visible.set(ignored, { parent: path, key });
    }
  }

  #addHidden({ object, parts, scope, path, origin, copy }: Visit): void {
    const add = (key: string, value: unknown, from: GetterOrigin) => {
      const below = scope?.step(key);
      if (below !== IGNORED) put(copy, key, this.#copy(value, below, { parent: path, key }, from));
    };
    if (typeof object === 'function') {
      add(CLASS_KEY, standIn(object), origin ?? INHERITED);
      this.#reader?.readClosure(object, origin, add);
      return;
    }
    const info = classOf(object);
    if (info?.label) add(CLASS_KEY, placeholder(info.label.name, info.label.id), origin ?? INHERITED);
    for (const [key, value] of info ? inheritedFields(info) : [])
      if (!Object.hasOwn(object, key)) add(key, value, origin ?? INHERITED);
    if (this.visits.length < this.#maxObjects) this.#reader?.readAll(object, parts, scope, origin, add);
  }
}

function standIn(code: object): symbol {
  const { name, id } = labelFunction(code);
  return placeholder(name, id);
}

/** Nothing for the kinds that hold no other objects, which stand for themselves. */
function emptyCopy(object: object, { kind }: Parts): object | undefined {
  if (kind === 'Map') return new Map();
  if (kind === 'Set') return new Set();
  if (kind === 'Error') return new Error();
  // Equality reads no fields of an array, so an instance of a subclass is copied as an object.
  if (kind === 'Array' && !classOf(object)?.label) return [];
  return kind === 'Array' || kind === 'Object' ? {} : undefined;
}

function put(copy: object, key: string, value: unknown): void {
  if (key in copy) Object.defineProperty(copy, key, { value, enumerable: true, configurable: true });
  else (copy as Record<string, unknown>)[key] = value;
}
