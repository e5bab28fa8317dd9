import type { Check } from './check.ts';

export const interleave: Check = {
  name: 'interleave',
  controls: ['repeat'],
  plan({ dice, frames, otherCase }) {
    const startsAfter = dice.pick([-1, 0, dice.between(0, frames >> 1)]);
    // A world that ends early shows what its `dispose` takes away from ours.
    const other = otherCase(dice.chance(0.6) ? frames : dice.between(1, Math.max(1, frames >> 2)));
    return [{ manner: { kind: 'interleaved', other, startsAfter } }];
  },
};
