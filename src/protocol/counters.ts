/** The `Uint8Array` in which instrumented code notes each block that runs. */
export const HITS = '__helioHits';

/** For the `code` probes: the global that takes the counters' place, and the one that is called after each write. */
export const CODE_GLOBALS = { blocks: '__helioBlocks', wrote: '__helioWrote' } as const;

/**
 * A call of a source that takes no arguments is given `...mark(number)`, which is none. That tells the holds where
 * the call is, without a stack.
 */
export const MARK_GLOBAL = '__helioMark';

/** Each script hands this global a key, its text as it was before it was instrumented, and its fields that hold timings. */
export const TEXT_GLOBAL = '__helioText';

/** While this global is a function, a call of a closure only hands it that closure's variables. */
export const PEEK_GLOBAL = '__helioPeek';

/** A literal within a function or a class, which says where its text is in the text with this key. */
export const textTag = (key: number, start: number, end: number, isClosure: boolean) =>
  `"helio:${key}:${start}:${end}${isClosure ? ':closure' : ''}"`;

export const TEXT_TAG = /"helio:(\d+):(\d+):(\d+)(:closure)?"/g;

const INSERTED = String.raw`(?:${HITS}\[\w+\](?: ?= ?1)?|${TEXT_TAG.source})`;
const PEEK = String.raw`${PEEK_GLOBAL}\(\{[^}]*\}\)`;
const UNBRACKETED = new RegExp(
  String.raw`(;\s*)?(${INSERTED}|if \(${PEEK_GLOBAL}\) return ${PEEK});\s*|${PEEK_GLOBAL} \? ${PEEK} : `,
  'g',
);
const IN_PARENTHESES = new RegExp(String.raw`\((?:${INSERTED} ?, ?)+`);

/** V8 quotes a function's text in some errors, and spells out the callee in others: `(a || (hits[1] , b)).f`. */
export function plainMessage(message: string): string {
  const text = message.replace(UNBRACKETED, '');
  const found = IN_PARENTHESES.exec(text);
  if (!found) return text;
  const start = found.index + found[0].length;
  let end = start;
  for (let depth = 0; end < text.length && (depth > 0 || text[end] !== ')'); end++)
    depth += Number(text[end] === '(') - Number(text[end] === ')');
  return plainMessage(text.slice(0, found.index) + text.slice(start, end) + text.slice(end + 1));
}
