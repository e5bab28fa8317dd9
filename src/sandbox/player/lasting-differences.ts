import { type Difference, diffSnapshots } from '../../state/diff.ts';
import type { Snapshot } from '../../state/stored.ts';

/** Less than this is the rounding of sums that are equal. */
const NOISE = 1e-9;
/** A difference that keeps less of its size is dying away, as that of a camera which eases does. */
const KEPT_SHARE = 0.99;
const MOST_DIFFERENCES = 500;
const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;

/** One run's state in an earlier frame and in a later one. */
export type EarlyAndLate = readonly [early: Snapshot, late: Snapshot];

export interface LastingDifference {
  readonly path: string;
  readonly size: number;
  /** In the run that is expected, the value is the same in both frames. */
  readonly isAtRest: boolean;
}

/** Texts such as `left: 3.5px` differ by as much as their numbers do. */
function sizeOf({ expected, actual }: Difference): number {
  if (expected.replace(NUMBER, '0') !== actual.replace(NUMBER, '0')) return Infinity;
  const [ours, theirs] = [expected, actual].map((text) => (text.match(NUMBER) ?? []).map(Number));
  return Math.max(0, ...(ours ?? []).map((number, at) => Math.abs(number - (theirs?.[at] ?? 0))));
}

/** The values that differ in both frames, and no less in the later. */
export function findLasting(expected: EarlyAndLate, actual: EarlyAndLate): LastingDifference[] {
  const at = (moment: 0 | 1) =>
    diffSnapshots(expected[moment], actual[moment], MOST_DIFFERENCES).differences.filter(
      (difference) => sizeOf(difference) > NOISE,
    );
  const late = at(1);
  const early = new Map((late.length > 0 ? at(0) : []).map((difference) => [difference.path, difference]));
  return late.flatMap((difference) => {
    const [before, size] = [early.get(difference.path), sizeOf(difference)];
    return before && size >= KEPT_SHARE * sizeOf(before)
      ? { path: difference.path, size, isAtRest: before.expected === difference.expected }
      : [];
  });
}
