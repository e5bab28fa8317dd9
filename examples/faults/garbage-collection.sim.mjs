import * as fc from 'fast-check';

export default {
  name: 'homing',
  input: fc.nat(2),
  create: () => ({ x: 0, target: new WeakRef({ x: 9 }) }),
  step(missile, speed) {
    if (missile.target.deref()) missile.x += speed;
  },
  observe: ({ x }) => x,
};
