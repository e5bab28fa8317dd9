import { describe, expect, test } from 'vitest';
import { cards, checkGame, game, lineAt } from '../../../tests/support/games.ts';
import { Refusal } from '../../contract/refusal.ts';

const EXPLORE = { timeMs: 30_000, usesAllTime: false };

/** A lock of twelve presses. `onOpen` runs once, when it opens. */
const lock = (onOpen, fields = '', preamble = '') =>
  game(
    `create: () => ({ at: 0, prize: 0 }),
step(world, input) {
if (world.at === 12) return;
world.at = input === [3, 1, 2, 1, 0, 2, 3, 3, 1, 0, 2, 1][world.at] ? world.at + 1 : 0;
if (world.at === 12) { ${onOpen} }
},
${fields}`,
    preamble,
  );

class MemoryCorpus {
  files = [];
  entries = async () => [...this.files];
  add = async (found, keptFor) => void this.files.push({ file: 'found', case: found, keptFor });
  remove = async (entry) => void this.files.splice(this.files.indexOf(entry), 1);
  settings = (timeMs) => ({ ...EXPLORE, timeMs, corpus: { store: this, entries: [...this.files] } });
}

describe('a fault that generated play misses', () => {
  test('is found, shrunk and explained, and its replay fails', async () => {
    const source = lock('world.prize = Math.random();');
    expect((await checkGame(source, { checks: ['repeat'] })).report.verdict).toBe('match');
    const { report, result, replay } = await checkGame(source, { checks: ['repeat'], explore: EXPLORE });
    expect(result).toMatchObject({
      verdict: 'diverged',
      inputFrames: 12,
      runs: 5,
      cause: { kind: 'ambient-random' },
    });
    expect(result.exploredCase).toBeGreaterThan(0);
    expect(lineAt(result.cause)).toContain('Math.random');
    expect(report).toMatchObject({ cases: 5, reach: { exploring: { ended: 'nothing new' } } });
    expect(await replay()).toMatchObject({ verdict: 'diverged', frame: 12 });
  });

  test.each([
    ['view', lock('', 'view(world) { if (world.at === 12) world.prize++; }'), 'view-write'],
    [
      'local',
      lock(
        'world.prize = world.me;',
        `local: fc.record({ me: fc.nat(1) }), ignore: ['me'], create: ({ local }) => ({ at: 0, prize: 0, me: local.me }),
        save: ({ at, prize }) => ({ at, prize }), load: (saved, { local }) => ({ ...saved, me: local.me })`,
      ),
      'local-state',
    ],
  ])('is found by `%s`', async (check, source, kind) => {
    const { result } = await checkGame(source, { checks: [check], explore: EXPLORE });
    expect(result).toMatchObject({ exploredCase: expect.any(Number), cause: { kind } });
  });

  test('is found if a save is wrong for only two frames after it', async () => {
    const source = game(`create: () => ({ at: 0, glow: 0, x: 0 }),
step(world, input) {
world.x = (world.x + input) % 9;
if (world.glow > 0) world.glow--;
if (world.at === 12) return;
world.at = input === [3, 1, 2, 1, 0, 2, 3, 3, 1, 0, 2, 1][world.at] ? world.at + 1 : 0;
if (world.at === 12) world.glow = 2;
},
save: ({ at, x }) => ({ at, x }), load: ({ at, x }) => ({ at, glow: 0, x }),`);
    const { result } = await checkGame(source, { checks: ['restore'], explore: EXPLORE });
    expect(result).toMatchObject({
      verdict: 'diverged',
      inputFrames: 12,
      cause: { kind: 'incomplete-save' },
    });
  });

  test('is found behind a draw that only holding lets the explorer return past', async () => {
    const source = game(`create: () => ({ at: 0, spark: 0, prize: 0 }), ignore: ['spark'],
step(world, input) {
world.spark = Math.random() + Date.now();
if (world.at < 12) world.at = input === [3, 1, 2, 1, 0, 2, 3, 3, 1, 0, 2, 1][world.at] ? world.at + 1 : 0;
else world.prize = world.spark;
},`);
    expect((await checkGame(source, { checks: ['repeat'], explore: EXPLORE })).result.verdict).toBe(
      'diverged',
    );
  });

  test('is a crash if the game throws there', async () => {
    const { report } = await checkGame(lock("throw new Error('jammed');"), {
      checks: ['repeat'],
      explore: EXPLORE,
    });
    expect(report).toMatchObject({ verdict: 'crashed', reason: '`step` threw Error: jammed' });
  });
});

test('a goal that only exploring reaches makes a match', async () => {
  const source = lock('', 'goals: { opens: ({ at }) => at === 12 },');
  expect((await checkGame(source, { checks: ['repeat'] })).report.verdict).toBe('inconclusive');
  const { report } = await checkGame(source, { checks: ['repeat'], explore: EXPLORE, workers: 2 });
  expect(report).toMatchObject({ verdict: 'match', cases: 5, warnings: [], checks: [{ runs: 5 }] });
  expect(report.reach).toMatchObject({ goals: [{ reached: true }], exploring: { ended: 'nothing new' } });
  expect(report.reach.exploredCases).toBeGreaterThan(0);
});

test.each([
  ['is unmet', 'at > 12', 4000, 7000, 9000],
  ['is unmet after a round has run out of time', 'at > 12', 100, 7000, 9000],
  ['has been met', 'at >= 0', 4000, 3000, 5000],
])(
  'the time for goals is used only while one is unmet: one that %s',
  async (_, condition, timeMs, least, most) => {
    const { report } = await checkGame(lock('', `goals: { wanted: ({ at }) => ${condition} },`), {
      checks: ['repeat'],
      explore: { timeMs, forGoalsMs: 8000, usesAllTime: true },
    });
    expect(report.reach.exploring.elapsedMs).toSatisfy((ms) => ms > least && ms < most);
  },
);

test('a time limit only cuts exploring short, and time that is asked for is used', async () => {
  const run = async (timeMs) => {
    const { report, context } = await checkGame(lock(''), {
      checks: ['repeat'],
      explore: { timeMs, usesAllTime: true },
    });
    expect(report.reach.exploring.ended).toBe('time');
    const cases = context.opened.flatMap(({ scripts }) => scripts.filter(({ inspectEvery }) => inspectEvery));
    return { frames: report.reach.exploring.frames, cases: cases.map((script) => script.case) };
  };
  const [short, long] = [await run(3500), await run(7000)];
  expect(long.frames).toBeGreaterThan(short.frames);
  expect(short.cases.length).toBeGreaterThan(5);
  expect(long.cases.slice(0, 6)).toEqual(short.cases.slice(0, 6));
});

test('shared time bounds both, and generated cases get what exploring leaves', async () => {
  const { report, context } = await checkGame(lock(''), {
    ...{ checks: ['repeat'], runs: Infinity, timeMs: 9000, sharesTime: true, runMs: 10 },
    explore: { ...EXPLORE, timeMs: 2500 },
  });
  expect(report.cases).toBeGreaterThan(150);
  expect(report.reach.exploring.frames).toBeGreaterThan(0);
  expect(context.nowMs()).toBeLessThan(10_000);
});

test('a case of the corpus whose move is no longer allowed says so, and a corpus that cannot be written loses no verdict', async () => {
  const corpus = new MemoryCorpus();
  corpus.files.push({
    file: 'old.json',
    case: { level: 'default', seed: 1, inputs: [{ frames: 2, input: 1 }] },
  });
  corpus.add = () => Promise.reject(new Refusal('the disk is full.'));
  const { report } = await checkGame(cards(), { checks: ['repeat'], explore: corpus.settings(5000) });
  expect(report.verdict).toBe('match');
  expect(report.warnings).toEqual([
    'the corpus was not brought up to date: the disk is full.',
    expect.stringMatching(/^old.json was not played to its end: .*frame 2/),
  ]);
});

test('a corpus keeps little, drops what adds nothing, and shows a later fault with no exploring', async () => {
  const corpus = new MemoryCorpus();
  const run = (source, timeMs) => checkGame(source, { checks: ['repeat'], explore: corpus.settings(timeMs) });
  const first = (await run(lock(''), 8000)).report.reach;
  expect(first.exploring.corpus).toEqual({ added: corpus.files.length, removed: 0 });
  expect(corpus.files.length).toBeLessThanOrEqual(Math.min(3, first.exploredCases));
  const kept = [...corpus.files];
  corpus.files.push({
    file: 'idle',
    keptFor: {},
    case: { level: 'default', seed: 1, inputs: [{ frames: 3, input: 0 }] },
  });
  await run(lock(''), 2000);
  expect(corpus.files).toContain(kept[0]);
  expect(corpus.files.map(({ file }) => file)).not.toContain('idle');
  const { result, report } = await run(lock('world.prize = Math.random();'), 0);
  expect(result.verdict).toBe('diverged');
  expect(report.reach.exploring).toBeUndefined();
});
