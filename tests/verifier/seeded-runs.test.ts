import { readFileSync, writeFileSync } from 'node:fs';
import { replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { checkFile, checkSource, game, lineAt, project } from './project.ts';

const REPEAT = { checks: ['repeat'], runs: 4, frames: 30 };
const ALL_FAULTS = { ...REPEAT, bail: false };
const stepping = (body, preamble = '') => game(`step(world, input) {\n${body}\n},`, preamble);

describe('a failure that took luck', () => {
  test.each([
    ['a draw', stepping('if (Math.random() < 0.02) world.x = Math.random();'), 'repeat'],
    ['a random id', stepping("if (crypto.randomUUID()[0] === 'a') world.x++;"), 'repeat'],
    ['a clock', stepping('if (Date.now() % 7 === 0) world.x = performance.now();'), 'repeat'],
    ['a draw at import', game('create: () => ({ x: drawn }),', 'const drawn = Math.random();'), 'process'],
  ])('in %s replays with the very same values', async (_, source, check) => {
    const { result } = await checkSource(source, { ...REPEAT, checks: [check] });
    expect(result.reproduced.failures).toBe(result.reproduced.attempts);
    expect(JSON.parse(readFileSync(result.replay, 'utf8')).version).toBe(3);
    const [again] = (await replay(result.replay, { explain: 0 })).faults;
    expect([again.frame, again.differences]).toEqual([result.frame, result.differences]);
  });

  test('still fails after an edit that only moves its draw', async () => {
    const line = 'if (Math.random() < 0.05) world.x++;';
    const file = project().write('game.mjs', stepping(line));
    const { result } = await checkFile(file, REPEAT);
    writeFileSync(file, stepping(`Math.random();\n${line}`));
    const [again] = (await replay(result.replay)).faults;
    expect([lineAt(again.cause), again.cause.confirmed]).toEqual([line, true]);
  });
});

test('random ids stay apart over many frames and worlds', async () => {
  const source = stepping(
    "for (let n = 0; n < 100; n++) if (ids.size === ids.add(Math.random()).size) throw new Error('twice');\nworld.x += input;",
    'const ids = new Set();',
  );
  const { report } = await checkSource(source, { checks: ['interleave'], runs: 3, frames: 300 });
  expect(report.verdict).toBe('match');
});

test('a search that looks at the clock once for each depth still comes to its end', async () => {
  const think = `const endMs = Date.now() + 20;
for (let depth = 0; Date.now() < endMs; depth++) for (let n = 0; n < 2 ** depth; n++) thought += n;`;
  const source = game(
    'observe: ({ x }) => x, create() {\n'.concat(think, '\nreturn { x: 0 }; },'),
    'let thought = 0;',
  );
  const { report } = await checkSource(source, {
    checks: ['interleave'],
    runs: 1,
    frames: 1,
    hangSeconds: 60,
  });
  expect(report.verdict).toBe('match');
});

test.each([0, 1, 2 ** 31, 2 ** 32 - 1])('the seed %i is played by every search', async (edge) => {
  const source = game(`create: ({ seed }) => ({ x: seed === ${edge} ? Math.random() : 0 }),`);
  const { result } = await checkSource(source, { ...REPEAT, runs: 1, seed: 2 });
  expect([result.verdict, result.case.seed]).toEqual(['diverged', edge]);
});

describe('a worker thread', () => {
  const withWorker = (answer) =>
    project({
      'ai.mjs': `import { parentPort } from 'node:worker_threads';\nparentPort.on('message', () => {\n${answer}\n});`,
      'game.mjs': game(
        `async step(world) {\nworker.postMessage(0);\nworld.x += (await once(worker, 'message'))[0];\n},`,
        `import { once } from 'node:events'; import { Worker } from 'node:worker_threads';
const worker = new Worker(new URL('./ai.mjs', import.meta.url));`,
      ),
    }).path('game.mjs');

  test.each([
    ['parentPort.postMessage(Math.random() < 1e-7 ? 0 : 1);', 'ambient-random'],
    ['parentPort.postMessage(new Date().getUTCFullYear());', 'wall-clock'],
  ])('is blamed on its own line: %s', async (line, kind) => {
    const { cause } = (await checkFile(withWorker(line), { ...REPEAT, frames: 3 })).result;
    expect([cause.kind, cause.confirmed, lineAt(cause)]).toEqual([kind, true, line]);
  });

  test('may time itself, and wait for a timer', async () => {
    const answer = `const endMs = performance.now() + 2;
const poll = () => (performance.now() < endMs ? setTimeout(poll, 1) : parentPort.postMessage(1));\npoll();`;
    const { report } = await checkFile(withWorker(answer), { ...REPEAT, runs: 1, frames: 2 });
    expect(report.verdict).toBe('match');
  });
});

describe("a source in the user's own helper", () => {
  const lines = [
    'if (input === 1) world.x += between(1, 99);',
    'if (input === 2) world.x -= between(1, 99);',
  ];
  const body = [...lines, 'between(0, 5);', 'if (input === 9) world.x = between(0, 1);'].join('\n');

  test.each([
    ['an arrow', 'const between = (low, high) => low + Math.floor(Math.random() * (high - low));'],
    [
      'two functions',
      'function between(low, high) {\nconst part = unit();\nreturn low + part * (high - low);\n}\nfunction unit() {\nreturn Math.random();\n}',
    ],
    [
      'a method',
      'const dice = {\nroll() {\nreturn Math.random();\n},\n};\nconst between = (low, high) => low + dice.roll() * high;',
    ],
    [
      'a method that is named like its source',
      'const dice = {\nrandom(low, high) {\nreturn low + Math.random() * high;\n},\n};\nconst between = (low, high) => dice.random(low, high);',
    ],
  ])('is one fault for each call that reaches the state: %s', async (_, helper) => {
    const { report } = await checkSource(stepping(body, helper), ALL_FAULTS);
    expect(report.faults.map(({ cause }) => lineAt(cause.via)).sort()).toEqual(lines);
    expect(report.sources.map(({ status }) => status)).toEqual([
      'fault',
      'fault',
      'no-effect',
      'not-reached',
    ]);
  });

  test('has its call named, though a closure reads what that gave', async () => {
    const call = 'const radius = roll(9);';
    const body = `${call}\nconst isNear = (x) => x < radius;\nif (isNear(4)) world.x++;`;
    const { report } = await checkSource(
      stepping(body, 'const roll = (n) => Math.random() * n;'),
      ALL_FAULTS,
    );
    expect(report.faults.map(({ cause }) => lineAt(cause.via))).toEqual([call]);
  });

  test('is one fault if the function also changes the game', async () => {
    const helper = 'function hurt(world) {\nworld.x += Math.random();\nreturn world.x;\n}';
    const { report } = await checkSource(
      stepping('if (input) hurt(world);\nelse hurt(world);', helper),
      ALL_FAULTS,
    );
    expect(report.faults.map(({ cause }) => cause.via)).toEqual([undefined]);
  });
});

describe('a source that guards a branch', () => {
  test.each([
    ['if (Math.floor(Math.random() * 100_000) === 777) world.x++;', ''],
    [
      'if (roll(SIDES) === 31_337) world.x++;',
      'const SIDES = 200_000;\nconst roll = (sides) => 1 + Math.floor(sides * Math.random());',
    ],
    ["if (new Date().toISOString().slice(0, 10) === '2044-05-06') world.x++;", ''],
    ['if (Math.abs(Date.now() - Date.UTC(1999, 11, 31, 12)) < 4e6) world.x++;', ''],
  ])('is given what takes it: %s', async (line, preamble) => {
    const { report } = await checkSource(stepping(line, preamble), { ...REPEAT, frames: 2 });
    expect(report.sources.map(({ status }) => status)).toEqual(['fault']);
  });

  test('is untested if that never runs', async () => {
    const body =
      'world.x += input;\nconst draw = Math.random();\nif (Math.sin(draw * 1e9) === 0.25) world.x++;';
    const { report } = await checkSource(stepping(body), REPEAT);
    expect([report.verdict, report.sources.map(({ status }) => status)]).toEqual(['match', ['untested']]);
  });
});

test('two fields that a save loses are two faults, and a list of units is one', async () => {
  const source = game(`create: () => ({ x: 0, shield: 0, units: [{ hp: 9 }, { hp: 9 }, { hp: 9 }] }),
step(world, input) { world.x += input; world.units[input % 3].hp--; if (world.x > 20) world.shield = 1; },
save: ({ x }) => x,
load: (x) => ({ x, shield: 0, units: [{ hp: 9 }, { hp: 9 }, { hp: 9 }] }),`);
  const { report } = await checkSource(source, { ...ALL_FAULTS, checks: ['restore'] });
  expect(report.faults.map(({ cause }) => cause.fields[0].path.replace(/\d/, '*'))).toEqual([
    'units.*.hp',
    'shield',
  ]);
  const [again] = (await replay(report.faults[1].replay, { explain: 0 })).faults;
  expect(again.differences.map(({ path }) => path)).toEqual(['shield']);
});

test('a hang shows the state of the frame before it', async () => {
  const source = stepping('if (++world.x === 4) for (;;);');
  const { report } = await checkSource(source, { ...REPEAT, hangSeconds: 1 });
  expect(report.faults).toMatchObject([{ frame: 4, state: [{ path: 'x', value: '3' }] }]);
});
