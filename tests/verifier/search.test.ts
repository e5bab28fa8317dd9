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
  expect(new Set(alone).size).toBe(40);
  expect(await casesPlayed({ workers: 3 })).toEqual(alone);
  expect(await casesPlayed(...[1, 2, 3].map((index) => ({ shard: { index, count: 3 } })))).toEqual(alone);
  expect(await casesPlayed({ seed: 2 })).not.toEqual(alone);
});

test('workers report the failure that one worker would', async () => {
  const source = game(
    'create: ({ seed }) => ({ x: 0, seed }), invariants: { lucky: ({ seed }) => seed % 7 !== 3 }',
  );
  const [one, three] = [
    await checkSource(source, { checks: ['invariants'] }),
    await checkSource(source, { checks: ['invariants'], workers: 3 }),
  ];
  expect([three.result.runs, three.result.case]).toEqual([one.result.runs, one.result.case]);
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

test('a fault that needs many worlds before it keeps them in its replay', async () => {
  const source = game('create: () => ({ x: ++made > 9 ? 1 : 0 })', 'let made = 0;');
  const { result } = await checkSource(source, { checks: ['repeat'], frames: 20 });
  expect(result).toMatchObject({ verdict: 'diverged', frame: 0, cause: { kind: 'shared-state' } });
  expect(result.otherWorlds.map(({ inputs }) => inputs)).toEqual(Array(8).fill([]));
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

test("a fault that the first run's later frames cause is shrunk without cutting those off", async () => {
  const source = game(
    'create: () => ({ x: spare, n: 0 }), step(world) { if (++world.n === 3) spare = 1; }',
    'let spare = 0;',
  );
  const { result } = await checkSource(source, { checks: ['repeat'], frames: 20 });
  expect(result).toMatchObject({ frame: 0, inputFrames: 3, cause: { kind: 'shared-state' } });
});

test('a level that the simulation does not list earns a warning', async () => {
  const { report } = await checkSource(game("levels: ['a']"), { checks: ['repeat'], runs: 1, level: 'typo' });
  expect(report.warnings).toEqual([expect.stringContaining('"typo" is not among')]);
});
