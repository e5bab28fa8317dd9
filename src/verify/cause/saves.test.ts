import { describe, expect, test } from 'vitest';
import { checkGame, game } from '../../../tests/support/games.ts';

describe('a save', () => {
  const RESTORE = { checks: ['restore'], frames: 100 };
  const nested = 'create: () => ({ at: { x: 0 } }), step(world, input) { world.at.x += input / 3; },';

  test.each([
    ['its world', 'save: (world) => ({ ...world }), load: (saved) => structuredClone(saved)'],
    ['a loaded world', 'save: (world) => structuredClone(world), load: (saved) => saved'],
  ])('that changes through %s is reported as just that', async (by, hooks) => {
    const { result } = await checkGame(game(nested + hooks), RESTORE);
    expect(result.cause).toMatchObject({
      summary: expect.stringContaining(by),
      fields: [{ path: 'at.x', how: 'save-changed' }],
    });
  });

  test('that rounds loses precision', async () => {
    const { result } = await checkGame(
      game(`${nested} save: ({ at }) => Math.fround(at.x), load: (x) => ({ at: { x } })`),
      RESTORE,
    );
    expect(result.cause.fields).toMatchObject([{ path: 'at.x', how: 'precision-lost' }]);
  });

  test('through JSON makes two objects of one', async () => {
    const { result } = await checkGame(
      game(`create() { const foe = { hp: 0 }; return { target: foe, foes: [foe] }; }, step(world) { world.target.hp--; },
        save: (world) => JSON.stringify(world), load: (text) => JSON.parse(text)`),
      RESTORE,
    );
    expect(result.cause.fields).toMatchObject([
      { path: 'foes.0', before: 'the same object as target', how: 'unshared' },
    ]);
  });

  test("makes a copy of a module's constant, which is named among harmless ones", async () => {
    const { result } = await checkGame(
      game(
        `create: () => ({ x: 0, type: TYPE, ahead: WALL }), step(world) { if (world.ahead !== WALL) world.x++; },
        save: (world) => JSON.stringify(world), load: (text) => JSON.parse(text)`,
        'const TYPE = { speed: 1 }; const WALL = { cost: 0 };',
      ),
      RESTORE,
    );
    expect(result.cause.fields).toEqual([
      { path: 'ahead', before: "the same object as the module's WALL", after: 'a copy', how: 'unshared' },
    ]);
  });

  test('gives two views of one buffer a buffer each', async () => {
    const { result } = await checkGame(
      game(`create() { const all = new Int32Array(4); return { all, last: all.subarray(2) }; }, step(world) { world.all[3]++; },
        save: ({ all, last }) => ({ all: all.slice(), last: last.slice() }), load: ({ all, last }) => ({ all: all.slice(), last: last.slice() })`),
      RESTORE,
    );
    expect(result.cause.fields).toMatchObject([
      { path: 'last', before: 'the same memory as all', how: 'unshared' },
    ]);
  });

  test('of a state that only `observe` reaches names the field', async () => {
    const { result } = await checkGame(
      game(`create() { let s = { x: 0, speed: 0 }; return { get: () => s, set: (next) => (s = next) }; },
        step(world, input) { world.get().speed += input; }, observe: (world) => world.get(),
        save: (world) => world.get().x, loadInto: (world, x) => world.set({ x, speed: 0 })`),
      RESTORE,
    );
    expect(result.cause.summary).toBe('the save leaves out `speed` (1 before saving, 0 after loading)');
  });

  test('whose `load` works a cache out afresh gets both readings', async () => {
    const { result } = await checkGame(
      game(`create: () => ({ x: 0, level: 0, top: 0 }), observe: ({ x }) => x,
        step(world, input) { world.x += world.top; world.level = input; },
        save: ({ x, level }) => ({ x, level }), load: ({ x, level }) => ({ x, level, top: 2 * level })`),
      RESTORE,
    );
    expect(result.cause.summary).toMatch(/^`load` works out `top` afresh/);
    expect(result.cause.fix).toMatch(/if the live value is right.*if it is a stale cache/);
  });

  test('is found at its own line, and not at another `save`', async () => {
    const { result } = await checkGame(
      game(`create: () => ({ x: 0, rng: { save: () => 1 } }), observe: ({ x, rng }) => [x, rng.save()],
save: () => 0, loadInto(world) { world.x = 0; }`),
      RESTORE,
    );
    expect(result.cause.line).toBe(5);
  });

  test('names the field that matters before those that do not', async () => {
    const { result } = await checkGame(
      game(`create: () => ({ age: 0, x: 0, speed: 0 }), observe: ({ x }) => x,
        step(world, input) { world.age++; world.x += world.speed += input; },
        save: ({ x }) => x, load: (x) => ({ age: 0, x, speed: 0 })`),
      RESTORE,
    );
    expect(result.cause.fields.map(({ path }) => path)).toEqual(['speed', 'age']);
  });

  test.each([
    [
      'Infinity',
      'turned-to-null',
      'the save turns `x` into null (Infinity before saving, null after loading)',
    ],
    ['-0', 'precision-lost', 'the save turns -0 into 0 in `x`'],
  ])('through JSON loses %s', async (value, how, summary) => {
    const source = game(
      `step(world) { world.x = ${value}; }, save: (world) => JSON.stringify(world), load: (text) => JSON.parse(text)`,
    );
    const { result } = await checkGame(source, RESTORE);
    expect(result.cause).toMatchObject({ confirmed: true, summary, fields: [{ path: 'x', how }] });
  });

  async function expectToChangeWorld(hooks) {
    const { result } = await checkGame(game(hooks), RESTORE);
    expect(result.cause).toMatchObject({
      confirmed: true,
      summary: expect.stringMatching(/^`save` changes `(x|saves)`/),
    });
  }

  test('that changes the world is not blamed for leaving something out', () =>
    expectToChangeWorld(`create: () => ({ x: 0, saves: 0 }), observe: ({ x }) => x, step(world) { world.x += world.saves; },
      save: (world) => ({ x: world.x, saves: ++world.saves }), load: (saved) => ({ ...saved })`));

  test('that changes what is observed is not blamed for leaving it out', () =>
    expectToChangeWorld('save: (world) => ++world.x, load: (x) => ({ x })'));

  test('that changes the world after copying it is not blamed on a module', () =>
    expectToChangeWorld('save: (world) => world.x++, load: (x) => ({ x })'));

  test('whose ids come from a counter fails only in a fresh process', async () => {
    const source = game(
      `input: fc.constant(0), create: () => ({ ids: [next++] }), step: (world) => world.ids.push(next++), observe: ({ ids }) => new Set(ids).size,
      save: (world) => structuredClone(world), load: (saved) => structuredClone(saved)`,
      'let next = 0;',
    );
    const { result } = await checkGame(source, { ...RESTORE, runs: 1, frames: 4 });
    expect(result).toMatchObject({
      verdict: 'diverged',
      inputFrames: 1,
      secondRun: expect.stringContaining('fresh process'),
    });
  });

  test('that holds instances stays in its process', async () => {
    const hooks = 'save: ({ x }) => new Memento(x), load: (saved) => saved.revive()';
    const memento = 'class Memento { constructor(x) { this.x = x; } revive() { return { x: this.x }; } }';
    const { result } = await checkGame(game(hooks, memento), { ...RESTORE, runs: 1 });
    expect(result).toMatchObject({ verdict: 'match', note: expect.stringContaining('not plain data') });
  });
});
