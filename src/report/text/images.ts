// The sentences about golden images that the terminal and their page share.
import type { DifferingImage, ImageComparison } from '../../verify/recordings/results.ts';
import { count } from '../../verify/results/wording.ts';

/** How many differ, and by what measure. */
export function describeImages({ compared, differing, threshold, tolerance }: ImageComparison): string {
  const { length } = differing;
  const outcome =
    length > 0
      ? `${length} of ${count(compared, 'image')} ${length === 1 ? 'differs' : 'differ'}`
      : `${count(compared, 'image')} ${compared === 1 ? 'matches' : 'match'}`;
  return `${outcome} (tolerance: ${count(tolerance, 'pixel')} with a colour more than ${100 * threshold}% off)`;
}

export function describeDifferingImage({ pixels, sizes }: DifferingImage): string {
  if (sizes) return `it was ${sizes.expected}, and is now ${sizes.actual}`;
  return `${count(pixels, 'pixel')} ${pixels === 1 ? 'differs' : 'differ'}`;
}

export function describeBrowsers({ browsers: { expected, actual } }: ImageComparison): string | undefined {
  if (expected === actual) return undefined;
  return `The images were taken on ${expected}, and today's on ${actual}. Browsers may draw text and edges differently.`;
}
