import { basename, dirname, join, relative } from 'node:path';
import { Refusal } from '../contract/refusal.ts';
import { isUsersCode } from '../node/bundle/users-code.ts';
import { changedLines } from '../node/files/changed-lines.ts';
import { isFile, realPath } from '../node/files/paths.ts';
import { type FilesRead, noReads, trackReads } from '../node/files/reads.ts';
import { withScratch } from '../node/files/scratch.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { OldCode } from '../node/git/old-code.ts';
import type { ReplayOptions } from '../options/tables.ts';
import type { DigestedReplay } from '../replay/replay.ts';
import {
  type AgainstResult,
  compareVersions,
  type VersionComparison,
} from '../verify/against/compare-versions.ts';
import type { Edit, LineRun } from '../verify/against/edits.ts';
import { type Context, Unavailable } from '../verify/context.ts';
import { noVerdict } from '../verify/recordings/no-verdict.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

type OpenedCode = Awaited<ReturnType<OldCode['open']>>;

const MAX_LINE_LENGTH = 240;
const MAX_LINES = 20;

const isSource = (file: string) =>
  /\.([cm]?[jt]sx?|html?)$/i.test(file)
    ? isUsersCode(file)
    : file.endsWith('.json') && !/^(package|tsconfig)\.json$/.test(basename(file)) && isFile(file);

/** A file's other version is at the same place in the repository, or else at the same place beside the simulation. */
function listEdits(old: OpenedCode, module: string, reads: Record<keyof Edit, FilesRead>): Edit[] {
  const sourcesOf = ({ files }: FilesRead) => new Set([...files.keys()].filter(isSource).map(realPath));
  const unpaired = sourcesOf(reads.old);
  const pairs = [...sourcesOf(reads.today)].map((file) => {
    const beside = join(dirname(old.module), relative(dirname(module), file));
    const candidates = file === module ? [old.module] : [old.pathOf(file), beside];
    return [candidates.find((other) => unpaired.delete(other)) ?? '', file] as const;
  });
  const shown = (file: string) => file && shownPath(file);
  return [...pairs, ...Array.from(unpaired, (file) => [file, ''] as const)].flatMap(([before, after]) =>
    changedLines(shown(before), shown(after)),
  );
}

/** With the names that the user knows, and no more source than a report can show. */
function forReport(result: VersionComparison, { shown, gaps }: OpenedCode): VersionComparison {
  const isWhole = 'reproduces' in result && result.reproduces;
  const notes = [...result.notes.map(shown), ...(isWhole ? [] : gaps)];
  if (result.verdict !== 'diverged')
    return { ...result, notes, ...(result.verdict === 'inconclusive' && { reason: shown(result.reason) }) };
  const cut = ({ file, line, lines }: LineRun) => ({
    file: shown(file),
    line,
    lines: lines.slice(0, MAX_LINES).map((text) => text.slice(0, MAX_LINE_LENGTH)),
  });
  const { write } = result;
  return {
    ...result,
    ...(write?.old && { write: { ...write, old: { ...write.old, file: shown(write.old.file) } } }),
    edits: result.edits.map((edit) => ({ ...edit, old: cut(edit.old), today: cut(edit.today) })),
    notes,
  };
}

/** Plays a replay's case on the old code and on today's. Old code that cannot be played is no verdict, and no error. */
export function replayAgainst(
  oldCode: OldCode,
  module: string,
  replay: DigestedReplay,
  options: ReplayOptions,
): Promise<AgainstResult> {
  const reads = { old: noReads(), today: noReads() };
  const load = <Result>(file: string, into: FilesRead, work: (context: Context) => Promise<Result>) =>
    trackReads(into, () => withSimulation(file, { ...options, counts: true, hold: replay.hold }, work));
  const place =
    options.engine === undefined ? undefined : ({ kind: 'engine', engine: options.engine } as const);
  return withScratch(async () => {
    const opened = await oldCode.open();
    const edits = () => listEdits(opened, realPath(module), reads);
    // The probes' bundles of both versions are made in there, and must not count as the old one's.
    const compare = (old: Context, today: Context) =>
      trackReads(noReads(), () => compareVersions({ old, today, edits }, replay, place));
    const result = await load(module, reads.today, (today) =>
      load(opened.module, reads.old, (old) => compare(old, today)),
    ).catch((error) => {
      if (![Refusal, ImportCrash, Unavailable].some((kind) => error instanceof kind)) throw error;
      return { ...noVerdict(error.message), notes: [] };
    });
    return { name: oldCode.name, ...forReport(result, opened) };
  });
}
