import { availableParallelism } from 'node:os';
import * as fc from 'fast-check';

export default {
  name: 'squads',
  input: fc.boolean(),
  create: () => ({ units: 0, squad: 0 }),
  step(army, recruit) {
    if (recruit) army.squad = ++army.units % availableParallelism();
  },
};
