import { describe, expect, test } from 'vitest';
import { checkGame, game, lineAt } from '../../../tests/support/games.ts';

/** Only the key that fits the present door gets any further, and the wrong kind of key throws. */
const doors = (atEnd = '', fields = '') =>
  game(`create: () => ({ door: 0, prize: 0 }),
input: (world) => fc.oneof(fc.constant(null), fc.constant({ key: 1000 + world.door })),
step(world, input) {
if (input === null) return;
if (input.key !== 1000 + world.door) throw new Error('no such door');
if (++world.door === 9) { ${atEnd} }
},
save: (world) => ({ ...world }), load: (saved) => ({ ...saved }), ${fields}`);
const keys = (count) => `Array.from({ length: ${count} }, (_, door) => ({ key: 1000 + door }))`;

describe('an `input` that is a function of the world', () => {
  test('matches, though `step` throws on mispredicted inputs', async () => {
    const { report } = await checkGame(doors(), { explore: { timeMs: 3000 } });
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
  });

  test('gets deep into the game, and its case shrinks to the inputs that were drawn', async () => {
    const { result, replay } = await checkGame(doors('world.prize = Math.random();'), { checks: ['repeat'] });
    expect(result.case.inputs.map(({ input }) => input.key - 1000)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
    expect(lineAt(result.cause)).toContain('Math.random');
    expect(await replay()).toMatchObject({ verdict: 'diverged', frame: 9 });
  });

  test('may change the world, which is undone', async () => {
    const source = doors('', 'input: (world) => fc.constant({ key: 1000 + world.door++ })');
    expect((await checkGame(source)).report.verdict).toBe('match');
  });

  test('draws from any arbitrary', async () => {
    const source =
      game(`input: () => fc.tuple(fc.double({ min: 1, max: 2, noNaN: true }), fc.string(), fc.integer({ min: -9, max: -7 })),
      step(world, [a, , b]) { world.x += a; world.ok = a >= 1 && a <= 2 && b >= -9 && b <= -7; }, invariants: { inRange: ({ ok = true }) => ok }`);
    expect((await checkGame(source, { checks: ['invariants'] })).report.verdict).toBe('match');
  });

  test('is a crash if it throws', async () => {
    const source = doors(
      '',
      "input(world) { if (world.door === 3) throw new Error('lost'); return fc.constant({ key: 1000 + world.door }); }",
    );
    const { report } = await checkGame(source, { checks: ['repeat'] });
    expect(report.faults).toMatchObject([{ reason: '`input` threw Error: lost', inputFrames: 3 }]);
    expect(report.faults[0].reproduced.failures).toBeGreaterThan(0);
  });

  test('is refused if it gives no arbitrary', async () => {
    await expect(checkGame(game('input: () => 3'))).rejects.toThrow('`input` returned a number');
  });
});

describe('`examples`', () => {
  const only = (atEnd, examples) => doors(atEnd, `input: undefined, examples: async () => [${examples}]`);

  test('come first, and a failure names its own', async () => {
    const source = only(
      'world.prize = Math.random();',
      `{ inputs: ${keys(3)} }, { name: 'final', seed: 5, inputs: ${keys(12)} }`,
    );
    const { result } = await checkGame(source, { checks: ['repeat'] });
    expect(result).toMatchObject({ example: 'final', runs: 2, frame: 9, originalFrames: 12 });
  });

  test('need no `input`, and their inputs may not fit other states', async () => {
    const { report } = await checkGame(only('', `{ inputs: ${keys(5)} }`), { explore: { timeMs: 3000 } });
    expect(report).toMatchObject({ verdict: 'match', reach: { exploring: {} } });
  });

  test('are what exploring goes on from', async () => {
    const source = game(`create: () => ({ open: false, x: 0 }), examples: [{ inputs: [0, 987654] }],
step(world, input) { world.open ||= input === 987654; world.x = (world.x + input) % 7; if (world.open && input === 3) world.prize = Math.random(); }`);
    const { result } = await checkGame(source, { checks: ['repeat'], explore: { timeMs: 20_000 } });
    expect(result).toMatchObject({ verdict: 'diverged', exploredCase: expect.any(Number), inputFrames: 2 });
  });

  test('may start from a save', async () => {
    const source = only(
      'world.prize = Math.random();',
      '{ save: { door: 8, prize: 0 }, inputs: [{ key: 1008 }] }',
    );
    expect((await checkGame(source, { checks: ['repeat'] })).result).toMatchObject({ frame: 1 });
  });

  test('give no match if the time ends before they do', async () => {
    const source = game(
      `examples: [{ name: 'long', inputs: new Array(5000).fill(1) }], step(world) { spend(10); world.x++; }`,
    );
    const { report } = await checkGame(source, { checks: ['repeat'], timeMs: 30_000 });
    expect(report.reason).toMatch(
      /time ran out before the end of the example "long"; allow more, as with --time \d{3}$/,
    );
  });

  test.each([
    ['', 'has no match'],
    ['{ inputs: [] }', 'the `inputs` of the example "1" must be an array'],
    ['{ inputs: [1, undefined] }', 'has undefined at inputs.1'],
    ['{ seed: -1, inputs: [1] }', 'the `seed` of the example'],
    ['{ levle: "a", inputs: [1] }', 'did you mean `level`?'],
    ['{ save: new Map(), inputs: [1] }', 'has a Map at save'],
    ['missing', '`examples` threw ReferenceError'],
  ])('are refused if malformed: %s', async (examples, message) => {
    await expect(checkGame(only('', examples))).rejects.toThrow(message);
  });
});

describe('`canSave`', () => {
  const jumping = (saved, canSave = 'world.air === 0') =>
    game(`create: () => ({ x: 0, air: 0, coins: 0 }),
step(world, input) { world.x += input; world.air = (world.air + 1) % 7; world.coins++; },
canSave: (world) => ${canSave}, save: ({ x, coins }) => (${saved}), load: (saved) => ({ air: 0, coins: 0, ...saved })`);

  test('keeps saves to the frames in which it holds', async () => {
    expect((await checkGame(jumping('{ x, coins }'), { checks: ['restore'] })).report.verdict).toBe('match');
    const { result } = await checkGame(jumping('{ x }'), { checks: ['restore'] });
    expect(result).toMatchObject({ differences: [{ path: 'coins' }] });
    expect(result.saveFrames.map((frame) => frame % 7)).toEqual([0]);
  });

  test('gives no match if it never holds', async () => {
    const { result } = await checkGame(jumping('{ x }', 'false'), { checks: ['restore'] });
    expect(result).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('`canSave` was false'),
    });
  });
});
