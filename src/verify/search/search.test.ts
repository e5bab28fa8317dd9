import { expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { checkGame, game, stepping } from '../../../tests/support/games.ts';
import { Cases } from '../generate/cases.ts';
import { Cost } from './cost.ts';
import { EffortTally } from './effort.ts';
import { Findings } from './findings.ts';
import { Search } from './search.ts';
import { SearchState } from './state.ts';

const ANY = 'invariants: { any: () => true }';
const scriptsOf = ({ opened }) => opened.flatMap(({ scripts }) => scripts);

test('a check plays the same second runs whichever other checks run', async () => {
  const modes = async (checks) =>
    scriptsOf((await checkGame(game(), { checks })).context).filter(
      ({ mode }) => mode.kind === 'interleaved',
    );
  const alone = await modes(['interleave']);
  // Five cases, and one for each edge seed.
  expect(alone).toHaveLength(9);
  expect(await modes(['repeat', 'interleave', 'process'])).toEqual(alone);
});

/** Searches cases whose seeds are their ordinals. */
async function searchSeeds(
  source,
  { checks = ['invariants'], workers = 1, runs = 40, runMs = 0, provider = {} },
) {
  const context = await openContext(source, { runMs });
  const draw = await (await Cases.open(context.sampler, { seed: 1, frames: 2 })).draw(0);
  const batches = [];
  let given = 0;
  const next = async (count, isWanted) => {
    batches.push(count);
    await provider.wait?.();
    if (!isWanted(given)) return [];
    return Array.from({ length: Math.min(count, runs - given) }, () => ({
      case: { ...draw.case(), seed: given },
      draw,
      ordinal: given++,
      kind: 'generated',
      endMs: Infinity,
      shares: 1,
    }));
  };
  const state = new SearchState(new Findings(false, { invariants: 1 }), new Cost(() => 0), new EffortTally());
  const settings = { checks, selection: { engines: [] }, seed: 1, workers };
  const search = new Search(context, settings, state);
  await search.play({ next }, () => {}).finally(() => search.close());
  return { state, batches, context };
}

test('the earliest case wins, though a later one fails first', async () => {
  const source = game(`invariants: { early: ({ seed }) => seed < 1 },
    async create({ seed }) { if (seed === 1) for (let i = 0; i < 20; i++) await new Promise(setImmediate); return { seed }; }`);
  const { state } = await searchSeeds(source, { workers: 3 });
  expect(state.findings.takeNew()[0]).toMatchObject({ ordinal: 1, trial: { case: { seed: 1 } } });
  // Later cases were played too, which one worker would not have done.
  expect(state.cases).toBe(4);
});

test('workers and batches of any size report the same failure', async () => {
  const source = game(
    'create: ({ seed }) => ({ x: 0, seed }), invariants: { lucky: ({ seed }) => seed % 17 !== 3 }',
  );
  const resultWith = async (options) =>
    (await checkGame(source, { checks: ['invariants'], runs: 100, ...options })).result;
  const one = await resultWith({ runMs: 41 });
  expect(one).toMatchObject({ verdict: 'violated', runs: 10 });
  for (const options of [{ runMs: 0 }, { workers: 3 }, { workers: 3, runMs: 0 }])
    expect(await resultWith(options)).toEqual(one);
});

test.each([
  [0, 64],
  [10, 4],
  [41, 1],
])('cases that take %i ms are taken up to %i at a time', async (runMs, most) => {
  const { batches, state } = await searchSeeds(game(ANY), { runs: 300, runMs });
  expect([Math.max(...batches), state.cases]).toEqual([most, 300]);
});

test('processes are replaced after 30 s', async () => {
  const { context } = await searchSeeds(game(ANY), { runs: 10, runMs: 8000 });
  expect(context.opened.map(({ scripts }) => scripts.length)).toEqual([4, 4, 2]);
});

test('a process that is lost in a batch is put down to the case that lost it', async () => {
  const source = game(`create: ({ seed }) => (seed === 20 ? process.exit(1) : { x: 0 }), ${ANY}`);
  const { state } = await searchSeeds(source, {});
  const [crash] = state.findings.takeNew();
  expect(crash).toMatchObject({ ordinal: 20, fault: { crash: { kind: 'exited', hook: 'create' } } });
  expect([state.cases, state.compared.get('invariants'), crash.trial.before.length]).toEqual([21, 20, 20]);
});

test('a worker that fails while the provider is waiting for cases ends the search', async () => {
  const provider = { wait: () => new Promise((resolve) => setTimeout(resolve, 200)) };
  const source = game(`observe: async (world) => world, ${ANY}`);
  await expect(searchSeeds(source, { provider })).rejects.toThrow('`observe` returned a promise');
});

test('a time alone bounds the search, and the report says so', async () => {
  const { report } = await checkGame(game(), {
    checks: ['repeat'],
    runs: Infinity,
    timeMs: 1000,
    runMs: 100,
  });
  expect(report).toMatchObject({ verdict: 'match', stopped: 'time', cases: 3 });
  expect(report.plannedCases).toBeUndefined();
});

test('first runs are played in `firstPlace`', async () => {
  const firstPlace = { kind: 'engine', engine: 'first' };
  const source = stepping('world.x = Math.sin(input);');
  const { report, context } = await checkGame(source, {
    checks: ['repeat', 'engines'],
    engines: ['other'],
    firstPlace,
  });
  expect(report.verdict).toBe('match');
  expect(context.opened.map(({ place, scripts }) => [place.engine, scripts.length])).toEqual([
    ['first', 18],
    ['other', 9],
  ]);
});
