import * as v from 'valibot';
import type { HeldSource, SourceLine } from '../../protocol/holding.ts';
import { whole } from '../../protocol/play-modes.ts';
import { KINDS_IN_ORDER } from '../../protocol/source-kinds.ts';
import type { Context, SourceLocator } from '../context.ts';
import type { CodeMap } from '../reach/code-map.ts';

const MAX_TEXT = 200;

/** A line as a stored file names it. Its number would not last, since lines move when faults are fixed. */
const lineName = v.object({
  file: v.string(),
  function: v.string(),
  text: v.string(),
  /** Where a function has the same text several times: which of them it is, from 0, and how many there are. */
  twin: v.exactOptional(v.tuple([whole(0, 1e6), whole(2, 1e6)])),
});

export const sourceName = v.object({
  kind: v.picklist(KINDS_IN_ORDER),
  name: v.string(),
  at: v.exactOptional(lineName),
  via: v.exactOptional(lineName),
  stream: v.exactOptional(whole(0, 2 ** 32 - 1)),
});

type LineName = v.InferOutput<typeof lineName>;
export type SourceName = v.InferOutput<typeof sourceName>;

const shorten = (text = '') => text.trim().slice(0, MAX_TEXT);

/** So that a formatter does not change which line it is. */
const essence = (text: string) => text.replace(/[\s;,]/g, '').replace(/["`]/g, "'");

export const textAt = (lines: SourceLocator, { file, line }: SourceLine) =>
  essence(shorten(lines.lines(file)[line - 1]));

function linesWith(lines: SourceLocator, file: string, text: string): number[] {
  return lines.lines(file).flatMap((other, index) => (essence(shorten(other)) === text ? index + 1 : []));
}

/** The lines of its file that have the same text, itself among them. */
export const twinsOf = (lines: SourceLocator, at: SourceLine) => linesWith(lines, at.file, textAt(lines, at));

/** Turns sources into the names that stored files have for them, and back. */
export class SourceNames {
  private readonly lines: SourceLocator;
  private readonly code: CodeMap | undefined;

  private constructor(lines: SourceLocator, code: CodeMap | undefined) {
    this.lines = lines;
    this.code = code;
  }

  /** `needsCode`: there are lines to name or to find. */
  static async open({ lines, code, runners }: Context, needsCode: boolean): Promise<SourceNames> {
    // A game that cannot be instrumented has no names of functions, when a file is written or when it is read.
    const found = code ?? (needsCode ? await runners.probedCode().catch(() => undefined) : undefined);
    return new SourceNames(lines, found);
  }

  /** Empty at a module's top level, and in a dependency. */
  private functionAt(file: string, at: number): string {
    const around = this.code?.blocks.findLast(
      (block) =>
        block.kind === 'function' &&
        !block.unused &&
        block.file === file &&
        block.line <= at &&
        at < block.line + block.lines,
    );
    return around?.name ?? '';
  }

  private matches(file: string, name: Pick<LineName, 'function' | 'text'>): number[] {
    return linesWith(this.lines, file, essence(name.text)).filter(
      (line) => this.functionAt(file, line) === name.function,
    );
  }

  private nameLine({ file, line }: SourceLine): LineName {
    const name = { function: this.functionAt(file, line), text: shorten(this.lines.lines(file)[line - 1]) };
    const twins = this.matches(file, name);
    const twin: LineName['twin'] = [twins.indexOf(line), twins.length];
    return { file: this.lines.nameOfFile(file), ...name, ...(twins.length > 1 && { twin }) };
  }

  /** Stays the same when the line moves or is formatted. Twins share it. */
  keyOf(at: SourceLine): string[] {
    return [this.lines.nameOfFile(at.file), this.functionAt(at.file, at.line), textAt(this.lines, at)];
  }

  nameOf({ kind, name, at, via, stream }: HeldSource): SourceName {
    return {
      ...{ kind, name },
      ...(at && { at: this.nameLine(at) }),
      ...(via && { via: this.nameLine(via) }),
      ...(stream !== undefined && { stream }),
    };
  }

  private findLines(name: LineName, inDoubt: 'all' | 'none'): SourceLine[] {
    const file = this.lines.fileNamed(name.file);
    const found = this.matches(file, name).map((line) => ({ file, line }));
    const [index, count] = name.twin ?? [0, 1];
    return found.length === count ? found.slice(index, index + 1) : inDoubt === 'all' ? found : [];
  }

  /** None if its line is gone. `inDoubt` says what to give if the line has gained or lost a twin. */
  find({ at, via, ...rest }: SourceName, inDoubt: 'all' | 'none'): HeldSource[] {
    if (!at) return [rest];
    const callers = via ? this.findLines(via, inDoubt).map((line) => ({ via: line })) : [{}];
    return this.findLines(at, inDoubt).flatMap((line) =>
      callers.map((caller) => ({ ...rest, at: line, ...caller })),
    );
  }
}
