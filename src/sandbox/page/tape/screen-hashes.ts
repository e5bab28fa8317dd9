import { type Method, watchCalls } from '../../patching.ts';
import type { GameWindow } from '../page-window.ts';

/** The calls that say where things are. Hashing all would cost a player's frames too much. */
const PLACING =
  'fillRect strokeRect fillText drawImage arc moveTo translate rotate setTransform bufferData bufferSubData uniformMatrix3fv uniformMatrix4fv';
const MOST_WORDS = 4096;

const mix = (hash: number, word: number) => (Math.imul(hash ^ word, 0x01000193) + (hash >>> 16)) | 0;

function mixText(hash: number, text: string): number {
  let mixed = hash;
  for (let at = 0; at < text.length; at++) mixed = mix(mixed, text.charCodeAt(at));
  return mixed;
}

/** Numbers count to a sixteenth, as the last bits of a sine differ between browsers. */
function mixValue(hash: number, value: unknown): number {
  if (typeof value === 'number') return mix(hash, Math.round(16 * value));
  if (typeof value === 'string') return mixText(hash, value);
  if (!ArrayBuffer.isView(value) || value.byteOffset % 4 !== 0) return hash;
  return new Int32Array(value.buffer, value.byteOffset, Math.min(MOST_WORDS, value.byteLength >> 2)).reduce(
    mix,
    hash,
  );
}

/** Hashes what a page shows, cheaply enough for a player's machine, so that a replay can tell whether it shows the same. */
export class ScreenHashes {
  private readonly window: GameWindow;
  private readonly watched = new Set<object>();
  /** Absent while nothing is hashed. */
  private drawn: number | undefined;

  constructor(window: GameWindow) {
    this.window = window;
    watchCalls(window.HTMLCanvasElement.prototype, 'getContext', (_, context) => {
      const prototype = context && Object.getPrototypeOf(context);
      if (!prototype || this.watched.size === this.watched.add(prototype).size) return;
      for (const key of PLACING.split(' '))
        if (key in prototype) prototype[key] = this.hashing(prototype[key]);
    });
  }

  private hashing(real: Method): Method {
    const hashes = this;
    return function (this: unknown, ...args) {
      if (hashes.drawn !== undefined) hashes.add(...args);
      return real.apply(this, args);
    };
  }

  private add(...values: unknown[]): void {
    if (this.drawn !== undefined) this.drawn = values.reduce<number>(mixValue, this.drawn);
  }

  /** How many random numbers are drawn is hashed too. */
  readonly countRandom = (drawn: number): number => {
    this.add(1);
    return drawn;
  };

  /** Gives the hash of what was drawn since the last call, if that call said to hash it. */
  takeDrawn(hashesNext: boolean): number | undefined {
    const { drawn } = this;
    this.drawn = hashesNext ? 0 : undefined;
    return drawn === undefined ? drawn : drawn >>> 0;
  }

  /** Of the document's words, its classes, and the whole numbers in its inline styles. */
  text(): number {
    const { document } = this.window;
    const walker = document.createTreeWalker(
      document.body ?? document,
      NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT,
    );
    let hash = 0;
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.nodeType === Node.ELEMENT_NODE) {
        const numbers = (node as Element).getAttribute('style')?.replace(/\.\d+|\D/g, '');
        hash = mixText(hash, ((node as Element).getAttribute('class') ?? '') + (numbers ?? ''));
      } else if (!/script|style/.test(node.parentElement?.localName ?? ''))
        hash = mixText(hash, (node as Text).data.trim());
    }
    return hash >>> 0;
  }
}
