import { expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { checkGame, game, stepping } from '../../../tests/support/games.ts';
import { Cases } from '../generate/cases.ts';
import { establish } from '../trial/counterexample.ts';
import { withTrialRunner } from '../trial/trial-runner.ts';
import { shrink } from './shrink.ts';

const spans = (...pairs) => pairs.map(([frames, input]) => ({ frames, input }));
const CASE = { level: 'default', seed: 99, inputs: spans([5, 1], [3, 2], [4, 0], [6, 3]) };
const CLOCK = { startMs: 1e12, perStepMs: 4, perReadMs: 1, jumpEvery: 7, jumpMs: 5000 };
const STILL = { startMs: 1e12, perStepMs: 0, perReadMs: 0, jumpEvery: 0, jumpMs: 0 };
const FORGETS = `create: () => ({ x: 0, armed: false }), observe: ({ x }) => x, save: ({ x }) => x,
  step(world, input) { if (world.armed) world.x++; world.armed = input === 2; },`;
const rollback = (frame, hook, ...detours) => ({ frame, hook, detours });

/** `runs` counts both runs of every candidate, and those that measure the result. */
const SHRINKS = [
  {
    name: 'a clock whose date matters stands still',
    source: stepping('if (input === 2) world.x = new Date().getUTCFullYear();'),
    second: { mode: { kind: 'hostile', clock: CLOCK, turnEvery: 37 } },
    shrunk: { mode: { kind: 'hostile', clock: STILL, turnEvery: 0 } },
    inputs: spans([1, 2]),
    runs: 102,
  },
  {
    name: 'another world starts first, and plays only what disturbs',
    source: game(
      'create() { last = 0; return { x: 0 }; }, step(world, input) { world.x += last === 3; last = input; }',
      'let last;',
    ),
    second: {
      mode: { kind: 'interleaved', other: { ...CASE, inputs: spans([2, 1], [9, 3]) }, startsAfter: 3 },
    },
    shrunk: {
      mode: { kind: 'interleaved', other: { ...CASE, seed: 0, inputs: spans([1, 3]) }, startsAfter: -1 },
    },
    inputs: spans([1, 0]),
    runs: 78,
  },
  {
    name: 'one rollback is left, with no misprediction',
    source: game(`${FORGETS} load: (x) => ({ x, armed: false })`),
    second: {
      mode: {
        kind: 'rolled-back',
        rollbacks: [2, 7, 12].map((frame) => rollback(frame, 'load', spans([3, 1]), [])),
      },
    },
    shrunk: { mode: { kind: 'rolled-back', rollbacks: [rollback(1, 'load', [])] } },
    inputs: spans([2, 2]),
    runs: 80,
  },
  {
    name: 'a misprediction that matters is kept, and shrunk',
    source: game(`${FORGETS} loadInto(world, x) { world.x = x; }`),
    second: { mode: { kind: 'rolled-back', rollbacks: [rollback(3, 'loadInto', spans([4, 3], [5, 2]))] } },
    shrunk: { mode: { kind: 'rolled-back', rollbacks: [rollback(0, 'loadInto', spans([1, 2]))] } },
    inputs: spans([1, 0]),
    runs: 74,
  },
  {
    name: 'a save that is just as bad in its own process stays there',
    source: game(`${FORGETS} load: (x) => ({ x, armed: false })`),
    second: { mode: { kind: 'saving', frames: [2, 7] }, place: { kind: 'process' } },
    shrunk: { mode: { kind: 'rolled-back', rollbacks: [rollback(1, 'load', [])] } },
    inputs: spans([2, 2]),
    runs: 118,
  },
  {
    name: 'a pacing becomes steady',
    source: game('observe: ({ x }) => x, stepMs: 10, loop(world, ms, next) { world.x += next() * ms / 10; }'),
    second: { mode: { kind: 'paced', elapsedMs: [10, 7, 31] } },
    shrunk: { mode: { kind: 'paced', elapsedMs: [20] } },
    inputs: spans([1, 1]),
    runs: 48,
  },
  {
    name: 'a pacing keeps the one frame time that matters',
    source: game(
      'observe: ({ x }) => x, stepMs: 10, loop(world, ms, next) { world.x += next() + (ms === 7); }',
    ),
    second: { mode: { kind: 'paced', elapsedMs: [10, 7, 31] } },
    shrunk: { mode: { kind: 'paced', elapsedMs: [7] } },
    inputs: spans([1, 0]),
    runs: 60,
  },
  {
    name: 'a locale keeps only its time zone',
    source: stepping('world.x = new Date(0).getHours();'),
    second: {
      mode: { kind: 'straight' },
      place: { kind: 'locale', language: 'da-DK', timeZone: 'Asia/Tokyo' },
    },
    shrunk: { mode: { kind: 'straight' }, place: { kind: 'locale', timeZone: 'Asia/Tokyo' } },
    inputs: spans([1, 0]),
    runs: 52,
  },
];

async function shrinkTrial({ source, second }, options = {}) {
  const context = await openContext(source, options);
  const trial = { check: 'repeat', case: CASE, second, before: [], beforeSecond: [] };
  const { outcome } = await withTrialRunner(context, (trials) => trials.run(trial));
  const found = await establish(context, trial, outcome);
  const { domain } = await Cases.open(context.sampler, { seed: 1 });
  context.opened.length = 0;
  const { trial: shrunk } = await shrink(context, domain, found);
  return {
    shrunk: shrunk.second,
    inputs: shrunk.case.inputs,
    runs: context.opened.flatMap(({ scripts }) => scripts).length,
  };
}

test.each(SHRINKS)('$name', async ({ source, second, shrunk, inputs, runs }) => {
  expect(await shrinkTrial({ source, second })).toEqual({ shrunk, inputs, runs });
});

test('with no budget nothing is tried, and the failure is only cut at its frame', async () => {
  const [given] = SHRINKS;
  expect(await shrinkTrial(given, { shrinkBudgetMs: -1 })).toEqual({
    shrunk: given.second,
    inputs: spans([5, 1], [1, 2]),
    runs: 0,
  });
});

test('a budget that runs out keeps what was reached by then', async () => {
  const { inputs } = await shrinkTrial(SHRINKS[0], { shrinkBudgetMs: 51 });
  expect(inputs).toEqual(spans([5, 1], [1, 2]));
});

test('a level that is asked for is the only one played, and is not shrunk away', async () => {
  const source = game("levels: ['a', 'b', 'c'], invariants: { low: ({ x }) => x < 9 }");
  const { result, context } = await checkGame(source, { checks: ['invariants'], level: 'c' });
  expect(result.case.level).toBe('c');
  expect(
    new Set(context.opened.flatMap(({ scripts }) => scripts.map((script) => script.case.level))),
  ).toEqual(new Set('c'));
});

test('a fault that needs many worlds before it keeps them in its replay', async () => {
  const source = game('create: () => ({ x: ++made > 9 ? 1 : 0 })', 'let made = 0;');
  const { result } = await checkGame(source, { checks: ['repeat'], frames: 20 });
  expect(result).toMatchObject({ verdict: 'diverged', frame: 0, cause: { kind: 'shared-state' } });
  expect(result.otherWorlds.map(({ inputs }) => inputs)).toEqual(Array(8).fill([]));
});

test("a fault that the first run's later frames cause is shrunk without cutting those off", async () => {
  const source = game(
    'create: () => ({ x: spare, n: 0 }), step(world) { if (++world.n === 3) spare = 1; }',
    'let spare = 0;',
  );
  const { result } = await checkGame(source, { checks: ['repeat'], frames: 20 });
  expect(result).toMatchObject({ frame: 0, inputFrames: 3, cause: { kind: 'shared-state' } });
});
