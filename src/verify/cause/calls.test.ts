import { expect, test } from 'vitest';
import { narrow } from './calls.ts';

test("a page's die that agrees by luck in the first attempts is still confirmed", async () => {
  const [die, harmless] = [{ name: 'die' }, { name: 'harmless' }];
  const suspects = { list: () => [die, harmless], holding: (held) => ({ held }) };
  const experimenter = {
    context: { info: { page: {} } },
    test: async (_, { held, attempts = 2 }) => (held.includes(die) || attempts <= 5 ? 'agree' : 'differ'),
  };
  expect(await narrow(experimenter, suspects, {})).toEqual({ needed: [die], confirmed: true });
});
