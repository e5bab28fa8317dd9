import { expectString } from './arguments.ts';

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** Folds UTF-16 code units onto `start`, as FNV-1a does. */
export function foldText(start: number, text: string): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return hash >>> 0;
}

/** 32-bit FNV-1a over UTF-16 code units. */
export function seedFromString(text: string): number {
  expectString('seedFromString(): text', text);
  return foldText(FNV_OFFSET, text);
}

/** Where a generator starts and how it moves. Together they are its identity. */
export interface Origin {
  readonly seed: number;
  readonly increment: number;
}

/** MurmurHash3's finalizer: a bijection in which every input bit reaches every output bit. */
function avalanche(word: number): number {
  let bits = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

function countBitChanges(word: number): number {
  let changes = 0;
  for (let bits = word ^ (word >>> 1); bits !== 0; bits &= bits - 1) changes++;
  return changes;
}

/**
 * The origin of a named stream. The label is absorbed into 64 bits: with FNV's 32, two labels that
 * collide (`costarring` and `liquid` do) would be one stream.
 */
export function deriveOrigin(parent: Origin, label: string): Origin {
  let low = parent.seed;
  let high = parent.increment;
  const absorb = (word: number) => {
    low = avalanche((low ^ word) + high);
    high = avalanche((high ^ low) + 0x9e3779b9);
  };
  absorb(label.length);
  for (let at = 0; at < label.length; at++) absorb(label.charCodeAt(at));
  absorb(0);
  // An odd increment visits all 2^32 states. One with many equal bits in a row changes too few bits a draw.
  const odd = high | 1;
  return { seed: low >>> 0, increment: (countBitChanges(odd) < 12 ? odd ^ 0xaaaaaaaa : odd) >>> 0 };
}
