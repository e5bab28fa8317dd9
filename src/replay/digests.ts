import { fromBase64, toBase64 } from '../state/base64.ts';

/** Base64 of the bytes that the digests' hexadecimal digits spell. */
export function formatDigests(words: Uint32Array): string {
  const view = new DataView(new ArrayBuffer(words.byteLength));
  for (let at = 0; at < words.length; at++) view.setUint32(4 * at, words[at] as number);
  return toBase64(new Uint8Array(view.buffer));
}

export const countDigests = (text: string) => Math.floor((text.length * 6) / 64);

/** Undefined unless the text holds one or more whole digests. */
export function parseDigests(text: string): Uint32Array | undefined {
  const count = countDigests(text);
  if (count === 0 || Math.ceil((count * 64) / 6) !== text.length || /[^A-Za-z0-9+/]/.test(text))
    return undefined;
  const view = new DataView(fromBase64(text).buffer);
  return new Uint32Array(2 * count).map((_, at) => view.getUint32(4 * at));
}
