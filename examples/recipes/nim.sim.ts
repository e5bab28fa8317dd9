// A turn-based game lists its allowed moves in place of `input`. The goal makes sure that some case was played to a win.
import { defineSimulation } from 'helio-verify';

export default defineSimulation({
  name: 'nim',
  create: ({ seed }) => ({ heaps: [3, 4, 5 + (seed % 3)], player: 0 }),
  moves: ({ heaps }) =>
    heaps.flatMap((size, heap) => Array.from({ length: size }, (_, left) => ({ heap, left }))),
  step(game, { heap, left }) {
    game.heaps[heap] = left;
    game.player = 1 - game.player;
  },
  done: ({ heaps }) => heaps.every((size) => size === 0),
  goals: {
    'the second player wins': ({ heaps, player }) => player === 0 && heaps.every((size) => size === 0),
  },
  save: (game) => structuredClone(game),
  load: (saved) => structuredClone(saved),
});
