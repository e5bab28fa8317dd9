import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { namedGames } from './named-games.ts';

const folder = resolve('/project/tests');
const IMPORTS = "import { verifyReplays, verifySimulation } from 'helio-verify/vitest';\n";
const gamesIn = (code: string) => namedGames(IMPORTS + code, join(folder, 'game.test.ts'));

test('paths and URLs are read from the calls', () => {
  const code = `verifySimulation(new URL('../a.ts', import.meta.url), { runs: 3, checks: ['repeat'] });
    verifyReplays("some-golden");`;
  expect(gamesIn(code)).toEqual([
    { kind: 'simulation', path: resolve(folder, '../a.ts') },
    { kind: 'replays', path: join(folder, 'some-golden') },
  ]);
});

test.each([
  'for (const file of files) verifySimulation(file);',
  'files.forEach(verifySimulation);',
  "verifySimulation('a' + '.ts');",
  "verifySimulation('a.ts', options);",
  "verifySimulation('a.ts', { ...options });",
  "verifySimulation('a.ts', { from: 'match.replay.json' });",
  "verifyReplays('golden', { simulation: 'b.ts' });",
  "import { verifySimulation as verify } from 'helio-verify/vitest'; verify('b.ts');",
])('the games are not known with: %s', (code) => {
  expect(gamesIn(`verifySimulation('known.ts'); ${code}`)).toBeUndefined();
});
