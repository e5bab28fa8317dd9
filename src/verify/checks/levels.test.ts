import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkGame, game } from '../../../tests/support/games.ts';
import { countFrames } from '../../contract/case.ts';
import { CHECK_NAMES } from '../../contract/simulation.ts';
import { MODULE_TRAITS } from '../../node/runners/traits.ts';
import { Cases } from '../generate/cases.ts';
import { planCheck, planFollowUp } from './all.ts';

const INFO = { stepMs: 10, hooks: ['save', 'load', 'loadInto', 'loop'] };
const NO_JITTER = { pick: ([first]) => first, between: (least) => Math.max(least, 0) };
const ALL_READS = { random: 0, clock: 0, date: 0, calendar: 0, timer: 0, locale: 0, async: 0, garbage: 0 };

/** What a plan varies, leaving out what it leaves to chance. */
function variantsOf(check, { mode, place, renew, frames }) {
  const { rareDraws, asyncOrder, collectGarbage, clock, turnEvery, rollbacks } = mode;
  return [
    `${check} ${mode.kind} ${place?.language ?? ''}`,
    renew && 'a fresh process',
    turnEvery === 1 && asyncOrder === undefined && 'a turn in every frame',
    rareDraws && `draws near ${rareDraws.near}`,
    asyncOrder !== undefined && (asyncOrder === 0 ? 'last to first' : 'shuffled'),
    collectGarbage && 'garbage',
    clock?.perStepMs > 1000 && 'a day a frame',
    clock?.perReadMs > 1000 && `a stall of ${clock.perReadMs}`,
    frames && (rareDraws ? `draw ${rareDraws.skip}` : new Date(clock.startMs).toISOString().slice(5, 13)),
    rollbacks?.length > 1 && `saves through ${new Set(rollbacks.map(({ hook }) => hook)).size} hooks`,
  ].filter(Boolean);
}

/** For each level, the variants that the default search plays it in. */
async function variantsByLevel(count, seed) {
  const levels = Array.from({ length: count }, (_, at) => `level ${at}`);
  const samples = { inputs: [0, 1], levels, listsLevels: true, exhaustive: true };
  const cases = await Cases.open({ sample: async () => samples, idle: async () => 0 }, { seed });
  const found = new Map(levels.map((level) => [level, new Set()]));
  const asked = new Set();
  const seen = {
    reads: ALL_READS,
    named: { dates: [], draws: [] },
    todayMs: Date.UTC(2030, 5),
    isFirst: (key) => asked.size < asked.add(key).size,
  };
  for (let index = 0; index < 100; index++) {
    const draw = await cases.draw(index);
    const { level, inputs } = draw.case();
    const frames = countFrames(inputs);
    const facts = {
      frames,
      played: index,
      searchSeed: seed,
      info: INFO,
      traits: MODULE_TRAITS,
      engines: ['bun'],
    };
    const [steady] = planCheck('pacing', { ...draw, stream: () => ({ random: NO_JITTER }) }, facts);
    const variants = found
      .get(level)
      .add(`${frames} frames`)
      .add(`display frames of ${steady.mode.elapsedMs.at(-1)} ms`);
    for (const check of CHECK_NAMES) {
      for (const plan of [...planCheck(check, draw, facts), ...planFollowUp(check, draw, facts, seen)])
        for (const variant of variantsOf(check, plan)) variants.add(variant);
    }
  }
  return [...found.values()].map((variants) => [...variants].sort());
}

test('with up to 10 levels, each meets every variant that a game with one level does', async () => {
  const [all] = await variantsByLevel(1, 0);
  expect(all).toEqual(
    expect.arrayContaining(['2400 frames', 'restore saving ', 'locale straight ko-KR', '02-29T12']),
  );
  const examples = Array.from({ length: 10 }, (_, at) => [at + 1, at]);
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 10 }), fc.integer(), async (count, seed) => {
    for (const variants of await variantsByLevel(count, seed)) expect(variants).toEqual(all);
  });
  await fc.assert(property, { seed: 1, numRuns: 16, examples });
});

const levelled = (count, create = '() => ({ x: 0 })') =>
  game(`levels: Array.from({ length: ${count} }, (_, at) => 'L' + at), create: ${create}`);
const levelsPlayed = ({ opened }) =>
  new Set(opened.flatMap(({ scripts }) => scripts.map((script) => script.case.level)));

test('a level that no case reaches is played briefly, and is not counted as a case', async () => {
  const source = levelled(150, "({ level }) => ({ x: level === 'L119' ? Math.random() : 0 })");
  const { report, result } = await checkGame(source, { checks: ['repeat'] });
  expect(report.cases).toBe(5);
  expect(result).toMatchObject({ verdict: 'diverged', runs: 5, inputFrames: 0, case: { level: 'L119' } });
});

test('shards share the levels out among them', async () => {
  const played = [];
  for (const index of [1, 2, 3]) {
    const options = { checks: ['repeat'], runs: 6, shard: { index, count: 3 } };
    const { report, context } = await checkGame(levelled(20), options);
    expect(report).toMatchObject({ cases: 2, checks: [{ runs: 2 }], warnings: [] });
    played.push(...levelsPlayed(context));
  }
  // The first shard also plays the edge seeds, three of them on levels of the others.
  expect([played.length, new Set(played).size]).toEqual([20 + 3, 20]);
});

test('a search whose time ends before every level was played is no match', async () => {
  const { report } = await checkGame(levelled(50), { checks: ['repeat'], timeMs: 1000, runMs: 50 });
  const { played, of } = report.reach.levels;
  expect(report).toMatchObject({ verdict: 'inconclusive', stopped: 'time' });
  expect(report.reason).toMatch(`time ran out before ${of - played} levels of 50 got played: L${played}, `);
  expect(report.reason).toMatch(/allow more, as with --time \d+$/);
});

test('a level that is asked for is the only one', async () => {
  const { context } = await checkGame(levelled(20), { checks: ['repeat'], level: 'L3' });
  expect([...levelsPlayed(context)]).toEqual(['L3']);
});
