import * as fc from 'fast-check';

export default {
  name: 'rudder',
  input: fc.record({ turn: fc.constantFrom(0, 0.125) }),
  create: () => ({ heading: 0 }),
  step(boat, { turn }) {
    boat.heading += turn;
  },
  wire: ({ turn }) => ({ turn: Number(turn.toFixed(2)) }),
};
