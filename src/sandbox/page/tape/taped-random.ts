import { POSITION } from '../../../protocol/position.ts';
import { wrapHotMethod } from '../../patching.ts';
import { SeededDraws } from '../../sources/seeded-draws.ts';
import type { GameWindow } from '../page-window.ts';

/** Seeds `Math.random` afresh in each task. `give` has the last word on each number. Gives the function to call as a task begins. */
export function seedRandom(
  window: GameWindow,
  seed: number,
  give: (seeded: number, real: () => unknown) => unknown,
): () => void {
  const position = new Int32Array(POSITION.words);
  const draws = new SeededDraws(position);
  draws.start(seed);
  wrapHotMethod(window.Math, 'random', (real) => give(draws.next(), real));
  return () => void (position[POSITION.frame] as number)++;
}
