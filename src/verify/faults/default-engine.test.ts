import { expect, test } from 'vitest';
import { checkGame, game, stepping } from '../../../tests/support/games.ts';

const SINE = 'step(world, input) { world.x = Math.sin(input); },';
const ON_SEVERAL_MACHINES = game(`${SINE} wire: (input) => input,`);

async function checkUnasked(source, options = {}) {
  const selection = { listed: ['repeat', 'engines'], named: [], engines: [], enginesNamed: false };
  const { report } = await checkGame(source, { selection, runs: 2, frames: 10, ...options });
  return { report, engines: report.checks.find(({ check }) => check === 'engines') };
}

test('approximated maths is only listed for a game on one machine', async () => {
  const { report, engines } = await checkUnasked(game(SINE));
  expect(report).toMatchObject({ verdict: 'match', engineCalls: [{ name: 'Math.sin', line: 4 }] });
  expect(engines.verdict).toBe('skipped');
});

test.each([
  ['engine-math', ON_SEVERAL_MACHINES],
  ['sort-order', stepping('world.x = [3, input, 2].sort((a, b) => a > b);')],
])('a fault of the kind %s is found with no engine named', async (kind, source) => {
  const { engines } = await checkUnasked(source);
  expect(engines).toMatchObject({ verdict: 'diverged', cause: { kind, confirmed: true } });
});

test('a suspect that the default engine cannot try is no pass', async () => {
  const unavailable = ({ kind }) => kind === 'engine' && 'it does not load';
  const { report } = await checkUnasked(ON_SEVERAL_MACHINES, { unavailable });
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('it does not load'),
  });
});
