import { describe, expect, test } from 'vitest';
import { TODAY_MS } from '../../../tests/support/context.ts';
import { checkGame, game, lineAt, stepping } from '../../../tests/support/games.ts';

const REPEAT = { checks: ['repeat'] };
const versionOf = ({ store, result }) => JSON.parse(store.files.get(result.replay)).version;

describe('a rare draw', () => {
  test.each([
    ['Math.random() < 1e-6', 0],
    ['Math.random() < 1e-9', 0],
    ['Math.random() > 0.999999', 1],
    ['Math.abs(Math.random() - 0.5) < 1e-9', 0.5],
    ['crypto.getRandomValues(new Uint32Array(1))[0] < 4000', 0],
  ])('%s is found in the first case, and saved in format 3', async (chance, near) => {
    const found = await checkGame(stepping(`world.x += input;\nif (${chance}) world.x++;`), REPEAT);
    expect(found.result).toMatchObject({
      runs: 1,
      inputFrames: 1,
      secondRun: expect.stringContaining(`within a millionth of ${near}`),
      reproduced: { failures: 20, attempts: 20 },
      cause: { kind: 'ambient-random', confirmed: true },
    });
    expect(lineAt(found.result.cause)).toContain(chance);
    expect(versionOf(found)).toBe(3);
    expect(await found.replay()).toMatchObject({ verdict: 'diverged', frame: 1 });
  });

  test('is found behind a helper that has other callers', async () => {
    const body = 'world.x += input; for (let n = 0; n < 20; n++) draw();\nif (draw() < 1e-6) world.x++;';
    const { result } = await checkGame(
      stepping(body, 'const { random } = Math, draw = () => random();'),
      REPEAT,
    );
    expect(result).toMatchObject({ verdict: 'diverged', runs: 1, inputFrames: 1 });
  });

  test('is found where it matters only later', async () => {
    const body = 'world.x++; world.y = input;\nif (Math.random() < 1e-6 && world.x > 20) world.x++;';
    const { result } = await checkGame(stepping(body), REPEAT);
    expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 21 });
  });

  test.each([
    ['< 1e-7', 1],
    ['> 1 - 1e-7', 40],
  ])('%s is found where it matters only for entity %i of a loop', async (chance, boss) => {
    const body = `world.x += input;\nfor (let id = 0; id < 50; id++) if (Math.random() ${chance} && id === ${boss}) world.x++;`;
    const found = await checkGame(stepping(body), { ...REPEAT, frames: 5 });
    expect(found.result).toMatchObject({
      runs: 1,
      inputFrames: 1,
      secondRun: expect.stringContaining(`random draw number ${boss + 1} is`),
      cause: { kind: 'ambient-random', confirmed: true },
    });
    expect(await found.replay()).toMatchObject({ verdict: 'diverged', frame: 1 });
  });

  test('is found for one entity of a loop, late in a case', async () => {
    const body = `world.x++; world.y = input;\nfor (const id of [0, 1, 2]) if (Math.random() < 1e-6 && id === 2 && world.x > 100) world.x++;`;
    const { result } = await checkGame(stepping(body), { ...REPEAT, runs: 100, frames: 200 });
    expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 101 });
  });

  test('is found at import', async () => {
    const source = game('create: () => ({ x: LUCK })', 'const LUCK = Number(Math.random() < 1e-6);');
    const found = await checkGame(source, { checks: ['process'] });
    expect(found.result).toMatchObject({ verdict: 'diverged', cause: { kind: 'ambient-random', line: 1 } });
    expect(versionOf(found)).toBe(3);
  });

  test('makes no ids collide, and lets a loop that draws until it succeeds end', async () => {
    const source = game(
      `create: () => ({ ids: new Set() }), observe: (world) => [world.ids.size],
      step({ ids }, input) {
        ids.add(newId()).add(newId());
        if (input) ids.add(Math.random().toString(36).slice(2, 9));
        while (Math.random() < 0.5);
        while (Math.random() >= 0.5);
      }`,
      'const newId = () => Math.floor(Math.random() * 2 ** 40);',
    );
    expect((await checkGame(source, { ...REPEAT, runs: 20 })).report).toMatchObject({
      verdict: 'match',
      warnings: [],
    });
  });

  test('a plain use of randomness is saved in format 3', async () => {
    expect(versionOf(await checkGame(stepping('world.x += Math.random();'), REPEAT))).toBe(3);
  });
});

test.each([2000, 60_000])('a time budget of %i ms runs out between two reads', async (budgetMs) => {
  const create = `create() {\nconst began = Date.now();\nreturn { x: Number(Date.now() - began > ${budgetMs}) };\n}`;
  const found = await checkGame(game(create), REPEAT);
  expect(found.result).toMatchObject({ runs: 1, inputFrames: 0, cause: { kind: 'wall-clock' } });
  expect(versionOf(found)).toBe(3);
});

describe('one day of the year', () => {
  const isLeapDay = "Number(new Date(Date.now()).toISOString().includes('-02-29'))";
  test.each([
    ['in `create`', game(`create: () => ({ x: ${isLeapDay} })`), 0],
    ['late in a case', stepping(`world.y = input; if (++world.x === 150) world.x += ${isLeapDay};`), 150],
    [
      'in one level',
      game(`levels: ['a', 'b', 'c'], create: ({ level }) => ({ x: ${isLeapDay} && Number(level === 'c') })`),
      0,
    ],
    [
      'from the number alone',
      game('create: () => ({ x: Number(Math.floor(Date.now() / 864e5) % 365 === 73) })'),
      0,
    ],
  ])('is found %s', async (_, source, inputFrames) => {
    const { result } = await checkGame(source, { ...REPEAT, frames: 160 });
    expect(result).toMatchObject({
      inputFrames,
      secondRun: expect.stringContaining('2028-02-29'),
      cause: { kind: 'wall-clock' },
    });
  });

  test('is found at import', async () => {
    const source = game('create: () => ({ x: LEAP })', `const LEAP = ${isLeapDay};`);
    const { result } = await checkGame(source, { checks: ['process'], runs: 20, frames: 2 });
    expect(result).toMatchObject({ runs: 15, secondRun: expect.stringContaining('imported on 2028-02-29') });
  });

  test('a search too short to import on every day says so', async () => {
    const source = game('', 'new Date().getUTCMonth();');
    const { report } = await checkGame(source, { checks: ['process'], runs: 3, frames: 20 });
    expect(report.checks).toMatchObject([
      { verdict: 'match', note: expect.stringContaining('12 days of 366') },
    ]);
  });

  test.each([-20, 70, 360])('an event on the day %i days from today is found', async (days) => {
    const startMs = TODAY_MS + days * 864e5;
    const isOn = `Date.now() >= ${startMs} && Date.now() < ${startMs + 864e5}`;
    const { result } = await checkGame(game(`create: () => ({ x: Number(${isOn}) })`), REPEAT);
    expect(result).toMatchObject({
      runs: 1,
      secondRun: expect.stringContaining(new Date(startMs).toISOString().slice(0, 10)),
    });
  });
});

test('a game that reads nothing gets one second run for each case', async () => {
  const { context } = await checkGame(stepping('world.x += input + new Date(0).getUTCMonth();'), REPEAT);
  expect(context.opened.flatMap(({ scripts }) => scripts)).toHaveLength(2 * (5 + 4));
});

describe('locale', () => {
  const LOCALE = { checks: ['locale'] };
  const runsIn = ({ opened }) => opened.flatMap(({ place, scripts }) => (place ? scripts.length : []));

  test('spends one process on a game that never reads it', async () => {
    expect(runsIn((await checkGame(game(), LOCALE)).context)).toEqual([5 + 4]);
  });

  test.each([
    ['at import', game('', "'a'.localeCompare('b');")],
    [
      'once, in its first world',
      game("create: () => ({ x: (order ??= 'a'.localeCompare('b')) })", 'let order;'),
    ],
  ])('plays every case in all 14 when the game reads it %s', async (_, source) => {
    expect(runsIn((await checkGame(source, LOCALE)).context)).toEqual(Array(14).fill(5 + 4));
  });

  describe('where no language can be set', () => {
    const options = {
      ...LOCALE,
      unavailable: ({ language }) => language && `${language} did not take effect`,
    };

    test('still tries the time zones', async () => {
      const { result } = await checkGame(
        game('create: () => ({ x: Number(new Date(0).getHours() === 9) })'),
        options,
      );
      expect(result).toMatchObject({
        verdict: 'diverged',
        secondRun: 'played in a process set to Australia/Adelaide',
      });
    });

    test('says so beside a match', async () => {
      const { result } = await checkGame(game('', "'a'.localeCompare('b');"), options);
      expect(result).toEqual({
        check: 'locale',
        verdict: 'match',
        runs: 5,
        note: 'tr-TR did not take effect, nor did 13 more',
      });
    });
  });
});
