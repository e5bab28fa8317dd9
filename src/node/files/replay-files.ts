import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { Refusal } from '../../contract/refusal.ts';
import { formatReplay } from '../../replay/format.ts';
import { MAX_FILE_BYTES } from '../../replay/limits.ts';
import { NOT_TEXT, parseReplay, TOO_LARGE } from '../../replay/parse.ts';
import type { PageRecording, Recording, Replay } from '../../replay/replay.ts';
import { fromReplay } from '../../verify/trial/saved-failure.ts';
import { writeText } from './write-text.ts';

async function readBytes(file: string): Promise<Buffer> {
  try {
    const stats = await stat(file);
    if (stats.isDirectory()) throw new Refusal(`${file} is a folder. Name the replay files in it.`);
    if (stats.size > MAX_FILE_BYTES) throw new Refusal(`${file} ${TOO_LARGE}.`);
    if (stats.isFile()) return await readFile(file);
    // A pipe has no size, so its reading is bounded.
    const bytes = Buffer.concat(
      await createReadStream(file, { end: MAX_FILE_BYTES, highWaterMark: 2 ** 20 }).toArray(),
    );
    if (bytes.length > MAX_FILE_BYTES) throw new Refusal(`${file} ${TOO_LARGE}.`);
    return bytes;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Refusal(code === 'ENOENT' ? `${file} does not exist.` : `${file} cannot be read: ${message}.`);
  }
}

export async function readText(file: string): Promise<string> {
  // Most searches read no replay, and need not wait for this code.
  const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding-lite.js');
  const bytes = await readBytes(file);
  try {
    // As a stream, because a recording may be cut off in the middle of a character.
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw new Refusal(
      bytes[0] === 0x1f && bytes[1] === 0x8b
        ? `${file} is compressed with gzip. Unpack it first.`
        : `${file} ${NOT_TEXT}.`,
    );
  }
}

/** Reads a replay of any kind, or throws a `Refusal` that names the file and the cause. */
export async function readReplay(file: string): Promise<Replay> {
  return parseReplay(await readText(file), file, (failure) => fromReplay(failure, file));
}

export function onlyACase(file: string): Refusal {
  return new Refusal(
    `${file} is a case of a corpus, which holds nothing to compare with. Give it to \`helio-verify check\` with --from, or its folder with --corpus.`,
  );
}

export async function writeReplay(
  file: string,
  replay: Exclude<Replay, Recording | PageRecording>,
): Promise<void> {
  const text = formatReplay(replay);
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new Refusal(`${file} was not written: it ${TOO_LARGE}.`);
  await writeText(file, text);
}
