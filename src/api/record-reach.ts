import { readReplay } from '../node/files/replay-files.ts';
import type { RecordOptions } from '../options/tables.ts';
import { ReachTracker } from '../verify/reach/tracker.ts';
import { playStored } from '../verify/recordings/digests.ts';
import type { Reach } from '../verify/results/reach.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

/** What these golden replays run of the game. They are played once more for it, so that no counter is in the code that records. */
export function reachOfReplays(
  path: string,
  files: readonly string[],
  options: RecordOptions,
): Promise<Reach | undefined> {
  return withSimulation(path, { ...options, counts: true }, async (loaded) => {
    const tracker = new ReachTracker(loaded);
    const runner = tracker.context.runners.open();
    try {
      for (const file of files) await playStored(runner, (await readReplay(file)).case, {});
    } finally {
      await runner.close();
    }
    return tracker.summarize({ exploredCases: 0, goals: [] });
  }).catch((error) => (error instanceof ImportCrash ? undefined : Promise.reject(error)));
}
