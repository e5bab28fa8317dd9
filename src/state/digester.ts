import { Refusal } from '../contract/refusal.ts';
import { CellWriter, GRAPH, type WriteListener } from './cell-writer.ts';
import { createEncoder, type Encode, TOO_DEEP, UNTIL_CYCLE } from './encode.ts';
import { type Graph, hasCycle, mergeScopes } from './graph.ts';
import { compileIgnore, type Scope } from './ignore.ts';
import { isObject } from './kinds.ts';
import { Numbering } from './numbering.ts';
import { keysTo, readParts } from './parts.ts';

/** The digest that docs/reference/digest.md specifies. */
export const DIGEST_ALGORITHM = 'helio64-1';

/**
 * A quicker way to the same digest. It is plugged in, so that a game that ships the digester stays small.
 * Digesters may share one, as long as none is called from inside a getter that another is reading.
 */
export interface Accelerator {
  readonly writer: CellWriter;
  /** The encoder may answer `TOO_DEEP` at any depth. */
  createEncoder(): Encode;
}

export interface DigesterOptions {
  readonly ignore?: readonly string[];
  readonly accelerator?: Accelerator;
}

export interface FieldDigest {
  name: string;
  digest: [number, number];
}

/** A state that ends within this depth has no cycle, and needs no tracking to show it. */
const UNTRACKED_DEPTH = 64;

/** The work of telling whether an object of a state with cycles was met before. */
const OBJECT_WORK = 8;

/** Gives equal states, and only those, the same 64 bits. */
export class Digester {
  /**
   * What the last `write` cost, in units of about 5 ns with an accelerator (2 to 10 for most states). A unit is a cell
   * of the encoding, or 64 bytes of a binary kind, and more are counted for each typed array, each key of a large
   * dictionary and each object of a state with cycles. It depends on the state alone: equal states have equal work.
   */
  work = 0;
  readonly #scope: Scope | undefined;
  readonly #writer: CellWriter;
  readonly #generic: Encode;
  readonly #quickest: Encode;
  /** The last state had cycles, so the next one probably has. This changes the cost, never the digest. */
  #cyclic = false;
  /** The same for a state that was deeper than `UNTRACKED_DEPTH`. */
  #deep = false;
  #numbering = new Numbering();

  constructor({ ignore, accelerator }: DigesterOptions = {}) {
    this.#scope = compileIgnore(ignore);
    this.#writer = accelerator?.writer ?? new CellWriter();
    this.#generic = createEncoder(this.#writer);
    this.#quickest = accelerator?.createEncoder() ?? this.#generic;
  }

  /** Puts the state's digest in `out[offset]` and `out[offset + 1]`. */
  write(state: unknown, out: Uint32Array, offset: number, listener?: WriteListener): void {
    if (this.#writer.listener !== listener) this.#writer.listener = listener;
    const tree = this.#cyclic ? TOO_DEEP : this.#encodeTree(state);
    const at = tree === TOO_DEEP ? this.#encodeGraph(state) : tree;
    this.work = this.#writer.position(at) + this.#writer.extraWork;
    this.#writer.finish(at, out, offset);
  }

  /** The state's digest as sixteen hexadecimal digits. */
  hex(state: unknown): string {
    const words = new Uint32Array(2);
    this.write(state, words, 0);
    return digestToHex(words);
  }

  /** A digest for each field of an object or entry of a Map, by name. Any other state is one field, `''`. */
  fields(state: unknown): FieldDigest[] {
    const out = new Uint32Array(2);
    // This is also the quickest way to learn whether it has a cycle.
    this.write(state, out, 0);
    const parts = isObject(state) ? readParts(state, this.#scope) : undefined;
    if (parts?.kind !== 'Object' && parts?.kind !== 'Map')
      return [{ name: '', digest: [...out] as [number, number] }];
    const graph = this.#cyclic ? mergeScopes(state, this.#scope) : undefined;
    const root = graph ? readParts(state as object, graph.get(state as object)) : parts;
    const named = new Map<string, Scoped[]>();
    root.values.forEach((value, index) => {
      const [name] = keysTo(root, index) as [string];
      named.set(name, [...(named.get(name) ?? []), [value, root.scopes?.[index]]]);
    });
    const digests = [...named.keys()].sort().map((name) => {
      this.#writer.finish(this.#encode(named.get(name) as Scoped[], graph, state as object), out, 0);
      return { name, digest: [...out] as [number, number] };
    });
    this.#numbering.settle();
    return digests;
  }

  /** The `ignore` patterns that have matched nothing so far. */
  unmatchedIgnores(): string[] {
    return [...(this.#scope?.unmatched ?? [])];
  }

  /** `TOO_DEEP` if the state has a cycle. */
  #encodeTree(state: unknown): number {
    try {
      const depth = this.#deep ? UNTIL_CYCLE : UNTRACKED_DEPTH;
      let at = this.#quickest(state, this.#scope, this.#writer.start(), depth);
      if (at === TOO_DEEP) {
        at = this.#generic(state, this.#scope, this.#writer.start(), UNTIL_CYCLE);
        this.#deep = at !== TOO_DEEP;
      }
      return at;
    } catch (error) {
      this.#deep = false;
      // Going round a cycle can pass the limit on size before the one on depth.
      if (error instanceof Refusal && hasCycle(state, this.#scope)) return TOO_DEEP;
      throw error;
    }
  }

  /** For a state that probably has a cycle. Looking for it first could take as long as the encoding. */
  #encodeGraph(state: unknown): number {
    const root: Scoped[] = [[state, this.#scope]];
    try {
      const at = this.#encode(root, mergeScopes(state, this.#scope));
      this.#writer.extraWork += OBJECT_WORK * this.#numbering.size;
      // A cycle also counts if it is ignored on one path to it and not on another.
      this.#cyclic = this.#numbering.sawCycle || hasCycle(state, this.#scope);
      if (this.#cyclic) return at;
      this.#numbering = new Numbering();
      return this.#encode(root, undefined);
    } finally {
      this.#numbering.settle();
    }
  }

  /** A field's way back to its `owner` is cut, or one changed field would change them all. */
  #encode(values: Scoped[], graph: Graph | undefined, owner?: object): number {
    const attempt = (encode: Encode): number => {
      const pass = graph && { graph, numbering: this.#numbering };
      pass?.numbering.restart();
      if (owner) pass?.numbering.meet(owner, 0);
      let at = this.#writer.start();
      if (graph && !owner) at = this.#writer.cell(0, GRAPH, at);
      for (const [value, scope] of values) if (at !== TOO_DEEP) at = encode(value, scope, at, Infinity, pass);
      return at;
    };
    const at = attempt(this.#quickest);
    return at === TOO_DEEP ? attempt(this.#generic) : at;
  }
}

export function areEqual(digester: Digester, a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  const words = new Uint32Array(4);
  digester.write(a, words, 0);
  digester.write(b, words, 2);
  return words[0] === words[2] && words[1] === words[3];
}

type Scoped = readonly [value: unknown, scope: Scope | undefined];

/** Sixteen hexadecimal digits: `words[offset]`, then `words[offset + 1]`. */
export function digestToHex(words: ArrayLike<number>, offset = 0): string {
  const hex = (word = 0) => word.toString(16).padStart(8, '0');
  return hex(words[offset]) + hex(words[offset + 1]);
}
