import { type CheckName, nameRule } from '../../contract/simulation.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import { describePath } from '../results/wording.ts';
import { StuckFields } from './non-finite.ts';

/** Of all that has ever been false, the keys that have never been true. */
function neverTrue(known: ReadonlyMap<string, boolean>): string[] {
  return [...known].flatMap(([key, isTrue]) => (isTrue ? [] : key));
}

/** What the first runs of a search have shown to be equal whatever the game does. */
export class Blanks {
  private readonly stuck = new StuckFields();
  private readonly hasHadValue = new Map<string, boolean>();
  private readonly hasCompared = new Map<string, boolean>();
  private droppedAt: number | undefined;

  note({ nonFinite = [], hasHadValue = [], hasCompared = [], droppedResultAt }: Trace): void {
    this.stuck.note(nonFinite);
    for (const [field, has] of hasHadValue)
      if (!this.hasHadValue.get(field)) this.hasHadValue.set(field, has);
    for (const [rule, has] of hasCompared) if (!this.hasCompared.get(rule)) this.hasCompared.set(rule, has);
    this.droppedAt ??= droppedResultAt;
  }

  /** Why it would mean nothing that two runs' states were equal, if so. */
  whyNoMatch(context: Context): string | undefined {
    if (this.droppedAt === undefined) return this.stuck.describe(context);
    return `\`step\` returned a new world in frame ${this.droppedAt}, but its result is ignored; change the world in place, as with \`step: (world, input) => Object.assign(world, reduce(world, input))\``;
  }

  /** The same for a check's invariants or properties. */
  whyNotHeld(check: CheckName, rules: readonly string[]): string | undefined {
    const rule = neverTrue(this.hasCompared).find((name) => rules.includes(name));
    return rule === undefined
      ? undefined
      : `${nameRule(check, rule)} returned an \`expected\` and an \`actual\` that were both undefined every time, so it has compared nothing`;
  }

  get warnings(): string[] {
    return neverTrue(this.hasHadValue).map(
      (field) =>
        `\`observe\` gives undefined for ${describePath(field)} in every frame, so nothing was compared there; is its name right?`,
    );
  }
}
