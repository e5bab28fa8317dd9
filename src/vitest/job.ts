import { resolve } from 'node:path';
import { checkWithReach } from '../api/check.ts';
import { type ReplayResult, replay } from '../api/replay.ts';
import { noReads, noteRead, trackReads } from '../node/files/reads.ts';
import type { CheckOptions, ReplayOptions } from '../options/tables.ts';
import type { CodePosition } from '../verify/reach/code-map.ts';
import { type CodeReach, hasRun } from '../verify/reach/code-reach.ts';
import type { Report } from '../verify/results/report.ts';
import type { CodeUsage, GameUsage } from './usage.ts';

export type Job =
  | { readonly command: 'check'; readonly file: string; readonly options: CheckOptions }
  | { readonly command: 'replay'; readonly file: string; readonly options: ReplayOptions };

export interface JobResults {
  check: Report;
  replay: ReplayResult;
}

/** A game that does not load has used files too, and mending one of them has to run its test again. */
export type JobOutcome = { readonly usage: GameUsage } & (
  | { readonly result: JobResults[Job['command']] }
  | { readonly error: unknown }
);

function toCodeUsage(reach: CodeReach): CodeUsage {
  const { blocks, statements } = reach.code;
  const absolute = <Item extends CodePosition>(item: Item) => ({ ...item, file: resolve(item.file) });
  return {
    blocks: blocks.map(absolute),
    statements: statements.map(absolute),
    ran: blocks.map((_, block) => hasRun(reach, block)),
  };
}

/** The work of one test file's line. It never rejects. */
export async function runJob({ command, file, options }: Job): Promise<JobOutcome> {
  const reads = noReads();
  let code: CodeUsage[] = [];
  const ending = await trackReads(reads, async () => {
    noteRead(file);
    if (command === 'replay') return replay(file, options);
    const { report, reached } = await checkWithReach(file, options);

    code = reached.map(toCodeUsage);
    return report;
  }).then(
    (result) => ({ result }),
    (error) => ({ error }),
  );
  return { ...ending, usage: { files: [...reads.files], code } };
}
