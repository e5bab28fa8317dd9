import { expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { checkGame, game, stepping } from '../../../tests/support/games.ts';
import { attemptsFor, establish } from './counterexample.ts';

const PLAY = { case: { level: 'default', seed: 0, inputs: [] }, mode: { kind: 'straight' } };
const TRIAL = { check: 'invariants', case: PLAY.case, before: [PLAY, PLAY], beforeSecond: [] };

test.each([
  ['always', 'true', { failures: 20, attempts: 20 }, false, 0],
  ['in every other world', 'made % 2 === 0', { failures: 10, attempts: 20 }, false, 0],
  ['rarely', 'made % 50 === 0', { failures: 3, attempts: 152 }, false, 0],
  ['only in a fresh process', 'made === 1', { failures: 2, attempts: 2 }, true, 0],
  ['only after the worlds before it', 'made === 3', { failures: 2, attempts: 2 }, true, 2],
  // Each run takes 10 ms, and a thorough measurement has 4 s after its first attempt.
  ['never again', 'false', { failures: 0, attempts: 402 }, false, 0],
])('measures a fault that shows %s', async (_, when, rate, fresh, history) => {
  const source = game(
    `create: () => ({ made: ++made }), invariants: { ok: ({ made }) => !(${when}) }`,
    'let made = 0;',
  );
  const found = await establish(await openContext(source, { runMs: 10 }), TRIAL, {
    verdict: 'violated',
    frame: 0,
    invariant: 'ok',
  });
  expect([found.rate, found.fresh, found.trial.before.length]).toEqual([rate, fresh, history]);
});

test.each([
  [20, 20, 3],
  [10, 20, 18],
  [1, 20, 481],
])('%i failures in %i attempts call for %i more', (failures, attempts, more) => {
  expect(attemptsFor({ failures, attempts }, 1e-3)).toBe(more);
});

test('a fault that takes luck is shrunk to a case and seeds with which it shows every time', async () => {
  const source = stepping('if (input === 3 && Math.random() < 0.15) world.x++;');
  const { result, replay } = await checkGame(source, { checks: ['repeat'] });
  expect(result).toMatchObject({ inputFrames: 1, cause: { kind: 'ambient-random', confirmed: true } });
  expect(result.reproduced).toEqual({ failures: 20, attempts: 20 });
  expect((await replay()).verdict).toBe('diverged');
});

test('a divergence that never shows again is still reported', async () => {
  // Process 1 samples, and process 2 is the search's.
  const source = stepping('world.x += process.pid === 2 ? Math.random() : 1;');
  const { result } = await checkGame(source, { checks: ['repeat'], runMs: 100 });
  expect(result).toMatchObject({
    verdict: 'diverged',
    reproduced: { failures: 0, attempts: 22 },
    cause: { kind: 'unknown', summary: 'it diverged once, and not again in 22 attempts' },
  });
});
