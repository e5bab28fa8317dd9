/** The first frame, from `from` on, whose digest differs, among those that both have. */
export function firstDifference(a: Uint32Array, b: Uint32Array, from = 0): number | undefined {
  const words = Math.min(a.length, b.length);
  for (let word = 2 * from; word < words; word++) if (a[word] !== b[word]) return word >>> 1;
  return undefined;
}

/** The same, for digests that are 0 in the frames that were not looked at. */
export function firstSampledDifference(a: Uint32Array, b: Uint32Array, from = 0): number | undefined {
  for (let word = 2 * from; word < Math.min(a.length, b.length); word += 2) {
    const areRead = (a[word] || a[word + 1]) && (b[word] || b[word + 1]);
    if (areRead && (a[word] !== b[word] || a[word + 1] !== b[word + 1])) return word >>> 1;
  }
  return undefined;
}
