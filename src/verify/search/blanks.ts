import type { NaNField, Trace } from '../../protocol/trace.ts';
import { parsePattern } from '../../state/path.ts';
import { tokenize } from '../../state/tokens.ts';
import type { Context } from '../context.ts';
import { describePath, listed } from '../results/wording.ts';

/** Of all that has ever been false, the keys that have never been true. */
function neverTrue(known: ReadonlyMap<string, boolean>): string[] {
  return [...known].flatMap(([key, isTrue]) => (isTrue ? [] : key));
}

/** Gives a test of whether the user's code marks a field of this name with NaN, as it might for "none". */
function findMarks({ code, lines }: Context): (field: string) => boolean {
  const files = [...new Set(code?.blocks.map(({ file }) => file))];
  const tokens = files.flatMap((file) => tokenize(lines.lines(file).join('\n')));
  // `NaN` itself, and each top-level constant or function that has it.
  const marks = new Set(['NaN']);
  let declared: string | undefined;
  for (const [at, { text, depth }] of tokens.entries()) {
    if (depth === 0 && /^(const|let|var|function|class|default)$/.test(text)) declared = tokens[at + 1]?.text;
    if (text === 'NaN' && /^[\w$]+$/.test(declared ?? '')) marks.add(declared as string);
  }
  const text = ` ${tokens.map((token) => token.text).join(' ')} `;
  const literally = (word: string) => word.replace(/\W/g, '\\$&');
  const anyMark = [...marks].map(literally).join('|');
  return (field) => {
    const name = literally(parsePattern(field).findLast((key) => key !== undefined) ?? '');
    return new RegExp(
      String.raw` ${name} (\[ [^;]*?\] )?(:|=(?! =)|\. fill)[^,;{}]*? (${anyMark}) (?!\.)`,
    ).test(text);
  };
}

/** What the first runs of a search have shown to be equal whatever the game does. */
export class Blanks {
  /** Nothing for a field that has come back from NaN in some run. */
  private readonly nans = new Map<string, NaNField['lasting']>();
  private readonly hasHadValue = new Map<string, boolean>();
  private readonly hasCompared = new Map<string, boolean>();
  private droppedAt: number | undefined;

  note({ nanFields = [], hasHadValue = [], hasCompared = [], droppedResultAt }: Trace): void {
    for (const { field, lasting } of nanFields)
      if (!lasting || !this.nans.has(field)) this.nans.set(field, lasting);
    for (const [field, has] of hasHadValue)
      if (!this.hasHadValue.get(field)) this.hasHadValue.set(field, has);
    for (const [rule, has] of hasCompared) if (!this.hasCompared.get(rule)) this.hasCompared.set(rule, has);
    this.droppedAt ??= droppedResultAt;
  }

  private describeNaNs(context: Context): string | undefined {
    const lasting = [...this.nans].flatMap(([field, at]) => (at ? { field, ...at } : []));
    if (lasting.length === 0) return undefined;
    const isMark = findMarks(context);
    const [first, ...others] = lasting.filter(({ field }) => !isMark(field));
    if (!first) return undefined;
    const more =
      others.length > 0
        ? ` (so ${others.length > 1 ? 'do' : 'does'} ${listed(others.map(({ field }) => describePath(field)))})`
        : '';
    return `${describePath(first.path)} is NaN by frame ${first.frame} and stays so${more}, which hides any fault in it; fix what makes it NaN, or \`ignore\` the path`;
  }

  /** Why it would mean nothing that two runs' states were equal, if so. */
  whyNoMatch(context: Context): string | undefined {
    if (this.droppedAt === undefined) return this.describeNaNs(context);
    return `\`step\` returned a new world in frame ${this.droppedAt}, but its result is ignored; change the world in place, as with \`step: (world, input) => Object.assign(world, reduce(world, input))\``;
  }

  /** The same for the invariants. */
  whyNotHeld(): string | undefined {
    const [rule] = neverTrue(this.hasCompared);
    return rule === undefined
      ? undefined
      : `the invariant ${JSON.stringify(rule)} returned an \`expected\` and an \`actual\` that were both undefined every time, so it has compared nothing`;
  }

  get warnings(): string[] {
    return neverTrue(this.hasHadValue).map(
      (field) =>
        `\`observe\` gives undefined for ${describePath(field)} in every frame, so nothing was compared there; is its name right?`,
    );
  }
}
