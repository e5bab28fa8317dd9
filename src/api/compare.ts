import { existsSync } from 'node:fs';
import { Refusal } from '../contract/refusal.ts';
import { onlyACase, readReplay } from '../node/files/replay-files.ts';
import { moduleOf } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { DigestedReplay } from '../replay/replay.ts';
import { compareRecordings } from '../verify/recordings/compare.ts';
import { loadWarningsOf } from '../verify/recordings/load-warnings.ts';
import type { Comparison } from '../verify/recordings/results.ts';
import { type File, type RunOptions, toPath, validateOptions } from './options.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

export interface CompareOptions extends RunOptions {
  /** The simulation's module, on which to replay both sides for the fields that differ. */
  simulation?: File | undefined;
}

async function readSide(given: File): Promise<{ replay: DigestedReplay; module: string | undefined }> {
  const file = shownPath(toPath(given));
  const replay = await readReplay(file);
  if (replay.kind === 'failure') {
    throw new Refusal(
      `${file} is a saved failure, which has no digests to compare. Run it with \`helio-verify replay\`.`,
    );
  }
  if (replay.kind === 'case') throw onlyACase(file);
  const module = moduleOf(replay, file);
  return { replay, module: module && existsSync(module) ? module : undefined };
}

/** Finds where two recordings of one match part, and whether their inputs or their states did first. */
export async function compare(a: File, b: File, options: CompareOptions = {}): Promise<Comparison> {
  validateOptions(options, 'compare');
  const [first, second] = [await readSide(a), await readSide(b)];
  const path =
    options.simulation === undefined ? (first.module ?? second.module) : toPath(options.simulation);
  const fromFiles = await compareRecordings(first.replay, second.replay);
  if (path === undefined || (fromFiles.verdict !== 'diverged' && options.simulation === undefined))
    return fromFiles;
  const replayed = await withSimulation(
    path,
    { ...options, hold: first.replay.hold ?? second.replay.hold },
    async (context) => {
      const current = { runner: context.runners.open(), info: context.info };
      return {
        ...(await compareRecordings(first.replay, second.replay, current)),
        ...loadWarningsOf(context),
      };
    },
  ).catch((error): Comparison => {
    if (!(error instanceof ImportCrash)) throw error;
    return { ...fromFiles, notes: [...fromFiles.notes, `Nothing was replayed: ${error.message}.`] };
  });
  return 'next' in replayed
    ? { ...replayed, next: { simulation: shownPath(path), ...replayed.next } }
    : replayed;
}
