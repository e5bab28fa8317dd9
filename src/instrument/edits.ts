import { decodedMap, encodedMap, TraceMap } from '@jridgewell/trace-mapping';
import MagicString from 'magic-string';
import { lineStarts } from './origins.ts';
import { type AnyFunction, entryOf, type TextRange } from './syntax.ts';

/** Changes to one text. None of them may add a line or take one away. */
export class Edits {
  private readonly code: string;
  private readonly wraps: (TextRange & { before: string; after: string })[] = [];
  private readonly insertions: { offset: number; text: string }[] = [];
  private readonly replacements: (TextRange & { text: string })[] = [];

  private readonly escape: (text: string) => string;

  /** With `isAttribute`, the code stands between quotes in a document. */
  constructor(code: string, isAttribute = false) {
    this.escape = (text) =>
      isAttribute ? text.replace(/[&"']/g, (mark) => `&#${mark.charCodeAt(0)};`) : text;
    this.code = code;
  }

  /** Of those with one range, the later goes around the earlier. */
  wrap({ start, end }: TextRange, before: string, after: string): void {
    // `return"a".f()` must not become `returnwrap(`.
    this.wraps.push({ start, end, before: /^\w/.test(before) ? ` ${before}` : before, after });
  }

  /** It comes before any wrap that starts there, and after what was inserted there earlier. */
  insert(offset: number, text: string): this {
    this.insertions.push({ offset, text });
    return this;
  }

  /** The same, but before what was inserted there. */
  open(offset: number, text: string): void {
    this.insertions.unshift({ offset, text });
  }

  /** Has an expression evaluated at the start of each call. */
  runOnEntry({ body }: AnyFunction, expression: string): void {
    if (body.type === 'BlockStatement') this.insert(entryOf(body), `;${expression};`);
    else this.wrap(body, `(${expression},`, ')');
  }

  replace({ start, end }: TextRange, text: string): void {
    this.replacements.push({ start, end, text });
  }

  /** With the source map of the code as it was, it gives that of the result too. */
  apply(map?: TraceMap): { code: string; map: string | undefined } {
    const edited = new MagicString(this.code);
    for (const { start, end, text } of this.replacements) edited.update(start, end, this.escape(text));
    // Inner ones first, and otherwise in the order of the text, in which it finds each place quickest.
    for (const { start, end, before, after } of this.wraps.sort((a, b) => a.end - b.end || b.start - a.start))
      edited.prependRight(start, this.escape(before)).appendLeft(end, this.escape(after));
    for (const { offset, text } of this.insertions.sort((a, b) => a.offset - b.offset).reverse())
      edited.prependRight(offset, this.escape(text));
    return { code: edited.toString(), map: map && this.shift(map) };
  }

  /** Moves each column by what has come before it. What opens at a token takes that token's place in the source. */
  private shift(map: TraceMap): string {
    const grown = [
      ...this.replacements.map(({ start, end, text }) => [start, text.length - (end - start)] as const),
      ...this.wraps.flatMap(
        ({ start, end, before, after }) =>
          [
            [start, before.length],
            [end - 1, after.length],
          ] as const,
      ),
      ...this.insertions.map(({ offset, text }) => [offset, text.length] as const),
    ].sort(([a], [b]) => a - b);
    const starts = lineStarts(this.code);
    const decoded = decodedMap(map);
    let next = 0;
    const mappings = decoded.mappings.map((segments, line) => {
      const start = starts[line] ?? Infinity;
      let shift = 0;
      return segments.map((segment) => {
        for (let edit = grown[next]; edit && edit[0] < start + segment[0]; edit = grown[++next])
          if (edit[0] >= start) shift += edit[1];
        return segment.with(0, segment[0] + shift) as typeof segment;
      });
    });
    const shifted = new TraceMap({
      ...decoded,
      mappings,
      sourceRoot: '',
      sources: map.resolvedSources,
      sourcesContent: undefined,
    });
    return JSON.stringify(encodedMap(shifted));
  }
}
