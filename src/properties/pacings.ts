import * as fc from 'fast-check';

/** Display frame times in milliseconds, to be used in a cycle: steady rates, jitter, repeats and stalls. */
export function pacings(): fc.Arbitrary<number[]> {
  const frameMs = fc.oneof(
    { withCrossShrink: true },
    fc.constantFrom(...[30, 60, 50, 59.94, 75, 120, 144, 240].map((hertz) => 1000 / hertz)),
    fc.integer({ min: 2000, max: 70_000 }).map((microseconds) => microseconds / 1000),
    fc.constantFrom(0, 250, 5000),
  );
  return fc.array(frameMs, { minLength: 1 }).filter((times) => times.some((ms) => ms > 0));
}
