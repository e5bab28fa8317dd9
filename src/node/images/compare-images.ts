import { readdir, rm, rmdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Screen } from '../../protocol/page.ts';
import { STYLE } from '../../report/html/style.ts';
import type { ImageFailure } from '../../report/image-page.ts';
import { formatImagePage } from '../../report/image-page.ts';
import type { DifferingImage, ImageComparison } from '../../verify/recordings/results.ts';
import { assetsOf } from '../files/html-report.ts';
import { folderName, shortHash } from '../files/replay-folder.ts';
import { shownPath } from '../files/source-lines.ts';
import { writeText } from '../files/write-text.ts';
import { markDifference } from './difference.ts';
import { pixelsOf, readGoldenImage, stemOf } from './golden-images.ts';
import { encodePng, type Pixels } from './png.ts';

/** Colours this close count as the same, where black is 1 from white. It allows for rounding, and little more. */
const COLOR_THRESHOLD = 0.02;

export interface ImageSettings {
  readonly replayFile: string;
  readonly simulation: string;
  /** The pixels of one image that may differ. */
  readonly tolerance: number;
  /** The folder under which a failure's images are written. */
  readonly out: string;
  readonly browsers: ImageComparison['browsers'];
}

const sizeOf = ({ width, height }: Pixels) => `${width}×${height}`;
const toBase64 = (pixels: Pixels) => encodePng(pixels).toString('base64');

/** The first of these screens that differs from its like in another run. */
export function firstUnsteady(screens: readonly Screen[], again: readonly Screen[]): number | undefined {
  return screens.find((screen, index) => {
    const other = again[index] as Screen;
    return (
      screen.png !== other.png &&
      markDifference(pixelsOf(screen), pixelsOf(other), COLOR_THRESHOLD).pixels > 0
    );
  })?.frame;
}

async function findFailure(screen: Screen, settings: ImageSettings): Promise<ImageFailure | undefined> {
  const [expected, actual] = [await readGoldenImage(settings.replayFile, screen.frame), pixelsOf(screen)];
  const hasSameSize = sizeOf(expected) === sizeOf(actual);
  if (hasSameSize && expected.data.equals(actual.data)) return undefined;
  const difference = markDifference(expected, actual, COLOR_THRESHOLD);
  if (hasSameSize && difference.pixels <= settings.tolerance) return undefined;
  return {
    frame: screen.frame,
    ...{ expected: toBase64(expected), actual: toBase64(actual), difference },
    ...(!hasSameSize && { sizes: { expected: sizeOf(expected), actual: sizeOf(actual) } }),
  };
}

async function writeFailures(folder: string, failures: readonly ImageFailure[], page: string) {
  const write = async (name: string, content: string | Buffer) => {
    const file = shownPath(join(folder, name));
    await writeText(file, content);
    return file;
  };
  const files: DifferingImage['files'][] = [];
  for (const { frame, expected, actual, difference } of failures) {
    const image = (side: string, png: string) =>
      write(`frame-${frame}.${side}.png`, Buffer.from(png, 'base64'));
    files.push({
      expected: await image('expected', expected),
      actual: await image('actual', actual),
      difference: await image('difference', difference.png),
    });
  }
  return { files, page: await write('index.html', page) };
}

/** What an earlier failure left would be taken for today's. Any other file there is the user's, and keeps the folder. */
async function removeFailures(folder: string): Promise<void> {
  for (const name of await readdir(folder))
    if (/^(index\.html|frame-\d+\.(expected|actual|difference)\.png)$/.test(name))
      await rm(join(folder, name));
  await rmdir(folder);
}

/** Compares screens with a replay's golden images. For those that differ, it writes all three images and a page of them. */
export async function compareImages(
  screens: readonly Screen[],
  settings: ImageSettings,
): Promise<ImageComparison> {
  const { replayFile, simulation, tolerance, out, browsers } = settings;
  const failures: ImageFailure[] = [];
  for (const screen of screens) {
    const failure = await findFailure(screen, settings);
    if (failure) failures.push(failure);
  }
  const differing = failures.map(({ frame, difference, sizes }) => ({
    frame,
    pixels: difference.pixels,
    ...(sizes && { sizes }),
  }));
  const comparison = { compared: screens.length, threshold: COLOR_THRESHOLD, tolerance, browsers, differing };
  // Replays in several folders can have one name.
  const name = `${basename(stemOf(replayFile))}-${shortHash(resolve(replayFile))}.images`;
  const folder = join(out, folderName(simulation), name);
  await removeFailures(folder).catch(() => {});
  if (failures.length === 0) return comparison;
  try {
    const { files, page } = await writeFailures(
      folder,
      failures,
      formatImagePage(replayFile, comparison, failures, assetsOf(STYLE)),
    );
    return {
      ...comparison,
      page,
      differing: differing.map((image, index) => ({ ...image, files: files[index] })),
    };
  } catch (error) {
    // The verdict stands without them.
    return { ...comparison, notWritten: (error as Error).message };
  }
}
