import { expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { checkGame, game, stepping } from '../../../tests/support/games.ts';
import { Baseline } from './baseline.ts';

const OPTIONS = { checks: ['repeat', 'interleave'], runs: 2, frames: 10 };

/** Checks `today` with the faults of `old` as its baseline. */
async function checkSince(old, today, options = {}) {
  const all = await Baseline.open(await openContext(old), [], true);
  await checkGame(old, { ...OPTIONS, ...options, known: all });
  const entries = Array.from(all.found, ([{ check }, { key }]) => ({ check, key, summary: '' }));
  const known = await Baseline.open(await openContext(today), entries, false);
  const { report } = await checkGame(today, { ...OPTIONS, ...options, known });
  return { report, ...known.sortLeft(report.checks, []) };
}

const sharing = (...lines) => stepping(['world.x++;', ...lines].join('\n'), 'let ids = 0, combo = 0;');
const ID = 'world.id = ids++;';
const COMBO = 'if (world.x === 8) world.combo = combo++;';

test('each shared variable is a fault of its own, so one can come as another goes', async () => {
  const added = await checkSince(sharing(ID), sharing(ID, COMBO));
  expect(added.report).toMatchObject({
    verdict: 'diverged',
    faults: [{ known: true, cause: { name: 'ids' } }, { cause: { name: 'combo' } }],
  });
  const removed = await checkSince(sharing(ID, COMBO), sharing(ID));
  expect(removed).toMatchObject({ report: { verdict: 'match' }, fixed: [{}] });
});

test.each([
  [
    'shared state that cannot be held',
    stepping('world.x = globalThis.n = (globalThis.n ?? 0) + 1;'),
    ['repeat', 'wire'],
  ],
  ['an uncaught error', stepping('if (++world.x === 8) world.y.z;'), ['repeat']],
])('there is no match behind %s', async (_, source, checks) => {
  const { report } = await checkSince(source, source, { checks, asPage: checks.length === 1 });
  expect(report).toMatchObject({ verdict: 'inconclusive', faults: [{ known: true }] });
});

test.each([
  ['a step', 'step(world, input) { world.x += input; if (world.seed % 3 === 0) world.a.b; },', ''],
  ['the same hook', '', 'if (world.seed % 3 === 0) world.a.b;'],
])('a known throw in %s does not hide a new one in `view`', async (_, step, inView) => {
  const viewing = (more) =>
    game(`create: ({ seed }) => ({ x: 0, seed }), ${step}\nview(world) {\n${inView}\n${more}\n},`);
  const today = viewing('if (world.seed % 3 === 1 && world.x > 12) world.c.d;');
  const { report } = await checkSince(viewing(''), today, { checks: ['view'], runs: 20 });
  expect(report).toMatchObject({ verdict: 'crashed', reason: expect.stringContaining("'d'") });
});
