/** The `Uint8Array` in which a bundle with counters notes each block that runs. */
export const HITS = '__helioHits';

/** In a bundle for the `code` probes: the global that takes the counters' place, and the one that is called after each write. */
export const CODE_GLOBALS = { blocks: '__helioBlocks', wrote: '__helioWrote' } as const;

/**
 * A call of a source that takes no arguments is given `...mark(number, line)`, which is none. That tells the holds where
 * the call is, without a stack.
 */
export const MARK_GLOBAL = '__helioMark';

/** Comes before each insertion. None can come after one, since a function's text ends with its last token. */
export const COUNTER_MARK = '/*helio-counter*/';

const INSERTION =
  /\/\*helio-counter\*\/(?:[({;]__helioHits\[\d+\]=1[,;]|else\{__helioHits\[\d+\]=1\}|__helioWrote\(|helioImport\(\(a(?:,b)?\)=>|\(a(?:,b)?\)\)|;\(globalThis\.__helioVariables[^;]*;|\.\.\.__helioMark\(\d+,\d+\)|[)}])/g;

/** Any part of a bundle, as it was before it got its counters. */
export function withoutCounters(code: string): string {
  return code.includes(COUNTER_MARK) ? code.replace(INSERTION, '') : code;
}

/** Where a column of a line without its counters is in the line with them. Both count from 0. */
export function columnWithCounters(line: string, column: number): number {
  let shifted = column;
  for (const { index, 0: insertion } of line.matchAll(INSERTION)) {
    if (index >= shifted) break;
    shifted += insertion.length;
  }
  return shifted;
}

/** V8 quotes a function's text in some errors, and spells out the callee in others: `(a || (hits[1] , b)).f`. */
export function plainMessage(message: string): string {
  const text = withoutCounters(message);
  const found = /\(__helioHits\[\d+\] , /.exec(text);
  if (!found) return text;
  const start = found.index + found[0].length;
  let end = start;
  for (let depth = 0; end < text.length && (depth > 0 || text[end] !== ')'); end++)
    depth += Number(text[end] === '(') - Number(text[end] === ')');
  return plainMessage(text.slice(0, found.index) + text.slice(start, end) + text.slice(end + 1));
}
