import * as fc from 'fast-check';

export default {
  name: 'odometer',
  input: fc.integer({ min: 1, max: 99 }),
  create: () => ({ x: 0, distance: 0 }),
  step(ship, thrust) {
    ship.x += thrust / 7;
    ship.distance = Math.hypot(ship.x, 0.3);
  },
};
