import { crc32, deflateSync } from 'node:zlib';

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const bytes = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(body), bytes.length - 4);
  return bytes;
}

/** A PNG with this header and these unpacked rows, whether or not they fit it. */
export function pngFile({ width, height, depth = 8, colorType = 2, isInterlaced = false, palette }, rows) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, Number(isInterlaced)]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    chunk('tEXt', Buffer.from('Software\0an editor')),
    ...(palette ? [chunk('PLTE', Buffer.from(palette.flat()))] : []),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** The first column and row of each pass of Adam7, and its steps. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** An image as an editor might save it. `bytesAt` gives a pixel's bytes. */
export function savedAs(header, bytesAt) {
  const bytes = [];
  for (const [left, top, across, down] of header.isInterlaced ? PASSES : [[0, 0, 1, 1]]) {
    for (let y = top; y < header.height && left < header.width; y += down) {
      bytes.push(0);
      for (let x = left; x < header.width; x += across) bytes.push(...bytesAt(x, y));
    }
  }
  return pngFile(header, Buffer.from(bytes));
}
