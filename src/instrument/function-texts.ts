import type { AnyNode } from 'acorn';
import { TEXT_GLOBAL, textTag } from '../protocol/counters.ts';
import { hashText } from '../state/strict/labels.ts';
import { Edits } from './edits.ts';
import type { ParsedScript } from './script.ts';
import { calleeOf, type TextRange } from './syntax.ts';
import { findTimings } from './timings.ts';

/** The code without its calls of the compiler's helper for names, which a copy of a function would not find. */
export function portableCode({ code, uses }: ParsedScript): string {
  const edits = new Edits(code);
  for (const { node } of uses)
    if (calleeOf(node) === '__name') edits.replace({ start: node.start, end: node.start + 6 }, 'Object');
  return edits.apply().code;
}

/** A string literal that may stand in an inline script too, and on one line. */
const quote = (text: string) =>
  JSON.stringify(text).replace(
    /[<\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/**
 * Games compile functions again from their text, or send that to a worker. So each function and class gets a tag, which
 * does nothing, and by which `toString` finds its text as it was. Gives the statement that hands that text over.
 */
export function keepTexts(script: ParsedScript, edits: Edits, closures: ReadonlySet<AnyNode>): string {
  const classes = script.uses.filter(
    ({ node, holder }) => node.type === 'ClassBody' && script.findOrigin(holder.start),
  );
  const ranges: TextRange[] = [
    ...script.functions.map(({ text }) => text),
    ...classes.map(({ holder }) => holder),
  ];
  if (ranges.length === 0) return '';
  // A page's bundle may begin with megabytes of libraries.
  const from = ranges.reduce((least, { start }) => Math.min(least, start), Infinity);
  const text = portableCode(script).slice(
    from,
    ranges.reduce((most, { end }) => Math.max(most, end), 0),
  );
  const key = hashText(text) >>> 0;
  const tag = ({ start, end }: TextRange, node: AnyNode) =>
    textTag(key, start - from, end - from, closures.has(node));
  for (const { node, text: range } of script.functions) edits.runOnEntry(node, tag(range, node));
  for (const { node, holder } of classes) edits.insert(node.start + 1, `static{${tag(holder, node)}}`);
  const timings = [...findTimings(script)].filter((holder) => typeof holder === 'string');
  return `globalThis.${TEXT_GLOBAL}?.(${key},${quote(text)},[${timings.map(quote).join()}]);`;
}
