import { absorbStripes, hashWords, LANES, MULTIPLIER_A, MULTIPLIER_B } from './hash.ts';
import type { Scope } from './ignore.ts';
import { KIND_NUMBERS, type Kind, type TypedArray, viewAs } from './kinds.ts';
import { checkSize } from './limits.ts';
import { countItems, type Parts } from './parts.ts';
import type { Shape } from './shapes.ts';
import type { ClassInfo } from './strict/classes.ts';

// The high words of the cells that are not numbers. They are all NaNs, which no other number is.
const NAN = 0x7ff80000;
export const CONSTANT = NAN + 1;
const STRING = NAN + 2;
const BIGINT = NAN + 3;
const SYMBOL = NAN + 4;
export const REFERENCE = NAN + 5;
export const GRAPH = NAN + 6;
export const OBJECT = NAN + 16;
export const ARRAY = OBJECT + 1;

/** The buffer is hashed and emptied once it holds this many cells, which is few enough to stay in the L1 cache. */
export const FULL_CELLS = 2048;
/** How far a writer may go past `FULL_CELLS` before it flushes. */
export const SLACK_CELLS = 128;
export const LANES_AT = 2 * (FULL_CELLS + SLACK_CELLS);
const STRIPE_CELLS = LANES / 2;
const SHORT_CELLS = 32;
const BINARY_WORK = 16;
/** For each key of an object that has too many for a generated encoder. */
const DICTIONARY_WORK = 32;

/** Hears of what the encoding leaves out. A position counts the cells from the start of the state. */
export interface WriteListener {
  start(): void;
  /** A function or a symbol. */
  primitive(value: object | symbol, position: number): void;
  /** A NaN, other than of 16 bits. */
  nan?(): void;
  /** An encoder may pass over plain data. One that knows the object's class passes it on. */
  object(
    object: object,
    keys: readonly string[] | undefined,
    scope: Scope | undefined,
    position: number,
    info?: ClassInfo,
  ): void;
}

/**
 * Encodes values as 8-byte cells and hashes them as they come, in one small buffer. The position is passed
 * in and returned, so that it stays in a register. Every method leaves it below `FULL_CELLS`.
 */
export class CellWriter {
  readonly floats: Float64Array;
  readonly words: Int32Array;
  listener: WriteListener | undefined;
  /** What to add to the count of cells for `Digester.work`, since some cells take more time than others. */
  extraWork = 0;
  readonly #bytes: Uint8Array;
  readonly #views: Partial<Record<Kind, Uint8Array>> = {};
  #flushedCells = 0;

  constructor(buffer = new ArrayBuffer(4 * (LANES_AT + 2 * LANES))) {
    this.floats = new Float64Array(buffer);
    this.words = new Int32Array(buffer);
    this.#bytes = new Uint8Array(buffer);
  }

  /** Forgets what was written, and returns the first position. */
  start(): number {
    this.#flushedCells = this.extraWork = 0;
    this.listener?.start();
    return 0;
  }

  /** How many cells come before `at`, those that were flushed included. */
  position(at: number): number {
    return this.#flushedCells + at;
  }

  finish(at: number, out: Uint32Array, offset: number): void {
    const cells = this.#flushedCells + at;
    if (cells <= SHORT_CELLS) hashWords(this.words, 0, 2 * at, 2 * cells, out, offset);
    else {
      checkSize(cells);
      const end = (at + STRIPE_CELLS - 1) & -STRIPE_CELLS;
      for (let word = 2 * at; word < 2 * end; word++) this.words[word] = 0;
      this.#absorb(end);
      hashWords(this.words, LANES_AT, LANES_AT + 2 * LANES, 2 * cells, out, offset);
    }
  }

  /** Hashes the whole stripes, and moves the rest to the front. */
  flush(at: number): number {
    const end = at & -STRIPE_CELLS;
    this.#absorb(end);
    checkSize(this.#flushedCells);
    for (let word = 2 * end; word < 2 * at; word++) this.words[word - 2 * end] = this.words[word] as number;
    return at - end;
  }

  cell(low: number, high: number, at: number): number {
    this.words[2 * at] = low;
    this.words[2 * at + 1] = high;
    return at + 1 < FULL_CELLS ? at + 1 : this.flush(at + 1);
  }

  /** Anything but an object. */
  primitive(value: unknown, at: number): number {
    if (typeof value === 'number') {
      if (Number.isNaN(value)) {
        this.listener?.nan?.();
        return this.cell(0, NAN, at);
      }
      this.floats[at] = value;
      return at + 1 < FULL_CELLS ? at + 1 : this.flush(at + 1);
    }
    if (typeof value === 'string') return this.text(STRING, value, at);
    if (typeof value === 'boolean') return this.cell(value ? 3 : 2, CONSTANT, at);
    if (typeof value === 'bigint') return this.text(BIGINT, value.toString(16), at);
    if (value) this.listener?.primitive(value as object | symbol, this.position(at));
    if (typeof value === 'symbol') return this.text(SYMBOL, value.description ?? '', at);
    return this.cell(value === undefined ? 0 : value === null ? 1 : 4, CONSTANT, at);
  }

  text(tag: number, text: string, start: number): number {
    const { length } = text;
    let at = this.cell(length, tag, start);
    let unit = 0;
    for (; unit + 4 <= length; unit += 4) at = this.cell(pairAt(text, unit), pairAt(text, unit + 2), at);
    if (unit === length) return at;
    const low = unit + 1 < length ? pairAt(text, unit) : text.charCodeAt(unit);
    return this.cell(low, unit + 2 < length ? text.charCodeAt(unit + 2) : 0, at);
  }

  /** All of an object but its `values`. */
  header(parts: Parts, start: number): number {
    const { kind, shape, elements } = parts;
    if (elements) return this.binary(kind, elements, start);
    let at = start;
    if (kind !== 'Object') at = this.cell(countItems(parts), OBJECT + KIND_NUMBERS[kind], at);
    return shape ? this.fields(shape, at) : at;
  }

  fields({ keys, digest }: Shape, start: number): number {
    if (keys.length > SLACK_CELLS) this.extraWork += DICTIONARY_WORK * keys.length;
    const at = this.cell(keys.length, OBJECT, start);
    return this.cell((digest[0] as number) | 0, (digest[1] as number) | 0, at);
  }

  binary(kind: Kind, elements: TypedArray, start: number): number {
    const { byteLength, BYTES_PER_ELEMENT: size } = elements;
    checkSize(byteLength / 8);
    this.extraWork += BINARY_WORK + (byteLength >> 6) - (byteLength >> 3);
    let at = this.cell(byteLength, OBJECT + KIND_NUMBERS[kind], start);
    // Asking a small array for its buffer would make the engine allocate one.
    const buffer = byteLength > 8 * (FULL_CELLS - at) ? elements.buffer : undefined;
    for (let done = 0; done < byteLength; ) {
      const count = Math.min(byteLength - done, 8 * (FULL_CELLS - at));
      const end = at + ((count + 7) >> 3);
      this.floats[end - 1] = 0;
      if (buffer) this.#bytes.set(new Uint8Array(buffer, elements.byteOffset + done, count), 8 * at);
      else (size === 1 ? this.#bytes : this.#view(kind)).set(elements as Uint8Array, (8 * at) / size);
      if (kind === 'Float64Array' || kind === 'Float32Array' || kind === 'Float16Array') {
        this.unifyNaNs(size, at, end);
      }
      done += count;
      at = end < FULL_CELLS ? end : this.flush(end);
    }
    return at;
  }

  /** Gives every NaN among the floats of `size` bytes in the cells `start..end` the same bits. */
  protected unifyNaNs(size: number, start: number, end: number): void {
    const { words } = this;
    if (size === 8) {
      for (let at = start; at < end; at++) {
        if (!Number.isNaN(this.floats[at])) continue;
        words[2 * at] = 0;
        words[2 * at + 1] = NAN;
        this.listener?.nan?.();
      }
    } else if (size === 4) {
      for (let at = 2 * start; at < 2 * end; at++) {
        if (((words[at] as number) & 0x7fffffff) <= 0x7f800000) continue;
        words[at] = 0x7fc00000;
        this.listener?.nan?.();
      }
    } else {
      const halves = this.#view('Uint16Array');
      for (let at = 4 * start; at < 4 * end; at++) {
        if (((halves[at] as number) & 0x7fff) > 0x7c00) halves[at] = 0x7e00;
      }
    }
  }

  /** Mixes the first `cells` into the lanes of the hash. */
  protected absorbStripes(cells: number): void {
    absorbStripes(this.words, 2 * cells, LANES_AT);
  }

  #absorb(cells: number): void {
    for (let lane = 0; this.#flushedCells === 0 && lane < LANES; lane++) {
      this.words[LANES_AT + lane] = MULTIPLIER_A ^ lane;
      this.words[LANES_AT + LANES + lane] = MULTIPLIER_B;
    }
    if (cells > 0) this.absorbStripes(cells);
    this.#flushedCells += cells;
  }

  #view(kind: Kind): Uint8Array {
    this.#views[kind] ??= viewAs(kind, this.floats.buffer);
    return this.#views[kind];
  }
}

function pairAt(text: string, unit: number): number {
  return text.charCodeAt(unit) | (text.charCodeAt(unit + 1) << 16);
}
