import { describe, expect, test } from 'vitest';
import { checkGame, game, lineAt, stepping } from '../../../tests/support/games.ts';

const REPEAT = { checks: ['repeat'] };

test('one harmful call among harmless ones is named', async () => {
  const harmless = 'world.decoration = Math.random();\nworld.decoration = performance.now();\n'.repeat(4);
  const source = game(
    `observe: ({ x }) => x, step(world) {\n${harmless}world.x += Math.random();\n${harmless}}`,
  );
  const { result } = await checkGame(source, { ...REPEAT, frames: 5 });
  expect(result.cause).toMatchObject({ kind: 'ambient-random', confirmed: true });
  expect([lineAt(result.cause), result.otherCauses]).toEqual(['world.x += Math.random();', undefined]);
});

test('two independent faults are both named', async () => {
  const source = stepping(
    'if (input === 1) world.x += Math.random();\nif (input === 2) world.y = Date.now();',
  );
  const { result } = await checkGame(source, { ...REPEAT, frames: 120 });
  expect([result.cause, ...result.otherCauses].map(({ kind, line }) => [kind, line]).sort()).toEqual([
    ['ambient-random', 5],
    ['wall-clock', 6],
  ]);
  expect(result.moreFaults).toBeUndefined();
});

test('shared state is named beside randomness', async () => {
  const { result } = await checkGame(stepping('world.x = Math.random() + next++;', 'let next = 0;'), REPEAT);
  expect([result.cause, ...result.otherCauses].map(({ kind, line }) => [kind, line])).toEqual([
    ['ambient-random', 5],
    ['shared-state', 1],
  ]);
});

test('a source that nothing watches is unknown, whatever harmless calls stand near it', async () => {
  const { result } = await checkGame(stepping('Math.random();\nworld.x = process.pid;'), {
    checks: ['process'],
  });
  expect(result).toMatchObject({ verdict: 'diverged', cause: { kind: 'unknown', confirmed: false } });
});

test('async work that nobody awaits is a timer, at the line that writes', async () => {
  const { result } = await checkGame(stepping('(async () => { await null; world.x++; })();'), REPEAT);
  expect(result.cause).toMatchObject({ kind: 'timer', confirmed: true });
  expect([result.cause.line, result.write]).toMatchObject([5, { line: 5, path: 'x' }]);
});

test('work done to a time budget is cut short in the second run', async () => {
  const body =
    'const end = performance.now() + 20;\nfor (let i = 0; i < 50 && performance.now() < end; i++) world.x++;';
  expect((await checkGame(stepping(body), { ...REPEAT, frames: 3 })).result.cause.kind).toBe('wall-clock');
});

test('a loop that differs from `step` at every pacing has no variable step', async () => {
  const source = game('observe: ({ x }) => x,\nloop(world, ms, next) { world.x -= next(); }');
  expect((await checkGame(source, { checks: ['pacing'] })).result.cause).toMatchObject({
    kind: 'unknown',
    confirmed: false,
    line: 5,
    summary: '`loop` plays the same at every pacing tried, but not the same as `step`',
  });
});

test('with no time for experiments, the suspects are still named, and so is the flag', async () => {
  const source = stepping('Date.now();\nworld.x += Math.random();');
  const { result, report } = await checkGame(source, { checks: ['repeat', 'locale'], causeBudgetMs: 0 });
  expect(report.sources.map(({ status }) => status)).toEqual(['untested', 'untested']);
  expect(report.checks[1].verdict).toBe('match');
  expect([result.cause, ...result.otherCauses]).toMatchObject([
    { kind: 'ambient-random', line: 6, confirmed: false },
    { kind: 'wall-clock', line: 5, confirmed: false },
  ]);
  expect(result.note).toBe('the experiments did not settle it within 0 s; allow more with --explain 60');
});

test('so are those of another engine, whose calls are recorded without their lines', async () => {
  const options = { checks: ['engines'], engines: ['other'], causeBudgetMs: 0 };
  const { result } = await checkGame(stepping('world.x = Math.sin(input);'), options);
  expect(result.cause).toMatchObject({ kind: 'engine-math', line: 5, confirmed: false });
});

test('and so are the fields that a save has lost', async () => {
  const source = game('save: () => 0, load: () => ({ x: 0 }),');
  const { result } = await checkGame(source, { checks: ['restore'], causeBudgetMs: 0 });
  expect(result.cause).toMatchObject({ kind: 'incomplete-save', confirmed: false, fields: [{ path: 'x' }] });
});

test('the call that is shown is the one that mattered, in the runs whose fields are shown', async () => {
  const source = stepping('const draws = [0, 1, 2, 3, 4].map(() => Math.random());\nworld.x = draws[3];');
  const { result } = await checkGame(source, REPEAT);
  const [{ expected, actual }] = result.differences;
  expect(result.cause.call).toEqual({ name: 'Math.random', arguments: [], expected, actual, frame: 1 });
});

test('a timer is said to fire within the case that is shown', async () => {
  const source = stepping('if (input === 3) setTimeout(() => world.x++, 10);');
  const { result } = await checkGame(source, REPEAT);
  expect(Number(/after frame (\d+)/.exec(result.cause.summary)[1])).toBeLessThan(result.inputFrames);
});

test('a cause that no source explains gets the branch and the write at which the runs part', async () => {
  const source = stepping('world.y = input;\nif (process.pid % 2 === 0) {\nworld.x += 1;\n}\nworld.y = 0;');
  const { result } = await checkGame(source, { checks: ['process'] });
  expect(result).toMatchObject({
    cause: { kind: 'unknown', line: 6 },
    branch: { line: 6, frame: 1 },
    write: { line: 7, path: 'x' },
  });
});

test.each([
  ['a closure', 'const next = (() => {\nlet n = 0;\nreturn () => ++n;\n})();', '`n`'],
  ['a parameter', 'const make = (a) =>\n(n) => () => ++n;\nconst next = make()(0);', '`n`'],
  [
    'a private static',
    'class Ids {\nstatic #n = 0;\nstatic next() { return ++Ids.#n; }\n}\nconst { next } = Ids;',
    '`#n`',
  ],
  [
    'a private field',
    'class Ids {\n#n = 0;\nnext = () => ++this.#n;\n}\nconst { next } = new Ids();',
    '`#n`',
  ],
  ['a symbol key', 'const N = Symbol();\nconst ids = { [N]: 0 };\nconst next = () => ++ids[N];', '`ids`'],
  [
    'a global symbol',
    "\nconst N = Symbol.for('game.id');\nconst next = () => (globalThis[N] = (globalThis[N] ?? 0) + 1);",
    'Symbol(game id)',
  ],
])('shared state in %s is named, with its line', async (_, preamble, name) => {
  const { result } = await checkGame(stepping('world.x = next();', preamble), { ...REPEAT, bail: true });
  expect(result.cause).toMatchObject({
    kind: 'shared-state',
    line: 2,
    summary: expect.stringContaining(name),
  });
});

describe('what drawing writes', () => {
  const paced = (step, draw, preamble = '') =>
    game(
      `create: () => ({ s: { x: 0, rng: 1 }, view: { bob: 0 }, owed: 0 }), observe: ({ s }) => s, stepMs: 10, step,
loop(g, ms, next) {
for (g.owed += ms; g.owed >= 10; g.owed -= 10) step(g, next());
${draw}
},`,
      `function step({ s, view }, input) { ${step} } ${preamble}`,
    );

  test.each([
    ['a field that a step reads', paced('s.x += input + view.bob;', 'g.view.bob = g.s.x % 3;'), '`view.bob`'],
    ['the state itself', paced('s.x += input;', 'g.s.x = Math.fround(g.s.x + 0.1);'), '`x`'],
    [
      "the game's generator",
      paced('s.x += roll(s) % 2;', 'roll(g.s);', 'const roll = (s) => (s.rng = (s.rng * 5) % 1009);'),
      '`rng`',
    ],
  ])('to %s is named, at its line', async (_, source, field) => {
    const { result } = await checkGame(source, { checks: ['pacing'] });
    expect(result.cause).toMatchObject({
      kind: 'variable-step',
      line: 7,
      summary: expect.stringContaining(`${field} is written outside`),
    });
  });
});

test('a broken invariant shows what it read and what changed, however late in the state that is', async () => {
  const source =
    game(`create: () => ({ crates: Array.from({ length: 30 }, () => ({ hp: 9 })), ship: { hp: 3 }, tick: 0 }),
step(world) { world.tick++;
if (world.tick === 2) world.crates[27].hp = -1; },
invariants: { whole: ({ crates }) => crates.every(({ hp }) => hp >= 0) },`);
  const { result } = await checkGame(source, { checks: ['invariants'] });
  expect(result).toMatchObject({ moreRead: 8, moreChanges: 0, write: { path: 'crates.27.hp', line: 6 } });
  expect([result.read[0], result.state[0]]).toEqual(Array(2).fill({ path: 'crates.27.hp', value: '-1' }));
  expect(result.changes).toMatchObject([
    { path: 'crates.27.hp', expected: '9', actual: '-1' },
    { path: 'tick' },
  ]);
});

test('experiments that cannot be run say why', async () => {
  const options = {
    checks: ['engines'],
    engines: ['other'],
    unavailable: (_, probes) => probes && 'it does not load',
  };
  const { result } = await checkGame(stepping('world.x = Math.sin(input);'), options);
  expect(result.cause).toMatchObject({
    kind: 'unknown',
    summary: 'the experiments could not be run: it does not load',
  });
});

test('a history goes on for 60 frames past the divergence', async () => {
  const source = stepping('world.x += new Date().getUTCFullYear() === 2030 ? 1 : 2;');
  const { history } = (await checkGame(source, { ...REPEAT, withHistory: true })).result;
  const frames = Array.from({ length: 62 }, (_, frame) => frame);
  expect(history.frames.map(({ frame, differences }) => [frame, differences.length])).toEqual(
    frames.map((frame) => [frame, Math.min(frame, 1)]),
  );
  expect(history.series).toEqual([{ path: 'x', expected: frames, actual: frames.map((frame) => 2 * frame) }]);
});
