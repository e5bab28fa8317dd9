import { Refusal } from '../contract/refusal.ts';
import { onlyACase, readText } from '../node/files/replay-files.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { File } from '../options/kinds.ts';
import type { CompareOptions } from '../options/tables.ts';
import { COMPARE } from '../options/tables.ts';
import { parseReplay } from '../replay/parse.ts';
import { FORMAT_NAME, type NamedRecording } from '../replay/replay.ts';
import { Dump } from '../state/dumps.ts';
import { loadWarningsOf } from '../verify/context.ts';
import { compareDumps } from '../verify/recordings/dumps.ts';
import { comparePeers } from '../verify/recordings/peers.ts';
import type { Comparison } from '../verify/recordings/results.ts';
import { resolveOptions, toPath } from './options.ts';
import { findSimulation } from './replay-choices.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

/** Every two of them are compared. */
const MAX_RECORDINGS = 64;

function readSide({ file, text }: { file: string; text: string }): NamedRecording {
  const replay = parseReplay(text, file);
  if (replay.kind === 'failure') {
    throw new Refusal(
      `${file} is a saved failure, which has no digests to compare. Run it with \`helio-verify replay\`.`,
    );
  }
  if (replay.kind === 'page-recording')
    throw new Refusal(
      `${file} is a page's recording, which has no digests to compare. Run it with \`helio-verify replay\`.`,
    );
  if (replay.kind === 'case') throw onlyACase(file);
  return { file, replay };
}

async function compareFiles(files: readonly File[], given: CompareOptions): Promise<Comparison> {
  const options = resolveOptions(COMPARE, given);
  if (files.length < 2 || files.length > MAX_RECORDINGS)
    throw new Refusal(`Give from 2 to ${MAX_RECORDINGS} recordings to compare, not ${files.length}.`);
  const texts = [];
  for (const file of files.map((one) => shownPath(toPath(one))))
    texts.push({ file, text: await readText(file) });
  if (!texts.some(({ text }) => text.includes(FORMAT_NAME))) {
    const [a, b, ...more] = texts.map(({ file, text }) => new Dump(file, text));
    if (more.length > 0)
      throw new Refusal(`None of these is a replay file, and dumps are compared two at a time.`);
    return compareDumps(a as Dump, b as Dump, options.ignore ?? []);
  }
  if (options.ignore)
    throw new Refusal('`ignore` is for dumps. A recording has its own list, by which its digests were made.');
  const sides = texts.splice(0).map(readSide);
  const fromFiles = await comparePeers(sides);
  if (fromFiles.verdict !== 'diverged' && options.simulation === undefined) return fromFiles;
  const named = sides
    .filter(({ replay }) => (options.simulation ?? replay.module) !== undefined)
    .map(({ replay, file }) => findSimulation(replay, file, options));
  const found = named.find((one) => 'path' in one) ?? named[0];
  if (!found) return fromFiles;
  if ('trouble' in found) return { ...fromFiles, notes: [...fromFiles.notes, found.trouble] };
  const { path } = found;
  const hold = sides.find(({ replay }) => replay.hold)?.replay.hold;
  const replayed = await withSimulation(path, { ...options, hold }, async (context) => {
    const current = { runner: context.runners.open(), info: context.info };
    return { ...(await comparePeers(sides, current)), ...loadWarningsOf(context) };
  }).catch((error): Comparison => {
    if (!(error instanceof ImportCrash)) throw error;
    return { ...fromFiles, notes: [...fromFiles.notes, `Nothing was replayed: ${error.message}.`] };
  });
  if (!('next' in replayed)) return replayed;
  const { hangSeconds } = given;
  return {
    ...replayed,
    next: { simulation: shownPath(path), ...replayed.next, ...(hangSeconds && { hangSeconds }) },
  };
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
