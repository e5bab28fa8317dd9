import * as fc from 'fast-check';

export default {
  name: 'daylight',
  input: fc.boolean(),
  create: () => ({ time: 0, hour: 0 }),
  step(world, sleep) {
    if (sleep) world.time += 3_600_000;
    world.hour = new Date(world.time).getHours();
  },
};
