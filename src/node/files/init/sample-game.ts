export const SAMPLE_GAME = `// A small game, wired up for helio-verify. Check it with: npx helio-verify check game.sim.ts
// Then put your own game in its place: only name, input, create and step are required.
import * as fc from 'fast-check';
import { defineSimulation } from 'helio-verify';

const STEP_MS = 1000 / 60;
const WIDTH = 20;

interface Input {
  left: boolean;
  right: boolean;
}

interface Game {
  state: { player: number; coin: number; score: number; steps: number; random: number };
  /** Display time that no step has used yet. It depends on the frame rate, so it is not part of the state. */
  unspentMs: number;
}

function update({ state }: Game, input: Input): void {
  state.steps += 1;
  state.player = Math.max(0, Math.min(WIDTH, state.player + Number(input.right) - Number(input.left)));
  if (state.player === state.coin) {
    state.score += 1;
    // The generator lives in the state, so it is seeded and saved.
    // To see a failure, put Math.random() in the place of state.random / 2 ** 32.
    state.random = (Math.imul(state.random, 1664525) + 1013904223) >>> 0;
    state.coin = Math.floor((state.random / 2 ** 32) * WIDTH);
  }
}

export default defineSimulation({
  name: 'game',

  // One frame's input, as plain JSON data.
  input: fc.record({ left: fc.boolean(), right: fc.boolean() }),

  // A new world. All its randomness has to come from the seed.
  create: ({ seed }): Game => ({
    state: { player: 10, coin: 12, score: 0, steps: 0, random: seed },
    unspentMs: 0,
  }),

  // One fixed step, which changes the world in place.
  step: update,

  // What has to be equal in two runs, bit for bit.
  observe: (game) => game.state,

  // Rules that have to hold in every frame.
  invariants: {
    'the player stays on the field': (state) => state.player >= 0 && state.player <= WIDTH,
  },

  // These two turn on the restore check: a loaded game has to go on just as the saved one does.
  save: (game) => JSON.stringify(game.state),
  load: (saved): Game => ({ state: JSON.parse(saved), unspentMs: 0 }),

  // Your code for one display frame. It turns on the pacing check, which tries other frame rates.
  stepMs: STEP_MS,
  loop: (game, elapsedMs, nextInput) => {
    game.unspentMs += elapsedMs;
    while (game.unspentMs >= STEP_MS) {
      game.unspentMs -= STEP_MS;
      update(game, nextInput());
    }
  },
});
`;
