import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { Refusal } from '../../contract/refusal.ts';

/** Rows from the top, with a byte each for red, green, blue and alpha. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Buffer;
}

/** As many as 4096 by 4096. Comparing takes some 20 bytes for each. */
const MAX_PIXELS = 2 ** 24;
const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
/** Four channels of 16 bits, and at worst a byte for each pixel to begin its row. */
const MOST_BYTES_PER_PIXEL = 9;

/** By the header's colour type. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

/** Where the file's last chunk ends, and its compressed pixels. */
function readChunks(bytes: Buffer): { end: number; compressed: Buffer } {
  const parts: Buffer[] = [];
  for (let at = SIGNATURE.length; at + 12 <= bytes.length; ) {
    const [type, end] = [bytes.toString('latin1', at + 4, at + 8), at + 12 + bytes.readUInt32BE(at)];
    if (type === 'IEND') return { end, compressed: Buffer.concat(parts) };
    if (type === 'IDAT') parts.push(bytes.subarray(at + 8, end - 4));
    at = end;
  }
  throw new Refusal('is truncated or damaged');
}

/** Reads a PNG of any bit depth, colour type and interlacing. A `Refusal` says what follows the image's name. */
export function decodePng(bytes: Buffer): Pixels {
  if (bytes.toString('latin1', 0, 64).startsWith('version https://git-lfs'))
    throw new Refusal('is a Git LFS pointer, which `git lfs pull` replaces with the image');
  if (!bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE))
    throw new Refusal(bytes.length === 0 ? 'is empty' : 'is not a PNG');
  const { end, compressed } = readChunks(bytes);
  if (bytes.toString('latin1', 12, 16) !== 'IHDR' || end < 33) throw new Refusal('is truncated or damaged');
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (width * height > MAX_PIXELS)
    throw new Refusal(`is ${width}×${height}, which is more than the limit of ${MAX_PIXELS} pixels`);
  try {
    // pngjs unpacks an interlaced image without any bound, and fills one that is too short with stale memory.
    const { length } = inflateSync(compressed, { maxOutputLength: width * height * MOST_BYTES_PER_PIXEL });
    const pixelBits = bytes.readUInt8(24) * (CHANNELS[bytes.readUInt8(25)] ?? 0);
    if (length < height * (1 + Math.ceil((width * pixelBits) / 8))) throw new Error('too few rows');
    return { width, height, data: PNG.sync.read(bytes.subarray(0, end)).data };
  } catch {
    throw new Refusal('is truncated or damaged');
  }
}

export function encodePng({ width, height, data }: Pixels): Buffer {
  // The default strategy of pngjs makes a game's flat colours several times larger.
  return PNG.sync.write({ width, height, data } as PNG, {
    deflateStrategy: 0,
    deflateLevel: 6,
    filterType: 2,
  });
}
