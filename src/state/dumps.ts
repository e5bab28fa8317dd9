import { Refusal } from '../contract/refusal.ts';

/** A string, or a whole number that a double may not hold. */
const STRING_OR_LONG = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
const HAS_LONG = /(^|[:,[])\s*-?\d{16,}\s*([,\]}]|$)/;

/** Such numbers become text, as two 64-bit values that differ in their last bits would otherwise read as one. */
function parseExactly(text: string): unknown {
  const quoted = (token: string) =>
    token[0] === '"' || Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
  return JSON.parse(HAS_LONG.test(text) ? text.replace(STRING_OR_LONG, quoted) : text);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A file of states: one JSON value, or JSON Lines with a state for each frame. */
export class Dump {
  readonly file: string;
  /** The text of each frame's state. */
  readonly frames: readonly string[];

  constructor(file: string, text: string) {
    const whole = text.trim();
    const firstEnd = whole.indexOf('\n');
    if (whole === '') throw new Refusal(`${file} is empty.`);
    this.file = file;
    this.frames = firstEnd > 0 && isJson(whole.slice(0, firstEnd)) ? whole.split(/\r?\n\s*/) : [whole];
  }

  stateAt(frame: number): unknown {
    try {
      return parseExactly(this.frames[frame] as string);
    } catch (error) {
      const where = this.frames.length > 1 ? `in the line of frame ${frame}, ` : '';
      throw new Refusal(
        `${this.file} is neither a replay file, JSON nor JSON Lines: ${where}${(error as Error).message}.`,
      );
    }
  }
}
