import type { Progress } from 'helio-verify';
import { checkAfresh, fromRoot } from '../measure.ts';
import { DEFAULT_SECONDS, type Method } from './attempt.ts';
import type { DeepGame } from './games.ts';
import { openGenerated } from './generated.ts';

/** A report counts generated cases but not their frames, so as many like them are played here: about 780 each. */
async function estimateFrames(game: DeepGame, seed: number, cases: number): Promise<number> {
  const play = await openGenerated(game, seed);
  let frames = 0;
  for (let index = 0; index < cases; index++) frames += play(index).frames;
  return frames;
}

/** A default `check`, from the call until a check has failed. It is not told where the fault is. */
export const tryExplorer: Method = async (game, seed, limitSeconds) => {
  const stop = new AbortController();
  const startMs = performance.now();
  let found: { atMs: number; progress: Progress } | undefined;
  const report = await checkAfresh(fromRoot(game.path), {
    seed,
    bail: true,
    ...(limitSeconds !== DEFAULT_SECONDS && { explore: limitSeconds }),
    signal: stop.signal,
    onProgress(progress) {
      if (progress.checks.length === 0) return;
      found ??= { atMs: performance.now(), progress };
      stop.abort();
    },
  });
  const seconds = ((found?.atMs ?? performance.now()) - startMs) / 1000;
  if (found ? report.verdict === 'crashed' : report.verdict !== 'match')
    throw new Error(`${game.name} is ${report.verdict}: ${report.reason}`);
  // The progress has no frames if the fault is first seen while shrinking, but by then exploring is over.
  const explored = found?.progress.exploredFrames ?? report.reach?.exploring?.frames ?? 0;
  const generated = await estimateFrames(game, seed, found?.progress.cases ?? report.cases);
  return { reached: found !== undefined, frames: explored + generated, seconds };
};
