/** A file's text, and how to send it on once it has been changed. */
export interface Decoded {
  readonly text: string;
  /** `latin1` stands for any encoding of one or more bytes that the page has to declare itself. */
  readonly encoding: 'utf8' | 'latin1';
}

export function decodeText(bytes: Uint8Array): Decoded {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const label = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  try {
    return { text: new TextDecoder(label, { fatal: true }).decode(bytes), encoding: 'utf8' };
  } catch {
    return { text: Buffer.from(bytes).toString('latin1'), encoding: 'latin1' };
  }
}
