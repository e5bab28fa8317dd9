import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { game, helio, project } from '../verifier/project.ts';
import { contents, QUICK } from './folders.ts';

const walker = (speed) =>
  game(`levels: ['forest', 'cave'], step(world, input) { world.x += ${speed} * input + 1; }`);
const RULE = game('invariants: { low: ({ x }) => x < 9 }');

describe('record', () => {
  function recorder() {
    const made = project({ 'game.mjs': walker(1) });
    const record = async (...flags) => {
      const { status, stdout } = await helio(made.folder, 'record', 'game.mjs', '--json', ...flags);
      expect(status).toBe(0);
      return JSON.parse(stdout).replays.map(({ file }) => /golden-[^.]+/.exec(file)[0]);
    };
    return { ...made, record, goldens: () => contents(made.path('golden/game')) };
  }
  const casesOf = (files) =>
    Object.values(files)
      .map((text) => JSON.parse(text))
      .map(({ level, seed, inputs }) => ({ level, seed, inputs }));

  test('gives each level files of its own, and refreshes only the level that is named', async () => {
    const { record, goldens, write } = recorder();
    expect(await record('--level', 'forest', '--runs', '1', '--frames', '20')).toEqual(['golden-forest-0-1']);
    const forest = goldens();
    write('game.mjs', walker(2));
    expect(await record('--level', 'cave', '--runs', '1', '--frames', '20')).toEqual(['golden-cave-0-1']);
    expect(goldens()).toMatchObject(forest);
    expect(await record()).toEqual(['golden-cave-0-1', 'golden-forest-0-1']);
  });

  test("with no flags refreshes every case that it has written, and leaves a user's copy alone", async () => {
    const { record, goldens, write, folder } = recorder();
    await record('--runs', '7', '--frames', '20');
    await record('--seed', '3', '--runs', '1', '--frames', '30');
    const before = goldens();
    const copy = before['golden-0-1.replay.json'];
    write('game.mjs', walker(2));
    const copies = ['0-1.old', '2026-12', '2027-1', '0-99'].map((name) => `golden-${name}.replay.json`);
    for (const name of copies) write(`golden/game/${name}`, copy);
    expect(await record()).toEqual([1, 2, 3, 4, 5, 6, 7].map((n) => `golden-0-${n}`).concat('golden-3-1'));
    const after = goldens();
    for (const name of copies) {
      expect(after[name]).toEqual(copy);
      delete after[name];
    }
    expect(casesOf(after)).toEqual(casesOf(before));
    const last = ['golden/game/golden-0-7.replay.json', 'golden/game/golden-3-1.replay.json'];
    expect((await helio(folder, 'replay', ...last)).status).toBe(0);
  });
});

test.each([
  ['record', 'golden', []],
  ['check', '.helio', ['--checks', 'repeat']],
])('%s keeps dated backups that it cannot read', async (command, out, flags) => {
  const { folder, path } = project({
    'game.mjs': game(),
    [`${out}/game/golden-1-1.replay.json.20260101`]: gzipSync('{}'),
    [`${out}/game/a.replay.json.1`]: '{"format": "helio-verify replay", "version": 9}',
  });
  const before = contents(path(out));
  expect((await helio(folder, command, 'game.mjs', ...QUICK, ...flags)).status).toBe(0);
  expect(contents(path(out))).toMatchObject(before);
});

test('a saved failure that someone has edited is kept when its fault is found again', async () => {
  const { folder, path, write } = project({ 'game.mjs': RULE });
  const find = async () =>
    JSON.parse(
      (await helio(folder, 'check', 'game.mjs', ...QUICK, '--checks', 'invariants', '--json')).stdout,
    ).faults[0].replay;
  const file = await find();
  const edited = JSON.stringify({
    ...JSON.parse(readFileSync(path(file), 'utf8')),
    inputs: [{ frames: 2, input: 1 }],
  });
  write(file, edited);
  expect(await find()).not.toBe(file);
  expect(readFileSync(path(file), 'utf8')).toBe(edited);
});

describe('a corpus', () => {
  /** Each door takes a code of its own, and the first key chooses the door. */
  const doors = (isBroken = false) =>
    game(`create: () => ({ door: -1, depth: 0, opened: 'none' }),
  step(world, input) {
    if (${isBroken}) return;
    if (world.door < 0) world.door = input;
    world.depth = input === (world.depth + world.door) % 4 ? Math.min(world.depth + 1, 6) : world.depth;
    if (world.depth < 6) return;
    if (world.door === 0) world.opened = 'red';
    else if (world.door === 1) world.opened = 'green';
    else world.opened = 'blue';
  }`);
  const explore = (folder, file) =>
    helio(folder, 'check', file, ...QUICK, '--checks', 'repeat', '--corpus', 'corpus');

  test('loses nothing to runs on a broken game', async () => {
    const { folder, path, write } = project({ 'game.mjs': doors() });
    await explore(folder, 'game.mjs');
    const before = contents(path('corpus'));
    expect(Object.keys(before).length).toBeGreaterThan(1);
    write('game.mjs', doors(true));
    for (const _ of [1, 2]) await explore(folder, 'game.mjs');
    expect(contents(path('corpus'))).toMatchObject(before);
  });

  test('loses nothing to another module with the same name', async () => {
    const { folder, path } = project({ 'one.mjs': doors(), 'two.mjs': game() });
    await explore(folder, 'one.mjs');
    const before = contents(path('corpus'));
    expect(Object.keys(before).length).toBeGreaterThan(1);
    expect((await explore(folder, 'two.mjs')).status).toBe(0);
    expect(contents(path('corpus'))).toMatchObject(before);
  });
});
