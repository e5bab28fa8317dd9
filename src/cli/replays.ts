import { compare } from '../api/compare.ts';
import { toPath } from '../api/options.ts';
import type { RecordReport } from '../api/record.ts';
import { record } from '../api/record.ts';
import { replay } from '../api/replay.ts';
import { Refusal } from '../contract/refusal.ts';
import { annotate } from '../node/files/annotate.ts';
import { findReplays } from '../node/files/replay-folder.ts';
import { withScratch } from '../node/files/scratch.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { Given } from '../options/option.ts';
import type { CompareOptions, RecordOptions, ReplayOptions } from '../options/tables.ts';
import { formatReplayed } from '../report/against.ts';
import { formatJson } from '../report/json.ts';
import { formatComparison, formatRecordResult } from '../report/recordings.ts';
import { alignColumns } from '../report/terminal/columns.ts';
import { reachLines } from '../report/terminal/reach.ts';
import { warningRows } from '../report/terminal.ts';
import { describeHold } from '../report/text/wording.ts';
import type { Comparison } from '../verify/recordings/results.ts';
import type { Report } from '../verify/results/report.ts';
import { attempt, exitWith, interruption } from './exit.ts';
import type { PRINTING, REPLAY_FLAGS } from './flags.ts';
import { print } from './output.ts';

export async function replayCommand(
  paths: string[],
  { json, engines, bisect, ...options }: ReplayOptions & Given<typeof REPLAY_FLAGS>,
): Promise<void> {
  if (engines?.length === 0) throw new Refusal('--engines needs one or more names.');
  const signal = interruption();
  const replayOne = async (file: string, engine: string | undefined) => {
    const result = await replay(file, { ...options, engine, signal });
    print(json ? formatJson(result) : formatReplayed(file, result));
    if (result.kind === 'failure') annotate(result);
    exitWith(result.verdict);
  };
  // The files then share one copy of the old code.
  await withScratch(async () => {
    for (const path of paths) {
      await attempt(signal, async () => {
        for (const file of findReplays(toPath(path)).map(shownPath)) {
          for (const engine of engines ?? [undefined]) await attempt(signal, () => replayOne(file, engine));
        }
      });
    }
  });
}

/** Does the work, prints its result and exits by its verdict. */
function report<Result extends Pick<Report, 'verdict'>>(
  json: boolean | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
  format: (result: Result) => string,
): Promise<void> {
  const signal = interruption();
  return attempt(signal, async () => {
    const result = await work(signal);
    print(json ? formatJson(result) : format(result));
    exitWith(result.verdict);
  });
}

function formatRecorded(result: RecordReport): string {
  return [
    ...result.replays.map((one) => formatRecordResult(one.file, one)),
    ...reachLines(result),
    ...(result.hold ? [describeHold(result.hold)] : []),
    ...alignColumns(warningRows(result.warnings)),
  ].join('\n');
}

export const recordCommand = (file: string, { json, ...options }: RecordOptions & Given<typeof PRINTING>) =>
  report(json, (signal) => record(file, { ...options, signal }), formatRecorded);

export function compareCommand(
  files: string[],
  { json, ...options }: CompareOptions & Given<typeof PRINTING>,
) {
  const format = (result: Comparison) => formatComparison(files, result);
  return report(json, (signal) => compare(files, { ...options, signal }), format);
}
