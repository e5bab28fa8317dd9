import * as fc from 'fast-check';

export default {
  name: 'fuse',
  input: fc.boolean(),
  create: () => ({ lit: 0, blasts: 0 }),
  step(game, light) {
    if (light && game.lit++ === 0) setTimeout(() => game.blasts++, 3000);
  },
};
