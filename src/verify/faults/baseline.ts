import type { HoldName } from '../../contract/simulation.ts';
import type { Context } from '../context.ts';
import { SourceNames } from '../holding/names.ts';
import { identify } from '../results/faults.ts';
import type { BaselineFault, CheckResult, Failed } from '../results/report.ts';

export interface BaselineEntry extends BaselineFault {
  /** What tells it from other faults, with no line's number in it. */
  readonly key: string;
}

/** The keys of faults that cannot show while a source is vouched for. */
const HELD_KINDS = { random: /^\["ambient-random"/, clock: /^\["(wall-clock|timer)"/ };

/** Tells the faults that a project has accepted for now from new ones. */
export class Baseline<Entry extends BaselineEntry = BaselineEntry> {
  /** For each fault of the search: its key, and its entry if it has one. */
  readonly found = new Map<Failed, { key: string; entry: Entry | undefined }>();
  private readonly left: Entry[];
  private readonly names: SourceNames;
  private readonly acceptsAll: boolean;

  private constructor(entries: readonly Entry[], names: SourceNames, acceptsAll: boolean) {
    this.acceptsAll = acceptsAll;
    this.left = [...entries];
    this.names = names;
  }

  static async open<Entry extends BaselineEntry>(
    context: Context,
    entries: readonly Entry[],
    acceptsAll: boolean,
  ) {
    return new Baseline(entries, await SourceNames.open(context, true), acceptsAll);
  }

  /** Says whether it is known. An entry stands for one fault, so a copy of a faulty line is a new one. */
  claim(fault: Failed): boolean {
    const key = JSON.stringify(identify(fault, (at) => this.names.keyOf(at)));
    const at = this.left.findIndex((entry) => entry.key === key);
    const [entry] = at < 0 ? [] : this.left.splice(at, 1);
    this.found.set(fault, { key, entry });
    return entry !== undefined || this.acceptsAll;
  }

  /** The entries that have not shown. One is `fixed` only if its check had the chance to show it. */
  sortLeft(
    results: readonly CheckResult[],
    vouched: readonly HoldName[],
    doubted: ReadonlySet<Entry> = new Set(),
  ): { fixed: Entry[]; untested: Entry[] } {
    const isFixed = (entry: Entry) =>
      !doubted.has(entry) &&
      !vouched.some((name) => HELD_KINDS[name].test(entry.key)) &&
      results.some(
        (result) =>
          result.check === entry.check && result.verdict !== 'skipped' && result.verdict !== 'inconclusive',
      );
    return { fixed: this.left.filter(isFixed), untested: this.left.filter((entry) => !isFixed(entry)) };
  }
}
