import { describe, expect, test } from 'vitest';
import { checkGame, game } from '../../../tests/support/games.ts';
import { overallVerdict } from './verdicts.ts';

const ALWAYS = () => 'not installed';

describe('what proves nothing is no pass', () => {
  test.each([
    ['the state never changed', 'create: () => 0, step: (x) => x + 1', {}],
    ['`step` returned a new world in frame 1', 'step: (world) => ({ x: world.x + 1 })', {}],
    ['cannot see a WeakMap at `cache`', 'create: () => ({ x: 0, cache: new WeakMap() })', {}],
    ['`loop` never called `nextInput`', 'observe: ({ x }) => x, loop() {}', { checks: ['pacing'] }],
    [
      '`loop` stopped stepping',
      'observe: ({ x }) => x, loop(world, ms, next) { if (world.x < 5) world.x += next(); }',
      { checks: ['pacing'] },
    ],
    ['`restore` was asked for and did not run: no save and load', '', { checks: ['repeat', 'restore'] }],
    ['`repeat` was asked for and did not run: not today', "skip: { repeat: 'not today' }", {}],
    ['not installed', '', { checks: ['locale'], unavailable: ALWAYS }],
    [
      'no two',
      '',
      {
        checks: ['engines'],
        engines: ['one', 'two'],
        unavailable: ({ engine }) => engine === 'two' && 'no two',
      },
    ],
  ])('%s', async (reason, fields, options) => {
    const { report } = await checkGame(game(fields), { checks: ['repeat'], ...options });
    expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining(reason) });
  });

  test('a shard with no case in it', async () => {
    const { report } = await checkGame(game(), {
      checks: ['repeat'],
      runs: 1,
      shard: { index: 2, count: 2 },
    });
    expect(report).toMatchObject({ verdict: 'inconclusive', cases: 0, reason: 'no case was compared' });
  });
});

test('a place that cannot be had skips a check that was not asked for by name', async () => {
  const { report } = await checkGame(game(), { unavailable: ({ kind }) => kind === 'locale' && 'no ICU' });
  expect(report.verdict).toBe('match');
  expect(report.checks.find(({ check }) => check === 'locale')).toMatchObject({
    verdict: 'skipped',
    runs: 0,
  });
});

test('a skipped check is `unasked` unless it was named, or the simulation itself skips it', async () => {
  const skippedIn = async (fields, options) =>
    (await checkGame(game(fields), { runs: 1, frames: 5, ...options })).report.checks
      .filter(({ verdict, unasked }) => verdict === 'skipped' && !unasked)
      .map(({ check }) => check);
  expect(await skippedIn('', {})).toEqual([]);
  expect(await skippedIn('', { checks: ['repeat', 'view'] })).toEqual(['view']);
  expect(await skippedIn("skip: { interleave: 'one world only' }", {})).toEqual(['interleave']);
});

test.each([
  ["ignore: ['nothing.*']", 'never matched'],
  ['step(world) { world.x++; }', 'ignores its inputs'],
  ['step(world, input) { if (input) world.x = 1; }', 'hardly changes'],
  ["author: 'me'", 'has no effect'],
])('%s earns a warning', async (fields, warning) => {
  const { report } = await checkGame(game(fields), { checks: ['repeat'], runs: 3, frames: 300 });
  expect(report.verdict).toBe('match');
  expect(report.warnings).toContainEqual(expect.stringContaining(warning));
});

test('a level that the simulation does not list earns a warning', async () => {
  const { report } = await checkGame(game("levels: ['a']"), { checks: ['repeat'], level: 'typo' });
  expect(report.warnings).toEqual([expect.stringContaining('"typo" is not among')]);
});

test('the gravest verdict is the overall one', () => {
  const order = ['diverged', 'violated', 'crashed', 'inconclusive', 'match'];
  const overall = (verdicts) =>
    overallVerdict(
      verdicts.map((verdict) => ({ verdict, reason: '' })),
      [],
    ).verdict;
  expect(order.map((_, index) => overall(['skipped', ...order.slice(index).reverse()]))).toEqual(order);
  expect(overall(['skipped'])).toBe('inconclusive');
});
