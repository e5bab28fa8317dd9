import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import type { Vitest } from 'vitest/node';
import { simulationOf } from '../../api/replay-choices.ts';
import { withSimulation } from '../../api/with-simulation.ts';
import { type FilesRead, mayRead, noReads, noteRead, trackReads } from '../../node/files/reads.ts';
import { readReplay } from '../../node/files/replay-files.ts';
import { findReplays } from '../../node/files/replay-folder.ts';
import { MENTION } from '../usage.ts';
import { type NamedGame, namedGames } from './named-games.ts';
import type { Reruns } from './reruns.ts';

/** Nothing if they cannot be known, or if one does not load. Its test then runs on any change, and says why. */
async function readsOfGames(
  games: readonly NamedGame[] | undefined,
  project: string,
): Promise<FilesRead | undefined> {
  if (!games) return undefined;
  const reads = noReads();
  const loadAll = async () => {
    const modules = new Set(games.flatMap(({ kind, path }) => (kind === 'simulation' ? path : [])));
    for (const { path } of games.filter(({ kind }) => kind === 'replays')) {
      // For golden images, and for replays that have been removed.
      reads.folders.add(path);
      for (const file of findReplays(path)) {
        noteRead(file);
        modules.add(simulationOf(await readReplay(file), file, { project }));
      }
    }
    for (const module of modules) await withSimulation(module, {}, async () => {});
    return reads;
  };
  return trackReads(reads, loadAll).catch(() => undefined);
}

/** Makes a test file count as changed whenever a file of its games does. */
export async function relateTests({ projects, config }: Vitest, reruns: Reruns): Promise<void> {
  const found = await Promise.all(projects.map((project) => project.globTestFiles()));
  const tests = new Map<string, FilesRead | undefined>();
  await pLimit(availableParallelism()).map(
    new Set(found.flatMap(({ testFiles }) => testFiles)),
    async (file) => {
      const text = readFileSync(file, 'utf8');
      if (!text.match(MENTION)) return;
      const reads = await readsOfGames(namedGames(text, file), dirname(file));
      tests.set(file, reads);
      if (reads) reruns.follow(file, reads.files);
    },
  );

  const withTests = (changed: string[] | undefined) => {
    const affected = [...tests].filter(([, reads]) =>
      changed?.some((file) => !reads || mayRead(reads, file)),
    );
    return changed && [...new Set([...changed, ...affected.map(([file]) => file)])];
  };
  // For `--changed`, vitest sets this later, when it has asked git. It has no hook in between.
  let related = withTests(config.related);
  Object.defineProperty(config, 'related', {
    configurable: true,
    enumerable: true,
    get: () => related,
    set: (changed) => {
      related = withTests(changed);
    },
  });
}
