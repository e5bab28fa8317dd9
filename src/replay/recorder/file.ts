import { MAX_FILE_BYTES, MAX_FILE_OBJECTS } from '../limits.ts';
import {
  END_PIECE,
  formatHeader,
  type Header,
  PIECES_CLOSE,
  PIECES_OPEN,
  PIECES_SEPARATOR,
} from '../pieces.ts';

/** Takes a file's text, one part after another. */
export type Sink = (text: string) => void;

/** Room for this many bytes is room for one array or object, so that a file stays within both limits. */
const BYTES_PER_OBJECT = MAX_FILE_BYTES / MAX_FILE_OBJECTS;

/** At least the text's length in UTF-8. */
function countBytes(text: string): number {
  const bytes = text.length + 2 * text.replace(/[ -~]+/g, '').length;
  return Math.max(bytes, Math.ceil(BYTES_PER_OBJECT * text.replace(/[^[{]+/g, '').length));
}

/** A recording's file as it grows. It stays within the size that can be read again. */
export class RecorderFile {
  /** Pieces did not fit, so the file will say that it is cut off. */
  full = false;
  readonly #parts: string[];
  readonly #sink: Sink | undefined;
  #sent = 0;
  #roomBytes: number;

  constructor(header: Header, sink: Sink | undefined) {
    const start = formatHeader(header) + PIECES_OPEN;
    this.#parts = [start];
    this.#sink = sink;
    this.#roomBytes = MAX_FILE_BYTES - countBytes(start + PIECES_SEPARATOR + END_PIECE + PIECES_CLOSE);
  }

  add(piece: string): void {
    const part = this.#parts.length > 1 ? PIECES_SEPARATOR + piece : piece;
    const bytes = countBytes(part);
    this.full ||= bytes > this.#roomBytes;
    if (this.full) return;
    this.#roomBytes -= bytes;
    this.#parts.push(part);
    this.#send();
  }

  /** The whole file as if it ended now. The earliest of `lastPieces` are dropped if they do not all fit. */
  text(lastPieces: readonly string[]): string {
    return this.#parts.join('') + this.#ending(lastPieces);
  }

  close(lastPieces: readonly string[]): void {
    this.#send();
    this.#sink?.(this.#ending(lastPieces));
  }

  #ending(lastPieces: readonly string[]): string {
    if (this.full) return PIECES_CLOSE;
    const parts = [...lastPieces, END_PIECE].map((piece) => PIECES_SEPARATOR + piece);
    let overBytes = parts.slice(0, -1).reduce((sum, part) => sum + countBytes(part), 0) - this.#roomBytes;
    while (overBytes > 0) overBytes -= countBytes(parts.shift() as string);
    return parts.join('') + PIECES_CLOSE;
  }

  /** If the sink throws, the same part is sent again next time, so that the file has no gap. */
  #send(): void {
    for (; this.#sent < this.#parts.length; this.#sent++) this.#sink?.(this.#parts[this.#sent] as string);
  }
}
