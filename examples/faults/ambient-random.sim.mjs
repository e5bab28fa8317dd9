import * as fc from 'fast-check';

export default {
  name: 'critical-hit',
  input: fc.boolean(),
  create: () => ({ damage: 0 }),
  step(game, strike) {
    if (strike) game.damage += 10 + Math.random();
  },
};
