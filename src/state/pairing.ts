import { CellWriter, REFERENCE } from './cell-writer.ts';
import { isBinary, KIND_NUMBERS, type TypedArray } from './kinds.ts';
import { type Shape, shapeOf } from './shapes.ts';
import { elementsOf, objectIndex, type Slot, type Snapshot, type StoredObject } from './stored.ts';

/** Equal values have equal summaries. The converse is only likely, so pairs are still compared in full. */
export type Summary = Slot;

const writer = new CellWriter();

/** Summarises the values of a snapshot down to a given depth, each object once for each depth. */
export class Summaries {
  readonly #objects: readonly StoredObject[];
  readonly #shapes: readonly Shape[];
  /** For each depth, two words for each object. They are zeros at depth 0, and until they are known. */
  readonly #digests: Uint32Array[] = [];

  constructor({ objects, shapes }: Snapshot) {
    this.#objects = objects;
    this.#shapes = shapes.map(shapeOf);
  }

  of(slot: Slot, depth: number): Summary {
    const index = objectIndex(slot);
    if (index === undefined) return slot;
    const words = this.#digestsWith(index, depth);
    return `@${words[2 * index]} ${words[2 * index + 1]}`;
  }

  #digestsWith(index: number, depth: number): Uint32Array {
    this.#digests[depth] ??= new Uint32Array(2 * this.#objects.length);
    const digests = this.#digests[depth];
    if (depth === 0 || digests[2 * index] || digests[2 * index + 1]) return digests;
    const stored = this.#objects[index] as StoredObject;
    const [kind, shape] = stored;
    if (depth > 1 && isBinary(kind)) return this.#digestsWith(index, 1);
    // The writer holds one encoding at a time, so those of the objects below come first.
    for (let slot = 2; slot < stored.length; slot++) {
      const child = objectIndex(stored[slot] as Slot);
      if (child !== undefined) this.#digestsWith(child, depth - 1);
    }
    let at = writer.cell(KIND_NUMBERS[kind], REFERENCE, writer.start());
    if (isBinary(kind)) {
      const elements = elementsOf({ kind, base64: stored[2] as string }) as unknown as TypedArray;
      at = writer.binary(kind === 'Float16Array' ? 'Float32Array' : kind, elements, at);
    } else {
      if (shape >= 0) at = writer.fields(this.#shapes[shape] as Shape, at);
      for (let slot = 2; slot < stored.length; slot++) at = this.#write(stored[slot] as Slot, depth - 1, at);
    }
    writer.finish(at, digests, 2 * index);
    return digests;
  }

  #write(slot: Slot, depth: number, at: number): number {
    const index = objectIndex(slot);
    if (index === undefined) return writer.primitive(slot, at);
    const words = this.#digestsWith(index, depth);
    return writer.cell(
      words[2 * index] as number,
      words[2 * index + 1] as number,
      writer.cell(0, REFERENCE, at),
    );
  }
}

/** For each of `expected`, the index of an equal summary in `actual`, or -1. One that stayed in place keeps it. */
export function pairUp(expected: readonly Summary[], actual: readonly Summary[]): number[] {
  const moved = new Map<Summary, number[]>();
  for (let at = actual.length - 1; at >= 0; at--) {
    const summary = actual[at] as Summary;
    if (summary === expected[at]) continue;
    if (!moved.has(summary)) moved.set(summary, []);
    moved.get(summary)?.push(at);
  }
  return expected.map((summary, at) => (summary === actual[at] ? at : (moved.get(summary)?.pop() ?? -1)));
}

/** The indices of `actual` that no partner names. */
export function unpaired(partners: readonly number[], actualCount: number): number[] {
  const taken = new Uint8Array(actualCount);
  for (const partner of partners) if (partner >= 0) taken[partner] = 1;
  const left: number[] = [];
  for (let at = 0; at < actualCount; at++) if (!taken[at]) left.push(at);
  return left;
}

export function isInOrder(partners: readonly number[]): boolean {
  const paired = partners.filter((partner) => partner >= 0);
  return paired.every((partner, at) => at === 0 || partner > (paired[at - 1] as number));
}
