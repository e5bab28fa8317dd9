import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import type { Simulation } from 'helio-verify';
import { fromRoot, matching, printHeader, printRow, spread } from './measure.ts';

const BARE = { frames: 600, ms: 3000 };

/** The game alone: a new world and a usual case, again and again. */
async function bareFramesPerSecond(game: Simulation): Promise<number> {
  const inputs = fc.sample(game.input as fc.Arbitrary<unknown>, { seed: 1, numRuns: BARE.frames });
  const local = Array.isArray(game.local) ? game.local[0] : undefined;
  const startedMs = performance.now();
  let worlds = 0;
  while (performance.now() - startedMs < BARE.ms) {
    const world = await game.create({ level: 'default', seed: ++worlds, local });
    for (const input of inputs) game.step(world, input);
  }
  return (1000 * worlds * BARE.frames) / (performance.now() - startedMs);
}

/** The frames that a whole default `check` compares in a second, over those of a bare loop just before and after it. */
export async function printLarge(file = fromRoot('bench/large/war.sim.mjs'), rounds = 3): Promise<void> {
  const url = pathToFileURL(file);
  const game: Simulation = (await import(url.href)).default;
  const rows: number[][] = [];
  for (let seed = 1; seed <= rounds; seed++) {
    const before = await bareFramesPerSecond(game);
    const { effort, elapsedMs } = await matching(url, { seed });
    const bare = (before + (await bareFramesPerSecond(game))) / 2;
    const { comparedFrames = 0, playedFrames = 0 } = effort ?? {};
    const compared = (1000 * comparedFrames) / elapsedMs;
    rows.push([elapsedMs / 1000, bare, playedFrames / comparedFrames, compared / bare]);
  }
  printHeader(['Game', 'A `check`', 'Bare frames a second', 'Plays of a frame', 'Compared over bare']);
  printRow([
    game.name,
    ...[' s', '', '', '×'].map((unit, at) =>
      spread(
        rows.map((row) => row[at] as number),
        unit,
      ),
    ),
  ]);
}
