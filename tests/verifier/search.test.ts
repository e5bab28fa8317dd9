import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkFile, checkSource, game, project } from './project.ts';

/** The cases that a search plays, as the game itself saw them. */
async function casesPlayed(...searches) {
  const { path, write } = project({ log: '' });
  const file = write(
    'game.mjs',
    game(
      `levels: fc.string(), input: fc.integer(), create: (start) => ({ start, x: 0 }),
      invariants: { noted(world) { world.noted = true; return true; } },
      dispose(world) { if (world.noted) appendFileSync(${JSON.stringify(path('log'))}, JSON.stringify(world) + '\\n'); }`,
      "import { appendFileSync } from 'node:fs';",
    ),
  );
  for (const options of searches)
    await checkFile(file, { checks: ['invariants'], runs: 40, frames: 20, ...options });
  return readFileSync(path('log'), 'utf8').trim().split('\n').sort();
}

test('a seed picks the same cases with any number of workers or shards, and another seed picks others', async () => {
  const alone = await casesPlayed({});
  // With one for each edge seed.
  expect(new Set(alone).size).toBe(44);
  expect(await casesPlayed({ workers: 3 })).toEqual(alone);
  expect(await casesPlayed(...[1, 2, 3].map((index) => ({ shard: { index, count: 3 } })))).toEqual(alone);
  expect(await casesPlayed({ seed: 2 })).not.toEqual(alone);
});

test('a time alone bounds the search, and the report says so', async () => {
  const { report } = await checkSource(game(), { checks: ['repeat'], time: 0.5, frames: 5 });
  expect(report).toMatchObject({ verdict: 'match', stopped: 'time' });
  expect(report.plannedCases).toBeUndefined();
});

test('a level that is asked for is the only one played, and is not shrunk away', async () => {
  const source = game("levels: ['a', 'b', 'c'], invariants: { low: ({ x }) => x < 9 }");
  expect((await checkSource(source, { checks: ['invariants'], level: 'c' })).result.case.level).toBe('c');
});

test('it works where code may not be made from text', async () => {
  const { NODE_OPTIONS } = process.env;
  process.env.NODE_OPTIONS = '--disallow-code-generation-from-strings';
  const { result } = await checkSource(
    game('step(world, input) { world.x += input === 3 ? Math.random() : 1; }'),
    { checks: ['repeat'] },
  ).finally(() => {
    process.env.NODE_OPTIONS = NODE_OPTIONS ?? '';
  });
  expect(result).toMatchObject({ frame: 1, cause: { kind: 'ambient-random' } });
});
