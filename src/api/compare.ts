import { existsSync } from 'node:fs';
import { Refusal } from '../contract/refusal.ts';
import { onlyACase, readReplay } from '../node/files/replay-files.ts';
import { moduleOf } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import { loadWarningsOf } from '../verify/recordings/load-warnings.ts';
import { comparePeers, type Peer } from '../verify/recordings/peers.ts';
import type { Comparison } from '../verify/recordings/results.ts';
import { type File, type RunOptions, toPath, validateOptions } from './options.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

export interface CompareOptions extends RunOptions {
  /** The simulation's module, on which to replay both sides for the fields that differ. */
  simulation?: File | undefined;
}

/** Every two of them are compared. */
const MAX_RECORDINGS = 64;

type Side = Peer & { module: string | undefined };

async function readSide(given: File): Promise<Side> {
  const file = shownPath(toPath(given));
  const replay = await readReplay(file);
  if (replay.kind === 'failure') {
    throw new Refusal(
      `${file} is a saved failure, which has no digests to compare. Run it with \`helio-verify replay\`.`,
    );
  }
  if (replay.kind === 'case') throw onlyACase(file);
  const module = moduleOf(replay, file);
  return { file, replay, module: module && existsSync(module) ? module : undefined };
}

async function compareFiles(files: readonly File[], options: CompareOptions): Promise<Comparison> {
  validateOptions(options, 'compare');
  if (files.length < 2 || files.length > MAX_RECORDINGS)
    throw new Refusal(`Give from 2 to ${MAX_RECORDINGS} recordings to compare, not ${files.length}.`);
  const sides: Side[] = [];
  for (const file of files) sides.push(await readSide(file));
  const path =
    options.simulation === undefined
      ? sides.find(({ module }) => module)?.module
      : toPath(options.simulation);
  const fromFiles = await comparePeers(sides);
  if (path === undefined || (fromFiles.verdict !== 'diverged' && options.simulation === undefined))
    return fromFiles;
  const hold = sides.find(({ replay }) => replay.hold)?.replay.hold;
  const replayed = await withSimulation(path, { ...options, hold }, async (context) => {
    const current = { runner: context.runners.open(), info: context.info };
    return { ...(await comparePeers(sides, current)), ...loadWarningsOf(context) };
  }).catch((error): Comparison => {
    if (!(error instanceof ImportCrash)) throw error;
    return { ...fromFiles, notes: [...fromFiles.notes, `Nothing was replayed: ${error.message}.`] };
  });
  return 'next' in replayed
    ? { ...replayed, next: { simulation: shownPath(path), ...replayed.next } }
    : replayed;
}

/** Finds where recordings of one match first part. With more than two, it also says which are the odd ones out. */
export function compare(files: readonly File[], options?: CompareOptions): Promise<Comparison>;
/** Finds where two recordings of one match part, and whether their inputs or their states did first. */
export function compare(a: File, b: File, options?: CompareOptions): Promise<Comparison>;
export function compare(
  first: File | readonly File[],
  second?: File | CompareOptions,
  third: CompareOptions = {},
) {
  return Array.isArray(first)
    ? compareFiles(first, (second ?? {}) as CompareOptions)
    : compareFiles([first as File, second as File], third);
}
