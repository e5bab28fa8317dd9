import * as fc from 'fast-check';

let serial = 0;

export default {
  name: 'recruits',
  input: fc.boolean(),
  create: () => ({ newest: 0 }),
  step(army, recruit) {
    if (recruit) army.newest = ++serial;
  },
};
