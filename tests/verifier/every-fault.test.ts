import { readFileSync } from 'node:fs';
import { check, record, replay } from 'helio-verify';
import { expect, test } from 'vitest';
import { CLI, checkSource, fixture, game, lineAt, project, reproduces, start } from './project.ts';

test('seven faults come in one run, each in the terminal, the page, the JUnit file and an annotation', async () => {
  const { folder, path } = project({
    'game, 1.mjs': readFileSync(fixture('games/seven-faults.mjs'), 'utf8'),
  });
  const flags = ['--seed', '1', '--runs', '10', '--html', 'report.html', '--junit', 'junit.xml'];
  const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: path('..') };
  const { status, stdout, stderr } = await start(CLI, ['check', 'game, 1.mjs', ...flags], {
    cwd: folder,
    env,
  }).done;
  expect(status).toBe(1);
  expect(stdout).toContain('6 more faults');
  expect(stdout.match(/draw from a generator/g)).toHaveLength(1);
  expect(
    Array.from(
      stdout.matchAll(/:(\d+) +(fault|no effect|not reached) /g),
      ([, line, word]) => `${line} ${word}`,
    ),
  ).toEqual(['7 not reached', '20 no effect']);
  expect(stdout).toContain('4 faults, 1 with no effect, 1 not reached');
  expect(stdout.match(/(?<=1\.mjs:)(16|2[456])\b/g).sort()).toEqual(['16', '24', '25', '26']);
  const annotated = Array.from(
    stderr.matchAll(/^::error file=test-\w+\/game%2C 1\.mjs,line=(\d+),title=/gm),
    ([, line]) => +line,
  );
  expect(annotated.sort((a, b) => a - b)).toEqual([16, 17, 21, 24, 25, 26, 33]);
  expect(readFileSync(path('junit.xml'), 'utf8').match(/<failure /g)).toHaveLength(7);
  const page = readFileSync(path('report.html'), 'utf8');
  const cards = Array.from(page.matchAll(/<article id="([^"]+)" class="failure/g), ([, id]) => id);
  expect(new Set(cards).size).toBe(7);
  for (const id of cards) expect(page).toContain(`href="#${id}"`);
});

test("a package's source is told apart by the user's line that leads to it", async () => {
  const { path, write } = project({
    'node_modules/dice/package.json': '{ "main": "index.js" }',
    'node_modules/dice/index.js': 'exports.roll = () =>\n  Math.random();',
  });
  const step = 'step(world, input) {\nroll();\nworld.x += roll();\nif (input === 2) world.y = roll();\n},';
  write('game.mjs', game(step, "import { roll } from 'dice';"));
  const report = await check(path('game.mjs'), { seed: 1, runs: 4, checks: ['repeat'], out: path('out') });
  expect(report.sources.map(({ line, via, status }) => [line, lineAt(via), status]).sort()).toEqual([
    [2, 'if (input === 2) world.y = roll();', 'fault'],
    [2, 'roll();', 'no-effect'],
    [2, 'world.x += roll();', 'fault'],
  ]);
  expect(await reproduces(report.faults[1].replay)).toMatchObject({ verdict: 'diverged' });
});

test.each([
  ['if (input > 5) dice.roll();', 'untested'],
  ['dice.roll();', 'no-effect'],
])('a source that is handed on, with the step %j, is %s', async (call, status) => {
  const step = `step(world, input) {\nworld.x += input; ${call}\n},`;
  const { report } = await checkSource(game(step, 'const dice = { roll: Math.random };'), { runs: 4 });
  expect(report.sources[0]).toMatchObject({ line: 2, status });
});

test('the calls that raced are named, and other async work is not', async () => {
  const create = `async create() {
await Promise.all([stat(file), stat(file)]);
const order = [];
await Promise.all([
stat(file).then(() => order.push(1)),
readFile(file).then(() => order.push(2)),
]);
return { order, x: 0 };
},`;
  const preamble =
    "import { readFile, stat } from 'node:fs/promises'; const file = new URL(import.meta.url);";
  const { report } = await checkSource(game(create, preamble), { checks: ['repeat', 'interleave'], runs: 3 });
  expect(report.faults).toMatchObject([{ cause: { kind: 'async-order', confirmed: true } }]);
  expect(report.faults[0].cause.races.map((race) => lineAt(race).slice(0, 14)).sort()).toEqual([
    'readFile(file)',
    'stat(file).the',
  ]);
  expect(report.checks[1].verdict).toBe('match');
});

test('collected garbage is named at the line that learns of it', async () => {
  const fields =
    'create: () => ({ x: 0, target: new WeakRef({}) }), observe: ({ x }) => x,\nstep(world) { if (world.target.deref()) world.x++; },';
  const { report } = await checkSource(game(fields), { checks: ['repeat', 'interleave'], runs: 2 });
  expect(report.faults).toMatchObject([{ cause: { kind: 'garbage-collection' } }]);
  expect(lineAt(report.faults[0].cause)).toContain('deref()');
  expect([report.checks[1].verdict, report.sources[0].status]).toEqual(['match', 'fault']);
});

test('a locale that is held gives the same dates and texts in every zone', async () => {
  const lines = [
    'world.hour = new Date(input * 1e7).getHours();',
    'world.start = new Date(2020, 1, input).getTime();',
    "world.name = 'i'.toLocaleUpperCase();",
  ];
  const { report } = await checkSource(game(`step(world, input) {\n${lines.join('\n')}\n},`), {
    checks: ['locale'],
    runs: 1,
    frames: 5,
    bail: false,
  });
  expect(report.faults.map(({ cause }) => cause.name).sort()).toEqual([
    'getHours',
    'new Date',
    'toLocaleUpperCase',
  ]);
  expect(report.checks.at(-1).moreFaults).toBeUndefined();
});

test('a hang has the line of its loop', async () => {
  const step = 'step(world) {\nworld.x++;\nwhile (world.x > 2) {\nworld.y = think(world.x);\n}\n},';
  const source = game(step, 'function think(x) { return JSON.parse(JSON.stringify([x])).length; }');
  const { result } = await checkSource(source, { checks: ['repeat'], hangSeconds: 1 });
  expect(lineAt(result.thrownAt)).toBe('while (world.x > 2) {');
});

const UNSEEDED =
  'step(world, input) { world.x += input + Math.random() + Date.now(); setTimeout(() => world.x++, 50); },';

test('`hold` makes an unseeded game recordable, and its files say so', async () => {
  const { path, write } = project();
  const file = write('game.mjs', game(UNSEEDED));
  const { replays, hold } = await record(file, {
    runs: 1,
    frames: 20,
    out: path('golden'),
    hold: ['clock', 'random'],
  });
  expect([replays[0].verdict, hold]).toEqual(['match', ['random', 'clock']]);
  expect(await replay(replays[0].file)).toMatchObject({ verdict: 'match', hold: ['random', 'clock'] });
  expect(await replay(replays[0].file, { engine: 'quickjs' })).toMatchObject({ verdict: 'match' });
});

test('held values are those that were released', async () => {
  expect(await replay(fixture('formats/golden-2.replay.json'))).toMatchObject({
    verdict: 'match',
    frames: 20,
  });
});

test("a simulation's own `hold` counts, and a wrong one is a warning", async () => {
  const options = { runs: 1, frames: 20, checks: ['repeat'] };
  const { report } = await checkSource(game(`${UNSEEDED} hold: ['random', 'clock'],`), options);
  expect(report).toMatchObject({
    verdict: 'match',
    hold: ['random', 'clock'],
    sources: Array(3).fill({ status: 'untested', held: true }),
  });
});
