import { ABSENT, type Difference, Differences, describePrimitives } from './differences.ts';
import { formatKeyName, formatList, formatSlot } from './format.ts';
import { isBinary, type Kind } from './kinds.ts';
import { isInOrder, pairUp, Summaries, unpaired } from './pairing.ts';
import { extendPath, formatLinkedPath, type LinkedPath } from './path.ts';
import { sameKeys } from './shapes.ts';
import {
  elementsOf,
  isNamelessSlot,
  objectIndex,
  primitiveSlot,
  type Slot,
  type Snapshot,
  slotEntryName,
  slotNumber,
  type Unpacked,
  unpack,
  withoutCycles,
} from './stored.ts';

export type { Difference };

export interface DiffOptions {
  /** Also report objects whose keys are in another order, which equality does not count. */
  readonly keyOrder?: boolean;
  /** Pass over numbers that differ by no more. */
  readonly tolerance?: number | undefined;
}

/** Where two states differ, shallowest first. Finds nothing exactly when their digests are equal. */
export function diffSnapshots(
  expected: Snapshot,
  actual: Snapshot,
  limit = 20,
  options: DiffOptions = {},
): { differences: Difference[]; more: number } {
  const found = new Differences(limit);
  const isEmpty = () => found.differences.length + found.more === 0;
  const areGraphs = expected.cyclic && actual.cyclic;
  // That a constant is shared in one state and copied in the other is said only if nothing else differs.
  new SnapshotDiff(expected, actual, found, options, areGraphs).run();
  if (areGraphs && isEmpty()) new SnapshotDiff(expected, actual, found, options, false).run();
  if (expected.cyclic !== actual.cyclic && isEmpty()) {
    const describe = ({ cyclic }: Snapshot) => (cyclic ? 'a state with cycles' : 'a state without cycles');
    found.add(undefined, () => ({ expected: describe(expected), actual: describe(actual) }));
  }
  return { differences: found.differences, more: found.more };
}

const areClose = (a: unknown, b: unknown, tolerance = 0) =>
  tolerance > 0 && typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= tolerance;

/** How deep to look when recognising an item that moved. */
const SUMMARY_DEPTH = 6;

/** One of the two states, and what has been computed about it. */
interface DiffSide {
  readonly snapshot: Snapshot;
  readonly summaries: Summaries;
  /** Where each object of a graph was first met. */
  readonly met: Map<Slot, LinkedPath>;
  /** The objects of a graph that may be shared or copied. */
  readonly copyable: ReadonlySet<Slot>;
}

/** Walks two snapshots in step, breadth first, which gives each object of a graph its shortest path. */
class SnapshotDiff {
  readonly #a: DiffSide;
  readonly #b: DiffSide;
  readonly #found: Differences;
  readonly #options: DiffOptions;
  readonly #graphs: boolean;
  readonly #queued = new Set<string>();
  readonly #queue: [Slot, Slot, LinkedPath][] = [];

  constructor(
    expected: Snapshot,
    actual: Snapshot,
    found: Differences,
    options: DiffOptions,
    allowsCopies: boolean,
  ) {
    const side = (snapshot: Snapshot) => ({
      snapshot,
      summaries: new Summaries(snapshot),
      met: new Map(),
      copyable: allowsCopies ? withoutCycles(snapshot) : new Set<Slot>(),
    });
    this.#a = side(expected);
    this.#b = side(actual);
    this.#found = found;
    this.#options = options;
    this.#graphs = expected.cyclic && actual.cyclic;
  }

  run(): void {
    this.#slots(this.#a.snapshot.root, this.#b.snapshot.root, undefined);
    for (const [a, b, path] of this.#queue) this.#objects(a, b, path);
  }

  /** `undefined` is a value that one side lacks. `kind` is that of the typed array that holds the two. */
  #slots(a: Slot | undefined, b: Slot | undefined, path: LinkedPath, kind?: Kind): void {
    if (a === undefined || b === undefined) {
      this.#found.add(path, () => ({ ...this.#show(a, b), change: a === undefined ? 'added' : 'missing' }));
    } else if (objectIndex(a) === undefined && objectIndex(b) === undefined) {
      if (a !== b && !areClose(slotNumber(a), slotNumber(b), this.#options.tolerance))
        this.#found.add(path, () => describePrimitives(a, b, kind));
    } else if (objectIndex(a) === undefined || objectIndex(b) === undefined) {
      this.#found.add(path, () => this.#show(a, b));
    } else if (!this.#queued.has(`${a}${b}`)) {
      const isCopyable = this.#a.copyable.has(a) && this.#b.copyable.has(b);
      if (this.#graphs && !isCopyable && (this.#a.met.has(a) || this.#b.met.has(b))) {
        const texts = () => ({ expected: identify(this.#a, a), actual: identify(this.#b, b) });
        this.#found.add(path, texts);
        return;
      }
      if (this.#graphs) {
        this.#a.met.set(a, path);
        this.#b.met.set(b, path);
      }
      this.#queued.add(`${a}${b}`);
      this.#queue.push([a, b, path]);
    }
  }

  #show(a: Slot | undefined, b: Slot | undefined): { expected: string; actual: string } {
    return {
      expected: a === undefined ? ABSENT : formatSlot(this.#a.snapshot, a),
      actual: b === undefined ? ABSENT : formatSlot(this.#b.snapshot, b),
    };
  }

  #objects(slotA: Slot, slotB: Slot, path: LinkedPath): void {
    const a = unpack(this.#a.snapshot, slotA) as Unpacked;
    const b = unpack(this.#b.snapshot, slotB) as Unpacked;
    if (a.kind !== b.kind) {
      this.#found.add(path, () => this.#show(slotA, slotB));
      return;
    }
    if (isBinary(a.kind)) this.#elements(a, b, path);
    else if (!areSamePrimitives(a.items, b.items)) {
      if (a.kind === 'Array') this.#arrays(a.items, b.items, path);
      else if (a.kind === 'Map' || a.kind === 'Set') this.#collections(a, b, path);
      else this.#found.add(path, () => this.#show(slotA, slotB));
    }
    this.#fields(a.fields, b.fields, path);
  }

  #fields(a: Unpacked['fields'], b: Unpacked['fields'], parent: LinkedPath): void {
    if (this.#options.keyOrder) {
      const keysA = [...a.keys()].filter((key) => b.has(key));
      const keysB = [...b.keys()].filter((key) => a.has(key));
      if (!sameKeys(keysA, keysB)) {
        const from = keysA.findIndex((key, at) => key !== keysB[at]);
        const order = (keys: string[]) => formatOrder(keys, from, formatKeyName);
        this.#found.add(parent, () => ({
          expected: order(keysA),
          actual: order(keysB),
          change: 'reordered',
        }));
      }
    }
    for (const [key, slot] of a) this.#slots(slot, b.get(key), { parent, key });
    for (const [key, slot] of b) if (!a.has(key)) this.#slots(undefined, slot, { parent, key });
  }

  #elements(a: Unpacked, b: Unpacked, parent: LinkedPath): void {
    if (a.base64 === b.base64) return;
    const [elementsA, elementsB] = [elementsOf(a), elementsOf(b)];
    const slotOf = (element: unknown) => (element === undefined ? undefined : primitiveSlot(element));
    for (let at = 0; at < Math.max(elementsA.length, elementsB.length); at++) {
      const [x, y] = [elementsA[at], elementsB[at]];
      if (!Object.is(x, y)) this.#slots(slotOf(x), slotOf(y), { parent, key: `${at}` }, a.kind);
    }
  }

  #arrays(a: readonly Slot[], b: readonly Slot[], parent: LinkedPath): void {
    const partners = a.length === b.length && a.length > 1 ? this.#pair(a, b) : undefined;
    const moved = partners && !partners.includes(-1) ? partners : undefined;
    if (moved) this.#order(a, b, moved, parent);
    for (let at = 0; at < Math.max(a.length, b.length); at++) {
      this.#slots(a[at], b[moved?.[at] ?? at], { parent, key: `${at}` });
    }
  }

  /** Pairs a Map's entries by their keys, and a Set's members by their values. */
  #collections(a: Unpacked, b: Unpacked, parent: LinkedPath): void {
    const isMap = a.kind === 'Map';
    const keysOf = ({ items }: Unpacked) => (isMap ? items.filter((_, at) => at % 2 === 0) : items);
    const [keysA, keysB] = [keysOf(a), keysOf(b)];
    const partners = this.#pair(keysA, keysB);
    // An object without an equal on the other side has most likely changed, and the change says more than "missing" would.
    const changed = unpaired(partners, keysB.length).filter((at) => isNamelessSlot(keysB[at] as Slot));
    changed.reverse();
    for (const [at, key] of keysA.entries()) {
      if (partners[at] === -1 && isNamelessSlot(key)) partners[at] = changed.pop() ?? -1;
    }
    this.#order(keysA, keysB, partners, parent);

    const entry = (atA: number, atB: number): void => {
      if (!isMap && isSamePrimitive(keysA[atA], keysB[atB])) return;
      const position = atA < 0 ? atB : atA;
      const key = (atA < 0 ? keysB[atB] : keysA[atA]) as Slot;
      const path = { parent, key: isMap ? slotEntryName(key, position) : `${position}` };
      const nameless = isMap && isNamelessSlot(key);
      if (!isMap || nameless) this.#slots(keysA[atA], keysB[atB], extendPath(path, nameless ? ['key'] : []));
      if (!isMap) return;
      this.#slots(a.items[2 * atA + 1], b.items[2 * atB + 1], extendPath(path, nameless ? ['value'] : []));
    };
    for (const [at, partner] of partners.entries()) entry(at, partner);
    for (const at of unpaired(partners, keysB.length)) entry(-1, at);
  }

  #pair(a: readonly Slot[], b: readonly Slot[]): number[] {
    let partners: number[] = [];
    // In a graph an item leads back to the list, whose new order then changes every deep summary.
    for (const depth of this.#graphs ? [SUMMARY_DEPTH, 2, 1] : [SUMMARY_DEPTH]) {
      partners = pairUp(
        a.map((slot) => this.#a.summaries.of(slot, depth)),
        b.map((slot) => this.#b.summaries.of(slot, depth)),
      );
      if (!partners.includes(-1)) break;
    }
    return partners;
  }

  #order(a: readonly Slot[], b: readonly Slot[], partners: readonly number[], path: LinkedPath): void {
    if (isInOrder(partners)) return;
    const from = partners.findIndex((partner, at) => partner !== at);
    this.#found.add(path, () => ({
      expected: formatOrder(a, from, (slot) => formatSlot(this.#a.snapshot, slot, 1)),
      actual: formatOrder(b, from, (slot) => formatSlot(this.#b.snapshot, slot, 1)),
      change: 'reordered',
    }));
  }
}

function isSamePrimitive(a: Slot | undefined, b: Slot | undefined): boolean {
  return a === b && a !== undefined && objectIndex(a) === undefined;
}

function areSamePrimitives(a: readonly Slot[], b: readonly Slot[]): boolean {
  return a.length === b.length && a.every((slot, at) => isSamePrimitive(slot, b[at]));
}

/** Says which object of a graph this is. */
function identify({ met, snapshot }: DiffSide, slot: Slot): string {
  if (!met.has(slot)) return `a separate ${formatSlot(snapshot, slot, 1)}`;
  return `the same object as ${formatLinkedPath(met.get(slot)) || 'the state itself'}`;
}

/** A list, from the first place at which its order is not the other's. */
function formatOrder<Entry>(list: readonly Entry[], from: number, format: (entry: Entry) => string): string {
  const shown = formatList(list.length - from, (at) => format(list[from + at] as Entry));
  return `[${from > 0 ? '…, ' : ''}${shown}]`;
}
