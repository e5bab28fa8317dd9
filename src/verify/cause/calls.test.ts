import { describe, expect, test } from 'vitest';
import { checkGame, game, lineAt } from '../../../tests/support/games.ts';
import { countFrames } from '../../contract/case.ts';

const AS_PAGE = { asPage: true, checks: ['repeat'], runs: 30, frames: 3 };
const HARMLESS = 'world.decoration = Math.random();\n'.repeat(6);
const created = (body, preamble = '') =>
  game(
    `observe: ({ x, y }) => [x, y], create() {\nconst world = { x: 0 };\n${HARMLESS}${body}\nreturn world; }`,
    preamble,
  );
const blamedIn = ({ faults }) =>
  faults.map(({ cause }) => [cause.kind, cause.confirmed, lineAt(cause)]).sort();

describe.each([1, 2, 3])("a page's experiments, on seed %i", (seed) => {
  test('confirm a draw that matters only now and then, with one run for each harmless one', async () => {
    const line = 'world.y = Math.random() < 0.1;';
    const { report, result, context } = await checkGame(created(line), { ...AS_PAGE, seed });
    expect(blamedIn(report)).toEqual([['ambient-random', true, line]]);
    const { expected, actual } = result.cause.call;
    expect(result.differences).toMatchObject([{ expected: `${expected < 0.1}`, actual: `${actual < 0.1}` }]);
    const replays = context.opened.flatMap(({ scripts }) =>
      scripts.filter(({ mode, experiment }) => mode.kind === 'straight' && experiment?.calls === 'record'),
    );
    // Of the first run: once for the fields that are shown, and once for all the experiments.
    expect(replays.length).toBeLessThanOrEqual(2);
  });

  test('name both of two coins, though one may have fallen alike in the pair', async () => {
    const lines = ['world.x = Math.random() < 0.5 ? 0 : 1;', 'world.y = Math.random() < 0.5;'];
    const { report } = await checkGame(created(lines.join('\n')), { ...AS_PAGE, seed, bail: false });
    expect(blamedIn(report)).toEqual(lines.map((line) => ['ambient-random', true, line]));
  });

  test('show no call of a coin that fell alike in the shown runs', async () => {
    const lines = 'world.x = Math.random() < 0.5;\nworld.y = Math.random() < 0.5;';
    const { result } = await checkGame(created(lines), { ...AS_PAGE, seed, bail: true, frames: seed });
    const calls = [result.cause, ...(result.otherCauses ?? [])].flatMap(({ call }) => call ?? []);
    expect(result.cause.call).toBeDefined();
    for (const { expected, actual } of calls) expect(expected < 0.5).not.toBe(actual < 0.5);
  });
});

test("a page's harmless draws are not blamed for a difference that no call makes", async () => {
  const { result } = await checkGame(
    created('world.y = globalThis.made = (globalThis.made ?? 0) + 1;'),
    AS_PAGE,
  );
  expect(result.verdict).toBe('diverged');
  expect([result.cause, ...(result.otherCauses ?? [])].map(({ kind }) => kind)).not.toContain(
    'ambient-random',
  );
});

test.each([1, 2, 3])("a page's roll of one in twenty is waited for, and named, on seed %i", async (seed) => {
  const line = 'world.y = Math.floor(20 * Math.random()) === 7;';
  const { report } = await checkGame(created(line), { ...AS_PAGE, seed, runs: 100 + seed, frames: seed });
  expect(blamedIn(report)).toEqual([['ambient-random', true, line]]);
});

test('suspects that there is no time to confirm come with the likeliest first', async () => {
  const line = 'if (++world.tick === 3) world.x = Math.random();';
  const source = game(
    `create: () => ({ x: 0, tick: 0 }), step(world) {\nfor (let i = 0; i < 5; i++) Math.random();\n${line}\n}`,
  );
  const { result } = await checkGame(source, { checks: ['repeat'], frames: 4, causeBudgetMs: 0 });
  expect([result.cause.confirmed, lineAt(result.cause), result.otherCauses.length]).toEqual([false, line, 1]);
});

describe("a page's fault that shows late in a case", () => {
  const late = (lines) =>
    game(`observe: ({ x, y }) => [x, y], create: () => ({ x: 0, tick: 0 }),
step(world) {\nworld.tick++;\n${HARMLESS}${lines.join('\n')}\n}`);
  const scriptsIn = ({ opened }) => opened.flatMap(({ scripts }) => scripts);

  test('is tried first on the source that began to differ last', async () => {
    const line = 'if (world.tick === 3) world.y = Math.random();';
    const { report, context } = await checkGame(late([line]), AS_PAGE);
    expect(blamedIn(report)).toEqual([['ambient-random', true, line]]);
    const replays = scriptsIn(context).filter(
      ({ mode, experiment }) => mode.kind === 'hostile' && Array.isArray(experiment?.calls),
    );
    // For the fields that are shown, with all held, and with that source held.
    expect(replays).toHaveLength(3);
  });

  test('is cut at its frame where there is hardly time to shrink it', async () => {
    const lines = [1, 120].map((tick) => `if (world.tick === ${tick}) world.y = Math.random();`);
    const { report, context } = await checkGame(late(lines), {
      ...AS_PAGE,
      runs: 1,
      frames: 300,
      shrinkBudgetMs: 2500,
      bail: false,
    });
    expect(report.faults.map(({ cause, inputFrames }) => [lineAt(cause), inputFrames])).toEqual([
      [lines[0], 1],
      [lines[1], 120],
    ]);
    const lengths = new Set(scriptsIn(context).map((script) => countFrames(script.case.inputs)));
    expect([...lengths].filter((frames) => frames > 70).sort()).toEqual([119, 120, 300]);
  });
});

test.each([
  ['module', false, true],
  ['page', true, false],
])(
  'a rare failure of a %s may be put down to earlier worlds only if they share state',
  async (_, asPage, hasOthers) => {
    const source = game('create: () => ({ x: ++made === 60 ? 1 : 0 })', 'let made = 0;');
    const { result } = await checkGame(source, { ...AS_PAGE, runs: 40, asPage, runMs: 100 });
    expect([result.verdict, result.otherWorlds.length > 0]).toEqual(['diverged', hasOthers]);
  },
);

test.each([1, 2, 3, 4, 5])(
  'a coin that is tossed at import is blamed on its line, on seed %i',
  async (seed) => {
    const line = 'const coin = Math.random() < 0.5;';
    const { report } = await checkGame(game('create: () => ({ coin })', line), {
      checks: ['process'],
      runs: 8,
      frames: 1,
      seed,
    });
    expect(blamedIn(report)).toEqual([['ambient-random', true, line]]);
  },
);

test.each([1, 2, 3, 4, 5, 6])(
  'a harmless draw that only moves the later ones is not blamed, on seed %i',
  async (seed) => {
    const line = 'world.y = Math.random() < 0.5;';
    const sparks = 'for (let n = 9 * Math.random(); n > 0; n--) Math.random();';
    const { report } = await checkGame(created(`${sparks}\n${line}`), {
      checks: ['repeat'],
      runs: 20,
      frames: 1,
      seed,
      bail: false,
    });
    expect(blamedIn(report)).toEqual([['ambient-random', true, line]]);
  },
);
