import type { Case } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import type { Trace } from '../../protocol/trace.ts';

const MAX_CASES = 20;

/** The code that has run in cases in which nothing was found. Reach also counts what only failing runs came to. */
export class TestedCode {
  /** For each check that varies sources, the blocks of the cases in which it matched. */
  readonly blocks = { repeat: new Set<number>(), locale: new Set<number>() };
  /** The first case, and some that read a source, each with code that none before it ran. */
  readonly cases: Case[] = [];
  /** Those of them in which `repeat` did not match at first. A later round plays them again, if there is time. */
  readonly unmatched = new Set<Case>();
  /** Whether any of them has read a source. */
  hasRead = false;
  /** The module variables that a source decides in those cases. Known once the sources have been surveyed. */
  moduleState: readonly string[] = [];

  /** The first case, and the first and last few of those that ran code that none before them had. */
  readonly covering: { readonly case: Case; readonly ordinal: number }[] = [];
  private readonly covered = new Set<number>();

  /** For a case whose checks are over. Its first run's trace comes first. */
  note(
    played: Case,
    ordinal: number,
    traces: readonly Trace[],
    hasMatched: (check: CheckName) => boolean,
  ): void {
    const { blocks, cases } = this;
    const ran = traces.flatMap(({ newBlocks = [] }) => newBlocks);
    const { covering, covered } = this;
    const before = covered.size;
    for (const block of ran) covered.add(block);
    if (covering.length === 0 || covered.size > before) covering.push({ case: played, ordinal });
    if (covering.length > 2 * MAX_CASES) covering.splice(MAX_CASES, 1);
    const known = blocks.repeat.size + blocks.locale.size;
    for (const check of ['repeat', 'locale'] as const)
      for (const block of ran.length > 0 && hasMatched(check) ? ran : []) blocks[check].add(block);
    const isNew = !this.hasRead || blocks.repeat.size + blocks.locale.size > known;
    const reads = traces[0]?.reads !== undefined;
    if (cases.length === 0 || (isNew && reads && cases.length < MAX_CASES)) cases.push(played);
    if (cases.at(-1) === played && !hasMatched('repeat')) this.unmatched.add(played);
    this.hasRead ||= reads;
  }
}
