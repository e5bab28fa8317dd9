// The hash of docs/reference/digest.md. It is a stored format: any change here needs a new DIGEST_ALGORITHM.
// It uses 32-bit operations alone, so that it is quick both in plain JavaScript and in SIMD.

// The loops spell these out: a bundler turns constants into variables, which makes them three times slower.
export const MULTIPLIER_A = 0x9e3779b1 | 0;
export const MULTIPLIER_B = 0x85ebca77 | 0;
export const SHIFT_A = 15;
export const SHIFT_B = 13;
export const LANES = 16;

/** Hashes `words[start..end)` in a single lane, into two words of `out`. */
export function hashWords(
  words: Int32Array,
  start: number,
  end: number,
  seed: number,
  out: Uint32Array,
  offset: number,
): void {
  let a = 0x9e3779b1 ^ seed;
  let b = 0x85ebca77 | 0;
  for (let at = start; at < end; at++) {
    a = Math.imul(a ^ (words[at] as number), 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b + a, 0x85ebca77);
    b ^= b >>> 13;
  }
  a = Math.imul(a ^ b, 0x9e3779b1);
  a ^= a >>> 15;
  b = Math.imul(b + a, 0x85ebca77);
  b ^= b >>> 13;
  out[offset] = a + b;
  out[offset + 1] = b;
}

/** Mixes `words[0..end)` into the lanes, whose `a` words and then `b` words are at `lanesAt`. */
export function absorbStripes(words: Int32Array, end: number, lanesAt: number): void {
  for (let lane = 0; lane < LANES; lane++) {
    let a = words[lanesAt + lane] as number;
    let b = words[lanesAt + LANES + lane] as number;
    for (let at = lane; at < end; at += 16) {
      a = Math.imul(a ^ (words[at] as number), 0x9e3779b1);
      a ^= a >>> 15;
      b = Math.imul(b + a, 0x85ebca77);
      b ^= b >>> 13;
    }
    words[lanesAt + lane] = a;
    words[lanesAt + LANES + lane] = b;
  }
}
