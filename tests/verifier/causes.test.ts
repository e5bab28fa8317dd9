import * as fc from 'fast-check';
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

test("a line is given in the user's TypeScript, in the module that it is in", async () => {
  const { path } = project({
    'dice.ts':
      'enum Sides {\n  Six = 6,\n}\n\ninterface Unused {\n  a: 1;\n}\n\nexport const roll = (): number =>\n  Math.random() * Sides.Six;\n',
    'game.ts': stepping('world.x += roll();', "import { roll } from './dice.js';"),
  });
  const { result } = await checkFile(path('game.ts'), REPEAT);
  expect(result.cause).toMatchObject({ file: expect.stringMatching(/dice\.ts$/), line: 10 });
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
});
