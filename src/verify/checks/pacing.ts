import type { Check } from './check.ts';

/** Display frames as multiples of the step. At a 60 Hz step: 30, 144, 60, 75, 20, 240, 59.94 and 120 Hz. */
const FRAME_LENGTHS = [2, 60 / 144, 1, 60 / 75, 3, 1 / 4, 1.001, 1 / 2];

export const pacing: Check = {
  name: 'pacing',
  controls: ['repeat'],
  lacks: ({ hooks }) => (hooks.includes('loop') ? undefined : 'no loop'),
  plan({ dice, ordinal, outline: { stepMs } }) {
    const frameMs = stepMs * (FRAME_LENGTHS[ordinal % FRAME_LENGTHS.length] as number);
    const jitter = frameMs === stepMs ? 40 : dice.pick([0, 10, 60]);
    const elapsedMs = Array.from(
      { length: dice.between(5, 40) },
      () => frameMs * (1 + dice.between(-jitter, jitter) / 100),
    );
    if (ordinal % 3 !== 1)
      elapsedMs.splice(dice.between(0, elapsedMs.length), 0, stepMs * dice.pick([6, 15, 120]));
    return [{ manner: { kind: 'paced', elapsedMs } }];
  },
};
