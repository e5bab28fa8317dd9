import { expect, test } from 'vitest';
import { checkGame, game, stepping } from '../../../tests/support/games.ts';

const blockedBy = (check, control) => ({
  check,
  verdict: 'inconclusive',
  reason: expect.stringContaining(`proves nothing while \`${control}\` diverges`),
});

test('while `repeat` diverges for a cause that cannot be held, only `invariants` goes on', async () => {
  const source = game(
    'step(world) { world.x += seen.get(seen); seen.set(seen, world.x + 1); }, invariants: { any: () => true }',
    'const seen = globalThis.seen ??= new WeakMap(); if (!seen.has(seen)) seen.set(seen, 1);',
  );
  const { report, store } = await checkGame(source, {
    checks: ['repeat', 'interleave', 'process', 'locale', 'invariants'],
  });
  expect(report.checks).toMatchObject([
    { check: 'repeat', verdict: 'diverged', runs: 1 },
    ...['interleave', 'process', 'locale'].map((check) => blockedBy(check, 'repeat')),
    { check: 'invariants', verdict: 'match', runs: 5 },
  ]);
  expect(store.files.size).toBe(1);
});

test.each([
  ['interleave', 'repeat', 'Math.random()', 'ambient-random'],
  ['locale', 'repeat', 'Math.random()', 'ambient-random'],
  ['engines', 'process', 'process.pid', 'unknown'],
])('%s is not blamed for a fault of %s, which was not asked for', async (check, control, value, kind) => {
  const { report } = await checkGame(stepping(`world.x += ${value};`), {
    checks: [check],
    engines: ['other'],
  });
  expect(report.checks).toMatchObject([
    { check: control, verdict: 'diverged', inputFrames: 1, cause: { kind } },
    kind === 'unknown' ? blockedBy(check, control) : { check, verdict: 'match', note: 'with 1 source held' },
  ]);
});
