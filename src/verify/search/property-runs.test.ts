import { expect, test } from 'vitest';
import { checkGame, game } from '../../../tests/support/games.ts';

const counting = (total) =>
  game(`create: () => ({ tally: { total: 0 }, log: [] }),
step(world, input) { world.log.push(input); world.tally.total += ${total}; },
properties: { sums: ({ tally, log }) => ({ expected: { total: log.reduce((a, b) => a + b, 0) }, actual: tally }) },`);

test('a property whose two ways agree holds', async () => {
  expect((await checkGame(counting('input'), { checks: ['properties'] })).result.verdict).toBe('match');
});

test('one whose ways part is shrunk, and shows where they differ', async () => {
  const { result, replay } = await checkGame(counting('input % 3'), { checks: ['properties'] });
  expect(result).toMatchObject({
    verdict: 'violated',
    invariant: 'sums',
    case: { inputs: [{ frames: 1, input: 3 }] },
    differences: [{ path: 'total', expected: '3', actual: '0' }],
  });
  expect((await replay(counting('input'))).verdict).toBe('match');
});
