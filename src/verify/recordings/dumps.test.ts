import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dump } from '../../state/dumps.ts';
import { compareDumps } from './dumps.ts';

const compare = (a, b, ignore = []) => compareDumps(new Dump('a', a), new Dump('b', b), ignore);
const lines = (states) => states.map((state) => JSON.stringify(state)).join('\n');

test('two dumps part at the first frame whose states differ, however much they share', () => {
  const { state } = fc.letrec((tie) => ({
    state: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, null, 'a'),
      fc.array(tie('state'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('x', 'y'), tie('state'), { noNullPrototype: true }),
    ),
  }));
  const pair = fc.oneof(
    fc.tuple(state, state),
    state.map((same) => [same, same]),
  );
  fc.assert(
    fc.property(state, fc.array(pair, { minLength: 1 }), (shared, pairs) => {
      const [a, b] = [0, 1].map((side) => lines(pairs.map((two) => ({ shared, own: two[side] }))));
      const frame = pairs.findIndex(([one, other]) => !isDeepStrictEqual(one, other));
      expect(compare(a, b)).toMatchObject(
        frame < 0
          ? { verdict: 'match', frames: pairs.length }
          : { verdict: 'diverged', frame, fields: ['own'] },
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the last digit of a 64-bit number counts, and an ignored field does not', () => {
  const [a, b] = ['{"hash": 9007199254740993, "at": 1}', '{"at": 2, "hash": 9007199254740992}'];
  expect(compare(a, b, ['at']).fields).toEqual(['hash']);
  expect(compare(a, b, ['at', 'hash']).verdict).toBe('match');
});

test('a broken line is named by its frame', () => {
  expect(() => compare('1\n2\n{', '1\n2\n{')).toThrow(/a is neither .* in the line of frame 2/);
});
