import { Refusal } from '../contract/refusal.ts';
import { MAX_FILE_DEPTH, MAX_FILE_OBJECTS } from './limits.ts';

/** The quote that closes the string opened at `start`, or the text's length. */
export function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

interface Scanned {
  /** Where its closing bracket is. Absent if the text ends first. */
  readonly close?: number;
  readonly depth: number;
  /** Where the last whole object of an array directly inside it ends; 0 if it has no such array. */
  readonly intactLength: number;
}

/**
 * Follows the brackets of the array or object that opens at `open`, and builds nothing, so that a text which is past a
 * limit is refused before it is parsed. `onComma` hears of the commas between its own members.
 */
export function scanJson(text: string, open: number, onComma?: (at: number) => void): Scanned {
  let depth = 0;
  let deepest = 0;
  let objects = 0;
  let inList = false;
  let intactLength = 0;
  for (let at = open, { length } = text; at < length; at++) {
    const code = text.charCodeAt(at);
    switch (code) {
      case 0x22: // "
        at = closingQuote(text, at);
        break;
      case 0x2c: // ,
        if (depth === 1) onComma?.(at);
        break;
      case 0x5b: // [
      case 0x7b: // {
        if (++depth > deepest) deepest = depth;
        if (depth > MAX_FILE_DEPTH)
          throw new Refusal(`nests more than ${MAX_FILE_DEPTH} deep, which is the limit`);
        if (++objects > MAX_FILE_OBJECTS)
          throw new Refusal(`holds more than ${MAX_FILE_OBJECTS} arrays and objects, which is the limit`);
        if (depth === 2) inList = code === 0x5b;
        if (depth === 2 && inList) intactLength = at + 1;
        break;
      case 0x5d: // ]
      case 0x7d: // }
        if (--depth === 0) return { close: at, depth: deepest, intactLength };
        if (depth === 2 && inList) intactLength = at + 1;
    }
  }
  return { depth: deepest, intactLength };
}
