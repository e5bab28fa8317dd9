import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { engineOrSkip, skipUnless } from '../engines/available.ts';
import { game, helio, project } from '../verifier/project.ts';

/** What genhtml 2 would refuse in a tracefile. */
function breaches(lcov) {
  return lcov.split('end_of_record').flatMap((record) => {
    const rows = (type) =>
      Array.from(record.matchAll(new RegExp(`^${type}:(.*)`, 'gm')), ([, row]) => row.split(','));
    const lines = new Map(rows('DA'));
    const isTaken = (line) => rows('BRDA').some((row) => row[0] === line && row[3] === '1');
    return [
      ...[...rows('FN'), ...rows('BRDA')].filter(([line]) => !lines.has(line)),
      ...rows('BRDA').filter(([line]) => isTaken(line) !== (lines.get(line) === '1')),
    ];
  });
}

async function lcovOf({ folder, path }, file) {
  const flags = [
    '--seed',
    '1',
    '--runs',
    '2',
    '--frames',
    '40',
    '--checks',
    'repeat',
    '--coverage',
    'lcov.info',
  ];
  expect(await helio(folder, 'check', file, ...flags)).toMatchObject({ status: 0 });
  return readFileSync(path('lcov.info'), 'utf8');
}

const RULES = `function play(world, input) {
  world.x += input + 1;
  if (world.x < 0) return;
  if (world.x > 0) world.a = 1;
  if (world.x > 9)
    world.b = 1;
  world.c = world.x < 0 && unused();
  world.d = world.x > 0
    ? 1
    : 2;
  for (const key of []) world[key] = 1;
  while (world.x < 0) {
    world.x++;
  }
  switch (world.x) {
    case -1:
      world.e = 1;
  }
  try {
    world.f ??= withDefault(1);
  } catch {}
}
function withDefault(value = unused()) {
  return value;
}
function unused() {
  if (Math.PI) return () => {};
}
function empty() {}
`;

const GAMES = {
  'a module': async () => [project({ 'game.mjs': game('step: play', RULES) }), 'game.mjs'],
  "init's game": async () => {
    const made = project({ 'package.json': '{}' });
    await helio(made.folder, 'init');
    return [made, 'game.sim.ts'];
  },
  'a page': async (context) => {
    await engineOrSkip('chromium', context);
    const page = `<p id="x"></p><script>\n${RULES}const world = { x: 0 };\nsetInterval(() => { play(world, 0); x.textContent = world.x; }, 16);</script>`;
    return [project({ 'index.html': page }), 'index.html'];
  },
};

test.for(Object.keys(GAMES))("the lcov of %s keeps genhtml's rules", async (name, context) => {
  const [made, file] = await GAMES[name](context);
  const lcov = await lcovOf(made, file);
  expect([lcov, breaches(lcov)]).toEqual([expect.stringContaining('BRDA:'), []]);
  skipUnless(!spawnSync('genhtml', ['--version']).error, 'genhtml is missing: install lcov', context);
  for (const flag of ['--branch-coverage', '--no-branch-coverage']) {
    const { status, stderr } = spawnSync('genhtml', [flag, 'lcov.info', '-o', 'html'], { cwd: made.folder });
    expect(status, String(stderr)).toBe(0);
  }
});

test('an `if` has both of its ways on its own line, whether or not the `else` is written', async () => {
  const lcov = await lcovOf(...(await GAMES['a module']()));
  const lineOf = (text) => 2 + RULES.split('\n').findIndex((line) => line.includes(text));
  const counts = (type, text) =>
    Array.from(
      lcov.matchAll(new RegExp(`^${type}:${lineOf(text)},(?:.*,)?(.)$`, 'gm')),
      ([, count]) => count,
    ).join('');
  const conditions = ['< 0) return', '> 0) world.a', '> 9)', '&& unused', 'world.d', 'Math.PI'];
  expect(conditions.map((text) => counts('BRDA', text))).toEqual(['01', '10', '11', '01', '10', '--']);
  const lines = ['function play', 'world.x++', 'world.e', 'function unused'];
  expect(lines.map((text) => counts('DA', text))).toEqual(['1', '0', '0', '0']);
});
