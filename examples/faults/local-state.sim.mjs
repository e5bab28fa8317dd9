import * as fc from 'fast-check';

const roll = (game) => (game.state.rng = (game.state.rng * 75 + 74) % 65537);

export default {
  name: 'gunshot',
  input: fc.boolean(),
  local: fc.record({ sound: fc.boolean(), volume: fc.nat(10) }),
  create: ({ local }) => ({ state: { rng: 1, shots: 0 }, local, pitch: 0 }),
  step(game, fire) {
    if (fire) game.state.shots++;
    if (fire && game.local.sound) game.pitch = roll(game);
  },
  observe: (game) => game.state,
};
