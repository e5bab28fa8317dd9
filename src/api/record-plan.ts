import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../contract/refusal.ts';
import { readReplay } from '../node/files/replay-files.ts';
import { folderName, otherModule, type ReplayFolder } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { Resolved } from '../options/option.ts';
import type { RECORD } from '../options/tables.ts';
import type { GoldenReplay } from '../replay/replay.ts';

/** With the level, if one was chosen; the seed; and the case's number, from 1. */
const NAME = /^golden-(.+-)?(\d{1,10})-([1-9]\d{0,8})$/;

/** A golden replay to write, and where its case is drawn from if it needs a new one. */
export interface PlannedGolden {
  readonly name: string;
  readonly seed: number;
  readonly level: string | undefined;
  readonly index: number;
  /** The one that it replaces. */
  readonly old: GoldenReplay | undefined;
  /** Recording again keeps the case, so that a diff shows only what the code changed. */
  readonly keepsCase: boolean;
}

/** The golden replay that recording would replace. Refuses any file that is not this module's to replace. */
async function readOld(folder: ReplayFolder, name: string, level: string | undefined) {
  const file = folder.path(name);
  if (!existsSync(file)) return undefined;
  const old = await readReplay(file);
  const refuse = (why: string) => new Refusal(`${file} ${why}, or give another --out.`);
  if (old.kind !== 'golden') throw refuse('is not a golden replay, so nothing was recorded. Move it');
  const owner = otherModule(old, file, folder.module);
  if (owner)
    throw refuse(
      `belongs to ${shownPath(owner)}, which has the same \`name\`, so nothing was recorded. Rename one of them`,
    );
  // Some disks do not tell `Cave` from `cave`.
  if (level !== undefined && old.case.level !== level)
    throw refuse(`is of the level ${JSON.stringify(old.case.level)}, so nothing was recorded. Move it`);
  return old;
}

/** Those that `record` has written for this module. Under any other name, a file is the user's own copy. */
async function listWritten(folder: ReplayFolder): Promise<PlannedGolden[]> {
  const written: PlannedGolden[] = [];
  for (const name of await folder.names()) {
    const [, prefix, seed, number] = NAME.exec(name) ?? [];
    const old = number === undefined ? undefined : await readReplay(folder.path(name));
    if (old?.kind !== 'golden' || otherModule(old, folder.path(name), folder.module)) continue;
    const level = prefix === undefined ? undefined : old.case.level;
    const planned = { name, seed: Number(seed), level, index: Number(number) - 1, old, keepsCase: true };
    if (name === nameOf(planned)) written.push(planned);
  }
  // Ours are numbered from 1 with no gap, and no two have one case. So `golden-2026-12` is a dated copy.
  const ours: PlannedGolden[] = [];
  for (const one of written.sort((a, b) => a.seed - b.seed || a.index - b.index)) {
    const follows =
      one.index === 0 || ours.some(({ name }) => name === nameOf({ ...one, index: one.index - 1 }));
    const isCopy = ours.some(
      (other) => other.seed !== one.seed && isDeepStrictEqual(other.old?.case, one.old?.case),
    );
    if (follows && !isCopy) ours.push(one);
  }
  return ours;
}

function nameOf({ level, seed, index }: Pick<PlannedGolden, 'level' | 'seed' | 'index'>): string {
  return `golden-${level === undefined ? '' : `${folderName(level)}-`}${seed >>> 0}-${index + 1}`;
}

/**
 * The cases that the options ask for, and then every other that was written before, so that none goes stale. A level
 * or a seed narrows those. Nothing is written here, so a refusal leaves every file as it was.
 */
export async function planGoldens(
  folder: ReplayFolder,
  options: Resolved<typeof RECORD>,
): Promise<PlannedGolden[]> {
  const { level, seed } = options;
  const { runs, frames, seed: givenSeed } = options.given;
  const written = (await listWritten(folder)).filter(
    (one) =>
      (givenSeed === undefined || one.seed === seed >>> 0) &&
      (level === undefined || one.old?.case.level === level),
  );
  const isAskedFor = ({ name, index }: PlannedGolden) => name === nameOf({ level, seed, index });
  const asksForNothing = (runs ?? frames ?? level ?? givenSeed) === undefined;
  if (asksForNothing && written.length > 0 && !written.some(isAskedFor)) return written;
  const planned = new Map<string, PlannedGolden>();
  for (let index = 0; index < options.runs; index++) {
    const name = nameOf({ level, seed, index });
    const old = await readOld(folder, name, level);
    planned.set(name, { name, seed, level, index, old, keepsCase: frames === undefined });
  }
  for (const one of written.filter(({ name }) => !planned.has(name)))
    planned.set(one.name, {
      ...one,
      keepsCase: frames === undefined || runs !== undefined || !isAskedFor(one),
    });
  return [...planned.values()];
}
