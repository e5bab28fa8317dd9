import { defineSimulation } from 'helio-verify/trace';
import { input, move, spawn } from './entities.ts';

/** A level that is a number says how many entities there are. */
export default defineSimulation({
  name: 'objects',
  input,
  create: ({ level, seed }) => ({
    entities: Array.from({ length: Number(level) || 1000 }, (_, id) => spawn(seed, id)),
  }),
  step({ entities }, steer) {
    for (const entity of entities) move(entity, steer);
  },
});
