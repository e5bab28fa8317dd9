// Games on which a match would say nothing, and the sound ones that look like them.

import { describe, expect, test } from 'vitest';
import { Bundler } from '../../src/node/bundle/bundler.ts';
import { checkSource, game, lineAt, project } from './project.ts';

const QUICK = { runs: 4, frames: 60 };
const check = (fields, checks = ['repeat'], preamble = '') =>
  checkSource(game(fields, preamble), { ...QUICK, checks });

describe('an invariant', () => {
  const peers = (rule) =>
    check(
      `create: () => ({ peers: [{ x: 0 }, { x: 0 }] }),
      step({ peers }, input) { peers[0].x += input; peers[1].x += input === 3 ? 4 : input; },
      invariants: { agree: ${rule} },`,
      ['invariants'],
    );

  test.each([
    [
      '({ peers }) => peers.map((peer) => peer.x === peers[0].x)',
      'it returned false as item 1 of an array',
      [],
    ],
    [
      '({ peers }) => peers.map((peer) => ({ expected: peers[0], actual: peer }))',
      'in item 1 of an array',
      ['x'],
    ],
    [
      '({ peers: [a, b] }) => ({ expected: a, actual: b, frame: 7 })',
      '`actual` differs from `expected`',
      ['x'],
    ],
  ])('%s is broken', async (rule, reason, paths) => {
    const { result } = await peers(rule);
    expect(result).toMatchObject({ verdict: 'violated', frame: 1, reason: expect.stringContaining(reason) });
    expect(result.differences.map(({ path }) => path)).toEqual(paths);
  });

  test.each([
    ['({ peers: [a, b] }) => ({ ok: a.x === b.x })', 'a new object'],
    ["({ peers: [a, b] }) => a.x === b.x || 'they differ'", 'a string'],
    ['({ peers }) => peers.filter((peer) => peer.x !== peers[0].x)', 'an array that has an object'],
    ['({ peers }) => peers.every', 'a function'],
  ])('%s is refused', async (rule, what) => {
    await expect(peers(rule)).rejects.toThrow(`the invariant "agree" returned ${what}`);
  });

  test.each(['{ ok: false, at: 3 }', "{ inSync: false, reason: 'late' }", "new Set(['late'])"])(
    "is refused if it returns the state's own %s",
    async (status) => {
      const fields = `create: () => ({ x: 0, status: ${status} }), invariants: { fine: (w) => w.status },`;
      await expect(check(fields, ['invariants'])).rejects.toThrow('"fine" returned an object in place of');
    },
  );

  test('holds with what it has looked up', async () => {
    expect((await peers('({ peers }) => peers.find((peer) => peer.x >= 0)')).report.verdict).toBe('match');
  });

  test('that never has anything to compare gives no match', async () => {
    const { report } = await peers('({ peers: [a, b] }) => ({ expected: a.y, actual: b.y })');
    expect(report).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('both undefined'),
    });
  });
});

test.each([
  ['goals: { wins: (world) => world.x < 0, later: undefined },', '"later" is undefined'],
  ['goals: { wins: (world) => [world].filter(({ x }) => x < 0) },', 'the goal "wins" returned an array'],
  ['goals: { wins: ({ x }) => ({ expected: -1, actual: x }) },', 'the goal "wins" returned a new object'],
  ["goals: { wins: ({ x }) => (x < 0 ? 'yes' : 'no') },", 'the goal "wins" returned a string'],
  [
    'create: () => ({ x: 0, quest: { reached: false, at: 3 } }), goals: { wins: (w) => w.quest },',
    'an object in place of',
  ],
])('%s is refused', async (fields, message) => {
  await expect(check(fields)).rejects.toThrow(message);
});

describe('what `step` returns', () => {
  const stepping = (result) =>
    check(
      `create: () => ({ log: [], gold: 0 }), step(world, input) { world.log.push(input); return ${result}; },`,
    );

  test.each([
    '{ ...world, gold: Math.random() }',
    '{ ...world, loot: Math.random() }',
    'Promise.resolve([{ ...world, gold: 1 }, []])',
  ])('gives no match if it is the next world: %s', async (result) => {
    const { report } = await stepping(result);
    expect(report).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('Object.assign'),
    });
  });

  test.each(['world', 'structuredClone(world)', '{ gold: input }'])('may be %s', async (result) => {
    expect((await stepping(result)).report.verdict).toBe('match');
  });
});

describe('NaN or infinity', () => {
  const world = (start, step) =>
    check(
      `create: () => ({ t: 0, ${start} }), step(w, input, dt) { w.t++; ${step}; },`,
      ['repeat'],
      'const NONE = NaN; function rangeAt(t) { const far = t > 9; return far ? NaN : t; }',
    );

  test.each([
    ['x: 0', 'w.x += Math.random() * dt', '`x` is NaN by frame 1'],
    ['target: NaN, x: 1 * undefined', 'w.x += Math.random()', '`x` is NaN by frame 0'],
    ['hero: {}', 'if (w.t >= 45) w.hero.hp -= Math.random()', '`hero.hp` is NaN by frame 45'],
    ['xs: new Float32Array(9)', 'w.xs[5] += Math.random() * dt', '`xs.5` is NaN by frame 1 '],
    [
      'aim: { x: NaN }, hero: { x: 1 }',
      'w.aim.x = input ? 1 : NaN; w.hero.x += Math.random() * dt',
      '`hero.x` is NaN by frame 1 ',
    ],
    [
      'aim: {}, hero: { x: 1 }',
      'const a = w.aim; a.x = w.t % 9 > 2 ? 1 : NaN; w.hero.x += Math.random() * dt',
      '`hero.x` is NaN',
    ],
    [
      'all: [{ x: 1 }, { x: 1 }]',
      'w.all[0].x = w.t > 5 ? 1 : 0 / 0; w.all[1].x += Math.random() * dt',
      '`all.1.x` is NaN by frame 1 ',
    ],
    ["left: '0px'", "w.left = Math.random() * dt + 'px'", '`left` is NaN by frame 1 '],
    ['best: Infinity, v: 1, mass: 0', 'w.v += Math.random() / w.mass', '`v` is infinite by frame 1 '],
    [
      'shots: []',
      'for (const shot of w.shots) shot.x += Math.random() * dt; if (input) w.shots.push({ x: 1 }); if (w.t % 9 === 0) w.shots.shift()',
      '`shots.0.x` is NaN',
    ],
  ])('that stays gives no match: %s', async (start, step, reason) => {
    const { report } = await world(start, step);
    expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining(reason) });
  });

  test.each([
    ['best: NaN', ''],
    ['best: NONE', ''],
    ['range: 0', 'w.range = rangeAt(w.t)'],
    ['fuse: 9', 'w.fuse = w.fuse > 0 ? w.fuse - 1 : NaN'],
    ['share: 0, shots: 0', 'if (w.t > 10) w.shots++; w.share = w.shots / w.shots'],
    [
      'all: [{ n: 0 }, { n: 0 }]',
      'if (w.t > 10) w.all[0].n++; for (const one of w.all) one.share = one.n / one.n',
    ],
    ['aim: { x: 1 }, mark: { x: 1 }', 'w.aim.x = w.t % 9 > 2 ? 1 : NaN; w.mark.x = NaN'],
    ["best: NaN, label: ''", 'w.label = w.best.toFixed(1)'],
    ['ammo: Infinity', 'w.ammo -= input'],
    ['hp: 9, god: { most: Infinity }', 'w.hp -= input; if (w.t === 9) w.hp = w.god.most'],
    ['nearest: 3, foes: []', 'w.nearest = Math.min(...w.foes)'],
  ])('that is meant, or goes away, does no harm: %s', async (start, step) => {
    expect((await world(start, step)).report.verdict).toBe('match');
  });
});

describe('a field of `observe`', () => {
  const warningsOf = async (observe) => {
    const fields = `create: () => ({ x: 0, t: 0, foes: [{ hp: 3, target: undefined }] }),
      step(w, input) { w.x += input; w.flash = ++w.t === 50 ? 1 : undefined; }, observe: ${observe},`;
    return (await check(fields)).report.warnings;
  };

  test('is named if it is undefined in every frame', async () => {
    const observe =
      '(w) => ({ x: w.x, enemies: w.enemies, foes: w.foes.map((foe) => ({ hp: foe.health })) })';
    expect(await warningsOf(observe)).toEqual([
      expect.stringContaining('undefined for `enemies` in every frame'),
      expect.stringContaining('undefined for `foes.*.hp` in every frame'),
    ]);
  });

  test('is named by its place in a pair', async () => {
    expect(await warningsOf('(w) => [w.x, w.y]')).toEqual([expect.stringContaining('undefined for `1` in')]);
  });

  test("is not, if it has a value in one frame, or is the world's own", async () => {
    expect(await warningsOf('(w) => ({ x: w.x, flash: w.flash, foes: w.foes })')).toEqual([]);
  });
});

describe('a field under a symbol', () => {
  const HP = "const HP = Symbol('hp');";
  const create = 'create: () => ({ x: 0, hero: { name: "a", [HP]: 100 } }),';

  test('is compared, also once its shape has an encoder of its own', async () => {
    const step = 'step(w) {\n if (++w.x === 150)\n w.hero[HP] -= Math.random();\n },';
    const { result } = await checkSource(game(create + step, HP), {
      runs: 1,
      frames: 200,
      checks: ['repeat'],
    });
    expect(result).toMatchObject({ frame: 150, differences: [{ path: 'hero.Symbol(hp)' }] });
    expect(lineAt(result.cause)).toContain('w.hero[HP] -=');
  });

  test.each([
    [HP, true],
    ["import { createRecorder } from 'helio-verify/trace'; globalThis.record = createRecorder;", false],
  ])('after `%s`, is looked for: %s', async (preamble, makesSymbols) => {
    const bundler = new Bundler(project().write('game.mjs', game('', preamble)), 10_000);
    expect(await bundler.bundle('child')).toMatchObject({ makesSymbols });
  });

  test('is missed by a save of JSON', async () => {
    const { result } = await check(
      `${create} save: JSON.stringify, load: (text) => JSON.parse(text),`,
      ['restore'],
      HP,
    );
    expect(result.cause).toMatchObject({
      confirmed: true,
      fields: [{ path: 'hero.Symbol(hp)', how: 'missing' }],
    });
  });
});

test.each([
  ['process', 'Math.random() < 1e-6', 'ambient-random'],
  ['locale', "'i'.toLocaleUpperCase() !== 'I'", 'locale'],
])('%s compares a class that was chosen at import', async (name, isRare, kind) => {
  const preamble = `class Orc { hp = 1; hit() { return 3; } } class Elf { hp = 1; hit() { return 5; } }
    const Boss = ${isRare} ? Orc : Elf;`;
  const { result } = await check('create: () => ({ x: 0, boss: new Boss() }),', [name], preamble);
  expect(result).toMatchObject({
    frame: 0,
    differences: [{ path: 'boss', expected: 'Elf', actual: 'Orc' }],
    cause: { kind, confirmed: true },
  });
  expect(lineAt(result.cause)).toContain('const Boss');
});
