import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import type { Simulation } from 'helio-verify';
import { USUAL_FRAMES } from '../../src/options/tables.ts';
import { Random } from '../../src/protocol/random.ts';
import { createSampler } from '../../src/sandbox/sampler.ts';
import { generatePlay } from '../../src/verify/generate/inputs.ts';
import { fromRoot } from '../measure.ts';
import type { Method } from './attempt.ts';
import type { DeepGame } from './games.ts';

/** Gives a function that plays generated case number `index`, as far as the fault or the game's end. */
export async function openGenerated({ path, isAtFault }: DeepGame, seed: number) {
  const game: Simulation = (await import(pathToFileURL(fromRoot(path)).href)).default;
  const sampler = createSampler(fc, game);
  const samples = { inputs: (await sampler.sample(seed)).inputs, idle: await sampler.idle() };
  return (index: number): { frames: number; reached: boolean } => {
    const random = new Random(seed, index);
    const length = USUAL_FRAMES * (index % 10 === 9 ? 4 : 1);
    const world = game.create({ level: 'default', seed: random.uint32() });
    const spans = game.moves ? [{ frames: length, input: null }] : generatePlay(samples, length, random);
    let frames = 0;
    for (const span of spans) {
      for (let left = span.frames; left > 0; left--) {
        const moves = game.moves?.(world);
        if (moves?.length === 0 || game.done?.(world)) return { frames, reached: false };
        game.step(world, moves ? random.pick(moves) : span.input);
        frames++;
        if (isAtFault(world)) return { frames, reached: true };
      }
    }
    return { frames, reached: false };
  };
}

/** Generated play alone, at full speed: each case is played once, and nothing is compared. */
export const tryGenerated: Method = async (game, seed, limitSeconds) => {
  const play = await openGenerated(game, seed);
  const startMs = performance.now();
  let frames = 0;
  for (let index = 0; ; index++) {
    const played = play(index);
    const seconds = (performance.now() - startMs) / 1000;
    frames += played.frames;
    if (played.reached || seconds >= limitSeconds) return { reached: played.reached, frames, seconds };
  }
};
