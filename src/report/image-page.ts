import type { DifferingImage, ImageComparison } from '../verify/recordings/results.ts';
import { htmlDocument, type PageAssets } from './html/document.ts';
import { imagePair, type MarkedDifference } from './html/screens.ts';
import { describeBrowsers, describeDifferingImage, describeImages } from './text/images.ts';
import { type Markup, markup } from './text/markup.ts';

/** A golden image and today's screen, as PNGs in base64. */
export interface ImageFailure extends Pick<DifferingImage, 'frame' | 'sizes'> {
  readonly expected: string;
  readonly actual: string;
  readonly difference: MarkedDifference;
}

function card({ expected, actual, difference, ...image }: ImageFailure): Markup {
  return markup`<article class="failure diverged">
<header><h3>Frame ${image.frame}</h3><p class="muted">${describeDifferingImage({ ...image, pixels: difference.pixels })}</p></header>
${imagePair({ label: 'expected', png: expected }, { label: 'actual', png: actual }, difference)}
</article>`;
}

/** The page that shows the golden images of one replay that differ. It has no script. */
export function formatImagePage(
  replayFile: string,
  comparison: ImageComparison,
  failures: readonly ImageFailure[],
  assets: PageAssets,
): string {
  const browsers = describeBrowsers(comparison);
  const body = markup`<header class="top"><h1>helio-verify</h1><p class="muted">golden images</p></header>
<main class="simulation">
<header><h2>${replayFile}</h2><p class="muted">${describeImages(comparison)}</p></header>
${browsers !== undefined && markup`<p class="notice">${browsers}</p>`}
${failures.map(card)}
</main>`;
  return htmlDocument(replayFile, body, assets);
}
