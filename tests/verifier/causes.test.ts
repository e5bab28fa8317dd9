import * as fc from 'fast-check';
import { replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { checkFile, checkSource, game, lineAt, project } from './project.ts';

const stepping = (body, preamble) => game(`step(world, input) {\n${body}\n}`, preamble);
const REPEAT = { checks: ['repeat'], frames: 120 };

const HARMFUL = [
  ['ambient-random', 'crypto.getRandomValues(new Uint32Array(1))[0]'],
  ['ambient-random', 'parseInt(crypto.randomUUID().slice(0, 8), 16)'],
  ['ambient-random', 'randomBytes(4).readInt32LE()'],
  ['ambient-random', 'capturedRandom()'],
  ['wall-clock', 'new Date().getTime()'],
  ['wall-clock', 'Number(process.hrtime.bigint())'],
  ['wall-clock', 'capturedNow()'],
  ['wall-clock', 'Number(years.format())'],
];
const CALLS = [
  ...HARMFUL.map(([, call]) => call),
  'Math.random()',
  'randomInt(99)',
  'Date.now()',
  'performance.now()',
  'process.hrtime()',
];
const IMPORTS = `import { randomBytes, randomInt } from 'node:crypto';
const { random: capturedRandom } = Math, { now: capturedNow } = Date;
const years = new Intl.DateTimeFormat('en-US', { year: 'numeric' });`;

test.each(HARMFUL)(
  'one harmful call among up to 20 harmless ones is named: %s, %s',
  async (kind, harmful) => {
    const harmless = fc.array(fc.constantFrom(...CALLS), {
      maxLength: 20,
      size: 'max',
    });
    const [[calls, position]] = fc.sample(fc.tuple(harmless, fc.nat()), {
      seed: harmful.length * 31 + kind.length,
      numRuns: 1,
      unbiased: true,
    });
    const lines = calls.map((call) => `world.decoration = ${call};`);
    lines.splice(position % (lines.length + 1), 0, `if (input === 2) world.x += ${harmful}; // harmful`);
    const source = game(
      `step(world, input) {\n${lines.join('\n')}\n},\nobserve: ({ x }) => ({ x }),`,
      IMPORTS,
    );
    const { result } = await checkSource(source, { ...REPEAT, frames: 30 });
    expect(result.cause).toMatchObject({ kind, confirmed: true });
    expect(lineAt(result.cause)).toContain('// harmful');
    expect(result.otherCauses).toBeUndefined();
  },
);

test.each([
  ['ambient-random', 'Math.random()'],
  ['wall-clock', 'performance.timeOrigin'],
])('a value fixed at import is found by `process`: %s', async (kind, call) => {
  const { result } = await checkSource(stepping('world.x += SALT;', `const SALT = ${call};`), {
    checks: ['process'],
  });
  expect(result.cause).toMatchObject({ kind, confirmed: true });
  expect(lineAt(result.cause)).toContain('const SALT');
});

test.each([
  'setTimeout(bump, 1500)',
  'setInterval(bump, 100)',
  'queueMicrotask(bump)',
  'Promise.resolve().then(bump)',
])('a change between steps is put down to %s', async (call) => {
  const { result } = await checkSource(
    stepping(`const bump = () => world.x++;\nif (input === 1 && !world.set) world.set = !!(${call}, 1);`),
    { checks: ['repeat'] },
  );
  expect(result.cause).toMatchObject({ kind: 'timer', confirmed: true });
  expect(lineAt(result.cause)).toContain(call);
});

test('async work that nobody awaits is a timer with no line', async () => {
  const { result } = await checkSource(stepping('(async () => { await null; world.x++; })();'), REPEAT);
  expect(result.cause).toMatchObject({ kind: 'timer', confirmed: true });
});

test('work done to a time budget is cut short in the second run', async () => {
  const { result } = await checkSource(
    stepping(
      'const end = performance.now() + 20;\nfor (let i = 0; i < 50 && performance.now() < end; i++) world.x++;',
    ),
    REPEAT,
  );
  expect(result.cause.kind).toBe('wall-clock');
});

test("a line is given in the user's TypeScript, in the module that it is in", async () => {
  const { path } = project({
    'dice.ts':
      'enum Sides {\n  Six = 6,\n}\n\ninterface Unused {\n  a: 1;\n}\n\nexport const roll = (): number =>\n  Math.random() * Sides.Six;\n',
    'game.ts': stepping('world.x += roll();', "import { roll } from './dice.js';"),
  });
  const { result } = await checkFile(path('game.ts'), REPEAT);
  expect(result.cause).toMatchObject({ file: expect.stringMatching(/dice\.ts$/), line: 10 });
});

test('two independent faults are both named', async () => {
  const { result } = await checkSource(
    stepping('if (input === 1) world.x += Math.random();\nif (input === 2) world.y = Date.now();'),
    REPEAT,
  );
  expect([result.cause, ...result.otherCauses].map(({ kind }) => kind).sort()).toEqual([
    'ambient-random',
    'wall-clock',
  ]);
});

test('a source that nothing watches is unknown, whatever harmless calls stand near it', async () => {
  const { result } = await checkSource(stepping('Math.random();\nworld.x = process.pid;'), {
    checks: ['process'],
  });
  expect(result).toMatchObject({ verdict: 'diverged', cause: { kind: 'unknown', confirmed: false } });
});

test('a fault that shows only sometimes is shrunk, says how often, and replays', async () => {
  const { result } = await checkSource(
    stepping('if (input === 3 && Math.random() < 0.15) world.x++;'),
    REPEAT,
  );
  expect(result).toMatchObject({ inputFrames: 1, cause: { kind: 'ambient-random', confirmed: true } });
  expect(result.reproduced.failures).toBeLessThan(result.reproduced.attempts);
  expect((await replay(result.replay)).verdict).toBe('diverged');
});

test.each([
  ['the time zone', 'new Date(86_400_000 * input).getHours()'],
  ['the language', "'i'.toLocaleUpperCase().codePointAt(0)"],
  ['the language', "new Intl.Collator().compare('ch', 'h')"],
])('a locale fault says that it is %s: %s', async (part, call) => {
  const { result } = await checkSource(stepping(`world.x += ${call};`), { checks: ['locale'], frames: 10 });
  expect(result.cause).toMatchObject({
    kind: 'locale',
    confirmed: true,
    summary: expect.stringContaining(part),
  });
  expect(lineAt(result.cause)).toContain(call);
});

describe('a save', () => {
  const RESTORE = { checks: ['restore'], frames: 100 };
  const nested = 'create: () => ({ at: { x: 0 } }), step(world, input) { world.at.x += input / 3; },';

  test.each([
    ['its world', 'save: (world) => ({ ...world }), load: (saved) => structuredClone(saved)'],
    ['a loaded world', 'save: (world) => structuredClone(world), load: (saved) => saved'],
  ])('that changes through %s is reported as just that', async (by, hooks) => {
    const { result } = await checkSource(game(nested + hooks), RESTORE);
    expect(result.cause).toMatchObject({
      summary: expect.stringContaining(by),
      fields: [{ path: 'at.x', how: 'save-changed' }],
    });
  });

  test('that rounds loses precision', async () => {
    const { result } = await checkSource(
      game(`${nested} save: ({ at }) => Math.fround(at.x), load: (x) => ({ at: { x } })`),
      RESTORE,
    );
    expect(result.cause.fields).toMatchObject([{ path: 'at.x', how: 'precision-lost' }]);
  });

  test('through JSON makes two objects of one', async () => {
    const { result } = await checkSource(
      game(`create() { const foe = { hp: 0 }; return { target: foe, foes: [foe] }; }, step(world) { world.target.hp--; },
        save: (world) => JSON.stringify(world), load: (text) => JSON.parse(text)`),
      RESTORE,
    );
    expect(result.cause.fields).toMatchObject([
      { path: 'foes.0', before: 'the same object as target', how: 'unshared' },
    ]);
  });

  test('names the field that matters before those that do not', async () => {
    const { result } = await checkSource(
      game(`create: () => ({ age: 0, x: 0, speed: 0 }), observe: ({ x }) => x,
        step(world, input) { world.age++; world.x += world.speed += input; },
        save: ({ x }) => x, load: (x) => ({ age: 0, x, speed: 0 })`),
      RESTORE,
    );
    expect(result.cause.fields.map(({ path }) => path)).toEqual(['speed', 'age']);
  });

  test('whose ids come from a counter fails only in a fresh process', async () => {
    const source = game(
      `input: fc.constant(0), create: () => ({ ids: [next++] }), step: (world) => world.ids.push(next++), observe: ({ ids }) => new Set(ids).size,
      save: (world) => structuredClone(world), load: (saved) => structuredClone(saved)`,
      'let next = 0;',
    );
    const { result } = await checkSource(source, { ...RESTORE, runs: 1, frames: 4 });
    expect(result).toMatchObject({
      verdict: 'diverged',
      inputFrames: 1,
      secondRun: expect.stringContaining('fresh process'),
    });
  });

  test('that is a Buffer is still one in a fresh process', async () => {
    const hooks =
      'save: (world) => Buffer.from(JSON.stringify(world)), load: (saved) => JSON.parse(saved.toString())';
    const { result } = await checkSource(game(hooks), { ...RESTORE, runs: 1 });
    expect(result).toEqual({ check: 'restore', verdict: 'match', runs: 1 });
  });

  test('that holds instances stays in its process', async () => {
    const hooks = 'save: ({ x }) => new Memento(x), load: (saved) => saved.revive()';
    const memento = 'class Memento { constructor(x) { this.x = x; } revive() { return { x: this.x }; } }';
    const { result } = await checkSource(game(hooks, memento), { ...RESTORE, runs: 1 });
    expect(result).toMatchObject({ verdict: 'match', note: expect.stringContaining('not plain data') });
  });
});
