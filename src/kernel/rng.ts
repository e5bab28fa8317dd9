import { expectString, refuseSave, show } from './arguments.ts';
import { deriveOrigin, foldText } from './seed.ts';

const MULBERRY_INCREMENT = 0x6d2b79f5;
const SEED_FOR_ZERO = 0x9e3779b9;
const UINT32_COUNT = 2 ** 32;

/** A generator and its named streams, as plain JSON data. */
export interface RngState {
  readonly seed: number;
  readonly increment: number;
  readonly state: number;
  /** Sorted by label. */
  readonly streams: readonly (readonly [label: string, state: RngState])[];
}

const isUint32 = (value: number) => value >>> 0 === value;

function isRngState(saved: RngState | undefined): boolean {
  return (
    Array.isArray(saved?.streams) &&
    [saved.seed, saved.increment, saved.state].every(isUint32) &&
    saved.increment % 2 === 1 &&
    saved.streams.every((entry) => typeof entry?.[0] === 'string' && isRngState(entry[1]))
  );
}

/**
 * For each generator, the streams that it made after a save to which it then went back. They may still be in use, but
 * they are out of its fields until asked for again, so that it compares equal to the generator that was saved.
 */
const rewound = new WeakMap<Rng, Map<string, Rng>>();

/** mulberry32. Its state is in ordinary fields, where the verifier can compare it. */
export class Rng {
  private seed: number;
  private increment = MULBERRY_INCREMENT;
  private state: number;
  /** Not a Map, whose order would make the order of creation part of the state. */
  private readonly streams: Record<string, Rng> = Object.create(null);

  constructor(seed: number) {
    if (!Number.isInteger(seed)) {
      throw new RangeError(
        `A seed must be a finite integer, not ${show(seed)}. For text, use seedFromString.`,
      );
    }
    this.seed = seed >>> 0 || SEED_FOR_ZERO;
    this.state = this.seed;
  }

  /** A new generator that goes on from a save. */
  static from(saved: RngState): Rng {
    const rng = new Rng(1);
    rng.restore(saved);
    return rng;
  }

  nextU32(): number {
    this.state = (this.state + this.increment) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return (bits ^ (bits >>> 14)) >>> 0;
  }

  /** In [0, 1). */
  nextFloat(): number {
    return this.nextU32() / UINT32_COUNT;
  }

  /** Uniform over [lo, hi). */
  nextInt(lo: number, hi: number): number {
    const size = hi - lo;
    if (!Number.isSafeInteger(lo) || !Number.isSafeInteger(hi) || size <= 0 || size > UINT32_COUNT) {
      throw new RangeError(
        `nextInt(${show(lo)}, ${show(hi)}) needs safe integers with lo < hi, at most 2^32 apart.`,
      );
    }
    // Draws past the last whole multiple of `size` would favour the low results.
    const evenBelow = UINT32_COUNT - (UINT32_COUNT % size);
    let draw = this.nextU32();
    while (draw >= evenBelow) draw = this.nextU32();
    return lo + (draw % size);
  }

  /** A new generator at each call, for one draw of this one. Children can overlap: prefer `stream`. */
  split(label: string): Rng {
    expectString('split(): label', label);
    return new Rng(foldText(this.nextU32(), label));
  }

  /** The stream of that name. It takes no draw, and depends on this generator's seed and the label alone. */
  stream(label: string): Rng {
    expectString('stream(): label', label);
    this.streams[label] ??= rewound.get(this)?.get(label) ?? Rng.from(this.unusedStream(label));
    return this.streams[label];
  }

  save(): RngState {
    const all = this.allStreams();
    const streams: [string, RngState][] = [];
    for (const label of [...all.keys()].sort()) {
      const saved = (all.get(label) as Rng).save();
      const used = saved.state !== saved.seed || saved.streams.length > 0;
      if (used || label in this.streams) streams.push([label, saved]);
    }
    return { seed: this.seed, increment: this.increment, state: this.state, streams };
  }

  /** Goes back to a save in place. Streams handed out earlier stay valid, and go back with it. */
  restore(saved: RngState): void {
    if (!isRngState(saved)) refuseSave('Rng');
    this.adopt(saved);
  }

  private adopt(saved: RngState): void {
    this.seed = saved.seed;
    this.increment = saved.increment;
    this.state = saved.state;
    const younger = this.allStreams();
    for (const [label, stream] of saved.streams) {
      this.stream(label).adopt(stream);
      younger.delete(label);
    }
    for (const [label, stream] of younger) {
      stream.adopt(this.unusedStream(label));
      delete this.streams[label];
    }
    rewound.set(this, younger);
  }

  private allStreams(): Map<string, Rng> {
    return new Map([...(rewound.get(this) ?? []), ...Object.entries(this.streams)]);
  }

  private unusedStream(label: string): RngState {
    const origin = deriveOrigin({ seed: this.seed, increment: this.increment }, label);
    return { ...origin, state: origin.seed, streams: [] };
  }
}
