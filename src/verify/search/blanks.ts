import type { NaNField, Trace } from '../../protocol/trace.ts';
import { parsePattern } from '../../state/path.ts';
import { tokenize } from '../../state/tokens.ts';
import type { Context } from '../context.ts';
import { describePath, listed } from '../results/wording.ts';

/** Of all that has ever been false, the keys that have never been true. */
function neverTrue(known: ReadonlyMap<string, boolean>): string[] {
  return [...known].flatMap(([key, isTrue]) => (isTrue ? [] : key));
}

/** The user's own code, with a space between any two tokens and no comments or strings. */
function ownCode({ code, lines }: Context): string {
  const files = [...new Set(code?.blocks.map(({ file }) => file))];
  return files.flatMap((file) => tokenize(lines.lines(file).join('\n')).map(({ text }) => text)).join(' ');
}

/** NaN is a mark for "none" where the code gives it to a field of that name, or starts with it and names it at all. */
function isDeliberate(field: string, frame: number, code: string): boolean {
  const name = parsePattern(field).findLast((key) => key !== undefined) ?? '';
  const given = new RegExp(
    String.raw` ${name.replace(/\W/g, '\\$&')} (\[ [^;]*?\] )?(:|= (?!=)|\. fill )[^,;{}]*?\bNaN `,
  );
  return given.test(code) || (frame === 0 && code.includes(' NaN '));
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
    const code = lasting.length > 0 ? ownCode(context) : '';
    const [first, ...others] = lasting.filter(({ field, frame }) => !isDeliberate(field, frame, code));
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
