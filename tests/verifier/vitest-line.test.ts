import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { game, project, ROOT, start } from './project.ts';

async function runVitest(source, env) {
  const { folder, path } = project({
    'game.mjs': source,
    'game.test.mjs': `import { verifySimulation } from ${JSON.stringify(join(ROOT, 'src/vitest/index.ts'))};\nverifySimulation('./game.mjs');`,
    'vitest.config.mjs': 'export default {};',
  });
  await start(
    join(ROOT, 'node_modules/vitest/vitest.mjs'),
    ['run', '--reporter=json', '--outputFile=out.json'],
    { cwd: folder, env },
  ).done;
  const { assertionResults } = JSON.parse(readFileSync(path('out.json'), 'utf8')).testResults[0];
  return Object.fromEntries(assertionResults.map((result) => [result.title, result]));
}

test('one line gives a test for each check, with the report as the message, and obeys HELIO_SEED and HELIO_RUNS', async () => {
  const tests = await runVitest(game('save: () => 0, load: (x) => ({ x })'), {
    HELIO_SEED: '42',
    HELIO_RUNS: '2',
  });
  expect(Object.values(tests).map(({ title, status }) => `${title} ${status}`)).toEqual([
    ...['repeat passed', 'interleave passed', 'process passed', 'restore failed'],
    ...['pacing skipped', 'locale passed', 'engines skipped', 'invariants skipped'],
    ...['local skipped', 'view skipped', 'wire skipped', 'build skipped', 'properties skipped'],
  ]);
  expect(tests.restore.failureMessages[0]).toMatch(
    /case 1 of 2[\s\S]*the save leaves out `x`[\s\S]*HELIO_SEED=42/,
  );
});

test('a malformed HELIO_RUNS fails the tests, and says why', async () => {
  const tests = await runVitest(game(), { HELIO_RUNS: 'lots' });
  expect(tests.repeat.failureMessages[0]).toContain('HELIO_RUNS must be');
});
