import { POSITION } from '../../../protocol/position.ts';
import { wrapHotMethod } from '../../patching.ts';
import { SeededDraws } from '../../sources/seeded-draws.ts';
import type { GameWindow } from '../page-window.ts';
import type { ScreenHashes } from './screen-hashes.ts';

/** Seeds `Math.random` afresh in each task. Gives the function to call as one begins. */
export function seedRandom(window: GameWindow, seed: number, hashes: ScreenHashes): () => void {
  const position = new Int32Array(POSITION.words);
  const draws = new SeededDraws(position);
  draws.start(seed);
  wrapHotMethod(window.Math, 'random', () => {
    hashes.add(1);
    return draws.next();
  });
  return () => void (position[POSITION.frame] as number)++;
}
