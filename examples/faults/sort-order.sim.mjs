import * as fc from 'fast-check';

export default {
  name: 'initiative',
  input: fc.nat(20),
  create: () => ({ rolls: [3, 1, 2] }),
  step(party, roll) {
    party.rolls = [...party.rolls.slice(-3), roll].sort((a, b) => a > b);
  },
};
