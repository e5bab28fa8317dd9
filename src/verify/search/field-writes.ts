import type { NonFinite } from '../../state/strict/inspect.ts';
import { tokenize } from '../../state/tokens.ts';
import type { Context } from '../context.ts';

const literally = (word: string) => word.replace(/\W/g, '\\$&');
const anyOf = (words: Iterable<string>) => Array.from(words, literally).join('|');

// These match tokens with a space between each two.
const INDEX = String.raw`(?:\[ [^;]*?\] )?`;
const SETS = String.raw`${INDEX}(?::|=(?! [=>])|\. fill)[^,;{}]*?`;
/** What ends with the owner of a field: `aim .` or `aim : { y : 0 ,`. */
const OWNER = /(\S+) (?:(?:\[ [^[\]]*\] )?\.|[:=] (?:\[ )?\{[^{}]*)$/;

/** What the user's code, by its text, gives to the fields of a name. */
export class FieldWrites {
  /** Some string of the code spells NaN. */
  readonly hasNaNInText: boolean;
  private readonly tokens: ReturnType<typeof tokenize>;
  private readonly text: string;

  constructor({ code, lines }: Context) {
    const sources = [...new Set(code?.blocks.map(({ file }) => file))].map((file) =>
      lines.lines(file).join('\n'),
    );
    this.hasNaNInText = sources.some((source) => /(['"`])[\w :]*\bNaN\b[\w ]*\1/.test(source));
    this.tokens = sources.flatMap(tokenize);
    this.text = ` ${this.tokens.map((token) => token.text).join(' ')} `;
  }

  /** The value's own names, and each top-level constant or function that has one. */
  private marksOf(value: NonFinite): Set<string> {
    const own = value === 'Infinity' ? ['Infinity', 'POSITIVE_INFINITY', 'NEGATIVE_INFINITY'] : ['NaN'];
    const marks = new Set(own);
    let declared = '';
    for (const [at, { text, depth }] of this.tokens.entries()) {
      if (depth === 0 && /^(const|let|var|function|class|default)$/.test(text))
        declared = this.tokens[at + 1]?.text ?? '';
      if (own.includes(text) && /^[\w$]+$/.test(declared)) marks.add(declared);
    }
    // Infinity is handed on through variables and tables, and a text is made from a field of another name.
    const setToMark = new RegExp(String.raw` ([\w$]+) ${SETS} (?:${anyOf(marks)})(?= )`, 'g');
    for (const [, name = ''] of value === 'NaN' ? [] : this.text.matchAll(setToMark)) marks.add(name);
    return marks;
  }

  /** For each place that gives such a field the value on purpose, as for "none": what it calls the field's owner. */
  ownersOfMarks(name: string, value: NonFinite): (string | undefined)[] {
    const marks = anyOf(this.marksOf(value));

    // A field of a constant that has NaN somewhere is most likely another.
    const notAField = value === 'NaN' ? '(?!\\.)' : '';
    const setToMark = new RegExp(` ${literally(name)} ${SETS} (?:${marks}) ${notAField}`, 'g');
    return Array.from(
      this.text.matchAll(setToMark),
      ({ index }) => OWNER.exec(this.text.slice(Math.max(0, index - 400), index))?.[1],
    );
  }

  /** Whether such a field is added to, or given a quotient. Any other is infinite because that was the value for it. */
  computes(name: string): boolean {
    const field = literally(name);
    return new RegExp(` ${field} ${INDEX}(?:[-+*/] =|=(?! [=>])[^,;{}]*? (?:/|${field}) )`).test(this.text);
  }
}
