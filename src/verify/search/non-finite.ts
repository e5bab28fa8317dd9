import type { NonFiniteField } from '../../protocol/trace.ts';
import { parsePath } from '../../state/path.ts';
import type { Context } from '../context.ts';
import { describePath, listed } from '../results/wording.ts';
import { FieldWrites } from './field-writes.ts';

interface Known extends NonFiniteField {
  /** In how many runs it lasted. */
  readonly runs: number;
}

const nameOf = ({ path }: NonFiniteField) => parsePath(path).findLast((key) => !/^\d+$/.test(key)) ?? '';

/** The fields that have gone NaN or infinite for good. They are equal in any two runs, whatever is added to them. */
export class StuckFields {
  /** By path. One that has come back in some run has no `lasting`. */
  private readonly paths = new Map<string, Known>();
  private runs = 0;

  note(fields: readonly NonFiniteField[]): void {
    this.runs++;
    for (const { field, path, lasting } of fields) {
      const { runs = 0, lasting: known = runs === 0 ? lasting : undefined } = this.paths.get(path) ?? {};
      const merged = known &&
        lasting && {
          value: lasting.value,
          frame: Math.min(known.frame, lasting.frame),
          wasFinite: known.wasFinite || lasting.wasFinite,
        };
      this.paths.set(path, { field, path, runs: runs + 1, lasting: merged });
    }
  }

  /** Whether it hides faults, and is not how the game says "none" or "not yet". */
  private isStuck(one: Known, code: FieldWrites): boolean {
    const { field, path, runs, lasting } = one;
    if (!lasting) return false;
    const name = nameOf(one);
    const namesakes = [...this.paths.values()].filter((other) => other !== one && nameOf(other) === name);
    const recovered = namesakes.filter((other) => !other.lasting);
    // Where other items of its list come back, this one may only have had no occasion to.
    const isLostInMostRuns = lasting.wasFinite && 2 * runs >= this.runs;
    if (!isLostInMostRuns && recovered.some((other) => other.field === field)) return false;
    const isInfinite = lasting.value === 'Infinity';
    if (isInfinite && !(lasting.wasFinite && code.computes(name))) return false;
    if (lasting.value === 'NaN in text' && code.hasNaNInText) return false;
    const others = namesakes.filter((other) => other.field !== field);
    const isOthers = (owner: string | undefined) =>
      !parsePath(path).some((key) => key === owner) &&
      others.some(
        (other) => parsePath(other.path).some((key) => key === owner) || (isLostInMostRuns && !other.lasting),
      );
    // A mark is this field's unless another field of the same name accounts for it.
    return code.ownersOfMarks(name, lasting.value).every(isOthers);
  }

  /** Why equal states would mean nothing, if so. */
  describe(context: Context): string | undefined {
    const lasting = [...this.paths.values()].filter((one) => one.lasting);
    if (lasting.length === 0) return undefined;
    const code = new FieldWrites(context);
    const [first, ...rest] = lasting.filter((one) => this.isStuck(one, code));
    if (!first?.lasting) return undefined;
    const others = [...new Set(rest.map(({ field }) => field))].filter((field) => field !== first.field);
    const more =
      others.length > 0
        ? ` (so ${others.length > 1 ? 'do' : 'does'} ${listed(others.map(describePath))})`
        : '';
    const value = first.lasting.value === 'Infinity' ? 'infinite' : 'NaN';
    return `${describePath(first.path)} is ${value} by frame ${first.lasting.frame} and stays so${more}, which hides any fault in it; fix what makes it ${value}, or \`ignore\` the path`;
  }
}
