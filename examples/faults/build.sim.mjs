import * as fc from 'fast-check';

class Coin {}

export default {
  name: 'pickup',
  input: fc.boolean(),
  create: () => ({ item: new Coin(), gold: 0 }),
  step(game, take) {
    if (take && game.item.constructor.name === 'Coin') game.gold++;
  },
};
