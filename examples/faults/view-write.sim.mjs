import * as fc from 'fast-check';

export default {
  name: 'queue',
  input: fc.nat(3),
  create: () => ({ ranks: [2, 1], score: 0 }),
  step(game, bonus) {
    game.score += game.ranks[0] + bonus;
  },
  view: (game) => game.ranks.sort().join(),
};
