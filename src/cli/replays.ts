import { compare } from '../api/compare.ts';
import { toPath } from '../api/options.ts';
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
import { formatComparison, formatRecordResult, formatWarnings } from '../report/recordings.ts';
import { createPalette } from '../report/terminal/palette.ts';
import { reachLines } from '../report/terminal/reach.ts';
import { jsonLine } from '../report/text/json-line.ts';
import { describeHold } from '../report/text/wording.ts';
import { attempt, exitWith, interruption } from './exit.ts';
import type { REPLAY_FLAGS } from './flags.ts';
import { print, terminalOptions } from './output.ts';

type Flags<Options> = Options & { json?: boolean };

export async function replayCommand(
  paths: string[],
  { json, engines, bisect, ...options }: ReplayOptions & Given<typeof REPLAY_FLAGS>,
): Promise<void> {
  if (engines?.length === 0) throw new Refusal('--engines needs one or more names.');
  const signal = interruption();
  const replayOne = async (file: string, engine: string | undefined) => {
    const result = await replay(file, { ...options, engine, signal });
    if (json) print(result.kind === 'failure' ? formatJson(result) : jsonLine(result));
    else print(formatReplayed(file, result, terminalOptions()));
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

export function recordCommand(file: string, { json, ...options }: Flags<RecordOptions>): Promise<void> {
  const signal = interruption();
  return attempt(signal, async () => {
    const report = await record(file, { ...options, signal });
    const lines = report.replays.map((result) => formatRecordResult(result.file, result, terminalOptions()));
    lines.push(...reachLines(report, createPalette(terminalOptions())));
    if (report.hold) lines.push(describeHold(report.hold));
    lines.push(...formatWarnings(report.warnings ?? [], terminalOptions()));
    print(json ? jsonLine(report) : lines.join('\n'));
    exitWith(report.verdict);
  });
}

export function compareCommand(files: string[], { json, ...options }: Flags<CompareOptions>): Promise<void> {
  const signal = interruption();
  return attempt(signal, async () => {
    const result = await compare(files, { ...options, signal });
    print(json ? jsonLine(result) : formatComparison(files, result, terminalOptions()));
    exitWith(result.verdict);
  });
}
