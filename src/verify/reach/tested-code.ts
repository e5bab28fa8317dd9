import type { Case } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { CodeSource } from './code-map.ts';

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
  /** Of first runs whose second runs ran out of time: the code that was new in them, and the kinds that only they read. */
  private readonly uncompared = { blocks: new Set<number>(), kinds: new Set<string>() };
  /** The blocks that second runs have come to. */
  private readonly secondRunBlocks = new Set<number>();
  private readonly variedKinds = new Set<string>();

  noteUncompared({ newBlocks = [], reads = {} }: Trace, comparedTo: number): void {
    for (const block of newBlocks) this.uncompared.blocks.add(block);
    for (const [kind, frame] of Object.entries(reads))
      if (frame > comparedTo) this.uncompared.kinds.add(kind);
  }

  /** The sources that a first run has come to, and no second one. */
  unvaried(sources: readonly CodeSource[]): string[] {
    const { blocks, kinds } = this.uncompared;
    const lines = sources
      .filter(
        ({ block }) =>
          blocks.has(block) && !this.blocks.repeat.has(block) && !this.secondRunBlocks.has(block),
      )
      .map(({ name, file, line }) => `\`${name}\` at ${file}:${line}`);
    const others = [...kinds].filter((kind) => !this.variedKinds.has(kind));
    return lines.length > 0 ? [...new Set(lines)] : others.map((kind) => `a source that it read (${kind})`);
  }

  /** For a case whose checks are over. Its first run's trace comes first. */
  note(
    played: Case,
    ordinal: number,
    traces: readonly Trace[],
    hasMatched: (check: CheckName) => boolean,
  ): void {
    const { blocks, cases, covering, covered } = this;
    const ran = traces.flatMap(({ newBlocks = [] }) => newBlocks);
    for (const { newBlocks = [], reads = {} } of traces.slice(1)) {
      for (const block of newBlocks) this.secondRunBlocks.add(block);
      for (const kind in reads) this.variedKinds.add(kind);
    }
    const before = covered.size;
    for (const block of ran) covered.add(block);
    if (covering.length === 0 || covered.size > before) covering.push({ case: played, ordinal });
    if (covering.length > 2 * MAX_CASES) covering.splice(MAX_CASES, 1);
    const known = blocks.repeat.size + blocks.locale.size;
    for (const check of ['repeat', 'locale'] as const)
      if (hasMatched(check)) for (const block of ran) blocks[check].add(block);
    const isNew = !this.hasRead || blocks.repeat.size + blocks.locale.size > known;
    const reads = traces[0]?.reads !== undefined;
    if (cases.length === 0 || (isNew && reads && cases.length < MAX_CASES)) cases.push(played);
    if (cases.at(-1) === played && !hasMatched('repeat')) this.unmatched.add(played);
    this.hasRead ||= reads;
  }
}
