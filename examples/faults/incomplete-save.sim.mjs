import * as fc from 'fast-check';

export default {
  name: 'sledge',
  input: fc.boolean(),
  create: () => ({ x: 0, speed: 0 }),
  step(sledge, push) {
    if (push) sledge.speed += 1;
    sledge.x += sledge.speed;
  },
  observe: ({ x }) => ({ x }),
  save: ({ x }) => ({ x }),
  load: ({ x }) => ({ x, speed: 0 }),
};
