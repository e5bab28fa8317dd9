import type { DifferingImage, ImageComparison } from '../verify/recordings/results.ts';
import { imagePair, type MarkedDifference } from './html/screens.ts';
import type { PageAssets } from './html.ts';
import { describeBrowsers, describeDifferingImage, describeImages } from './text/images.ts';
import { Markup, markup } from './text/markup.ts';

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
  { style, policy }: Omit<PageAssets, 'script'>,
): string {
  const browsers = describeBrowsers(comparison);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>helio-verify: ${replayFile}</title>
<link rel="icon" href="data:,">
<style>${new Markup(style)}</style>
</head>
<body>
<header class="top"><h1>helio-verify</h1><p class="muted">golden images</p></header>
<main class="simulation">
<header><h2>${replayFile}</h2><p class="muted">${describeImages(comparison)}</p></header>
${browsers !== undefined && markup`<p class="notice">${browsers}</p>`}
${failures.map(card)}
</main>
</body>
</html>
`.source;
}
