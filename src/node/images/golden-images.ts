import { readFile, rm, stat } from 'node:fs/promises';
import { Refusal } from '../../contract/refusal.ts';
import type { Screen } from '../../protocol/page.ts';
import { writeText } from '../files/write-text.ts';
import { decodePng, encodePng, type Pixels } from './png.ts';

const MAX_FILE_BYTES = 64 * 2 ** 20;

/** The replay's own path with another ending. Nothing in the file goes into it but a whole number. */
export const stemOf = (replayFile: string) => replayFile.replace(/(\.replay)?\.json$/, '');

const imageFile = (replayFile: string, frame: number) => `${stemOf(replayFile)}.frame-${frame}.png`;

export function pixelsOf({ frame, png }: Screen): Pixels {
  try {
    return decodePng(Buffer.from(png, 'base64'));
  } catch (error) {
    throw new Refusal(`The screen at frame ${frame} ${(error as Error).message}.`);
  }
}

async function readImage(file: string): Promise<Pixels> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) throw new Refusal('is not a file');
    if (stats.size > MAX_FILE_BYTES)
      throw new Refusal(`is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the limit for an image`);
    return decodePng(await readFile(file));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Refusal(code === 'ENOENT' ? 'does not exist' : `cannot be read (${message})`);
  }
}

/** Refuses an image that is missing or unreadable, which is no fault of the game. */
export function readGoldenImage(replayFile: string, frame: number): Promise<Pixels> {
  const file = imageFile(replayFile, frame);
  return readImage(file).catch((error: Error) => {
    throw new Refusal(
      `${file}, a golden image, ${error.message}. Put it back beside its replay, or make it again with \`helio-verify record\`.`,
    );
  });
}

/** Gives the images' paths. One whose pixels have not changed is left as it is, so that it shows in no diff. */
export async function writeGoldenImages(replayFile: string, screens: readonly Screen[]): Promise<string[]> {
  for (const screen of screens) {
    const [file, pixels] = [imageFile(replayFile, screen.frame), pixelsOf(screen)];
    const old = await readImage(file).catch(() => undefined);
    if (old?.width !== pixels.width || !old.data.equals(pixels.data))
      await writeText(file, encodePng(pixels));
  }
  return screens.map(({ frame }) => imageFile(replayFile, frame));
}

/** An image that no replay names does no harm, so one that cannot be removed is no error. */
export async function removeGoldenImages(replayFile: string, frames: readonly number[]): Promise<void> {
  for (const frame of frames) await rm(imageFile(replayFile, frame)).catch(() => {});
}
