import pixelmatch from 'pixelmatch';
import type { MarkedDifference } from '../../report/html/screens.ts';
import { decodePng, encodePng, type Pixels } from './png.ts';

const MARK = [255, 0, 64] as const;

function crop({ width: fullWidth, data }: Pixels, width: number, height: number): Buffer {
  if (fullWidth === width) return data.subarray(0, 4 * width * height);
  const rowAt = (row: number) => data.subarray(4 * fullWidth * row, 4 * (fullWidth * row + width));
  return Buffer.concat(Array.from({ length: height }, (_, row) => rowAt(row)));
}

/** The smallest rectangle around the marks. Every other pixel is grey. */
function boxAroundMarks({ width, height, data }: Pixels): MarkedDifference['box'] {
  let [left, top, right, bottom] = [width, height, -1, -1];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at] === data[at + 1]) continue;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    }
  }
  return right < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/**
 * Marks the pixels whose colours are further apart than `threshold`, where black is 1 from white. Smoothed edges
 * count like any other pixel, since a thin line consists of nothing else. So does what only the larger image has.
 */
export function markDifference(expected: Pixels, actual: Pixels, threshold: number): MarkedDifference {
  const [width, height] = [Math.min(expected.width, actual.width), Math.min(expected.height, actual.height)];
  const marked = { width, height, data: Buffer.alloc(4 * width * height) };
  const [a, b] = [crop(expected, width, height), crop(actual, width, height)];
  const options = {
    threshold,
    includeAA: true,
    alpha: 0.25,
    diffColor: [...MARK] as [number, number, number],
  };
  const within = pixelmatch(a, b, marked.data, width, height, options);
  const outside = expected.width * expected.height + actual.width * actual.height - 2 * width * height;
  const box = within > 0 ? boxAroundMarks(marked) : undefined;
  return { pixels: within + outside, width, height, box, png: encodePng(marked).toString('base64') };
}

/** For two screens of one browser, in which any difference is the game's. Nothing if one is too large to compare. */
export function markScreens(expected: string, actual: string): MarkedDifference | undefined {
  const decode = (png: string) => decodePng(Buffer.from(png, 'base64'));
  try {
    return markDifference(decode(expected), decode(actual), 0);
  } catch {
    return undefined;
  }
}
