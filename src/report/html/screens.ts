import type { Failed } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { type Content, type Markup, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Where two images differ. */
export interface MarkedDifference {
  readonly pixels: number;
  /** Of the part that both images have. */
  readonly width: number;
  readonly height: number;
  /** Around the pixels that differ there. */
  readonly box: Box | undefined;
  /** The first image, faded, with those pixels in red. In base64. */
  readonly png: string;
}

/** Compares two PNGs in base64. */
export type MarkScreens = (expected: string, actual: string) => MarkedDifference | undefined;

export interface LabelledImage {
  readonly label: string;
  /** In base64. */
  readonly png: string;
}

/** The room around a difference, in pixels of the image. */
const OUTLINE_GAP = 10;

/** A few pixels are easy to miss in an image that is scaled down, so they are outlined. */
function outline({ width, height, box }: MarkedDifference): Content {
  if (!box) return undefined;
  return markup`<svg viewBox="0 0 ${width} ${height}" aria-hidden="true"><rect x="${box.x - OUTLINE_GAP}" y="${box.y - OUTLINE_GAP}" width="${box.width + 2 * OUTLINE_GAP}" height="${box.height + 2 * OUTLINE_GAP}" rx="6"/></svg>`;
}

/** Clicking one makes it as wide as the report, with no script. */
function figure(side: string, { label, png }: LabelledImage, over?: Content): Markup {
  const name = cut(label, 80);
  return markup`<figure><figcaption class="${side}">${name}</figcaption><label><input type="checkbox" aria-label="Enlarge: ${name}"><img alt="${name}" src="data:image/png;base64,${png}">${over}</label></figure>`;
}

/** Two images, and beside them their difference if there is one. */
export function imagePair(
  expected: LabelledImage,
  actual: LabelledImage,
  difference?: MarkedDifference,
): Markup {
  return markup`<div class="images">${figure('expected', expected)}${figure('actual', actual)}${
    difference?.box &&
    figure(
      'muted',
      { label: `difference: ${count(difference.pixels, 'pixel')}`, png: difference.png },
      outline(difference),
    )
  }</div>`;
}

/** What a page showed when it failed. */
export function screensBlock({ screens, labels, frame }: Failed, mark: MarkScreens): Content {
  if (!screens) return undefined;
  const { expected, actual } = screens;
  const title = markup`<h4>The ${expected ? 'screens' : 'screen'} at frame ${expected ? frame : actual.frame}</h4>`;
  if (!expected) {
    const label = actual.frame < frame ? 'the last frame that was finished' : 'as it failed';
    return markup`<section class="screens">${title}<div class="images">${figure('muted', { label, png: actual.png })}</div></section>`;
  }
  const labelled = (label: string, screen: typeof actual) => ({
    label: screen.frame === frame ? label : `${label}, which got only to frame ${screen.frame}`,
    png: screen.png,
  });
  const difference = mark(expected.png, actual.png);
  return markup`<section class="screens">${title}
${imagePair(labelled(labels.expected, expected), labelled(labels.actual, actual), difference)}
${difference?.pixels === 0 && markup`<p class="muted">Every pixel is the same: what differs does not show in this frame.</p>`}
</section>`;
}
