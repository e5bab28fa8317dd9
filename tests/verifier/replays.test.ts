import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { check, record, replay } from 'helio-verify';
import { createRecorder } from 'helio-verify/trace';
import { describe, expect, test } from 'vitest';
import { game, helio, project } from './project.ts';

const FAULTY = game(`input: fc.constantFrom(1, -0), invariants: { small: ({ x }) => x >= 0 },
  step(world, input) { world.x += Object.is(input, -0) ? -1 : 1; }`);
const FIXED = game('input: fc.constantFrom(1, -0), invariants: { small: ({ x }) => x >= 0 }');

async function failing(source = FAULTY) {
  const made = project({ 'game.mjs': source });
  const options = { checks: ['invariants'], out: made.path('out'), seed: 1 };
  const { replay: file } = (await check(made.path('game.mjs'), options)).checks[0];
  return { ...made, options, file };
}

describe('a saved failure', () => {
  test('keeps -0, exits 1 while the fault is there and 0 once it is fixed, wherever the project moves', async () => {
    const { folder, file, path, write } = await failing();
    const moved = project();
    for (const name of ['out', 'game.mjs']) renameSync(path(name), moved.path(name));
    expect((await helio(moved.folder, 'replay', relative(folder, file))).status).toBe(1);
    expect(
      (await helio(moved.folder, 'replay', 'out', '--simulation', write('fixed.mjs', FIXED))).status,
    ).toBe(0);
  });

  test('runs first in the next search, which would not have found it', async () => {
    const { path, options, file } = await failing(game('invariants: { low: ({ x }) => x < 50 }'));
    const again = await check(path('game.mjs'), { ...options, frames: 1, runs: 1 });
    expect(again.checks[0]).toMatchObject({ verdict: 'violated', invariant: 'low', frame: 17, replay: file });
    expect(readdirSync(dirname(file))).toHaveLength(1);
  });

  test('reads the same after an editor has saved it again', async () => {
    const { file } = await failing();
    const reversed = Object.fromEntries(Object.entries(JSON.parse(readFileSync(file, 'utf8'))).reverse());
    writeFileSync(file, `\uFEFF${JSON.stringify(reversed, null, '\t').replaceAll('\n', '\r\n')}`);
    expect((await replay(file)).faults).toMatchObject([{ invariant: 'small', frame: 1 }]);
  });

  test('is refused by name and left untouched when it is truncated, newer or damaged', async () => {
    const { file, path, options } = await failing();
    const text = readFileSync(file, 'utf8');
    for (const bad of [
      text.slice(0, -20),
      text.replace('"version": 1', '"version": 4'),
      text.replace('"invariants"', '"friendly"'),
      '[]',
    ]) {
      writeFileSync(file, bad);
      await expect(replay(file)).rejects.toThrow(file);
      await expect(check(path('game.mjs'), options)).rejects.toThrow(file);
      expect(readFileSync(file, 'utf8')).toBe(bad);
    }
  });

  test('is not fixed by deleting the rule that it broke', async () => {
    const { path, write } = project({ 'game.mjs': game('invariants: { low: ({ x }) => x < 9 }') });
    const report = await check(path('game.mjs'), { checks: ['invariants'], out: path('out') });
    write('game.mjs', game());
    expect((await replay(report.checks[0].replay)).verdict).toBe('inconclusive');
  });

  test('stays under its folder whatever the simulation is called', async () => {
    const { path, file } = await failing(FAULTY.replace("name: 'game'", "name: '../../up: <a>'"));
    expect(relative(path('out'), file)).toMatch(/^up-a-\w+[\\/]\w+\.replay\.json$/);
  });
});

test('golden replays tell the frame and the field at which a change shows, until they are recorded again', async () => {
  const source = (bonus) =>
    game(
      `create: () => ({ x: 0, age: 0 }), step(world, input) { world.x += input + (++world.age === 40 ? ${bonus} : 0); }`,
    );
  const { path, write } = project({ 'game.mjs': source(0) });
  const options = { out: path('golden'), runs: 1, frames: 100 };
  const [{ file }] = (await record(path('game.mjs'), options)).replays;
  const text = readFileSync(file, 'utf8');
  expect(await replay(file)).toMatchObject({ verdict: 'match', frames: 100 });
  write('game.mjs', source(1));
  expect(await replay(file)).toMatchObject({ verdict: 'diverged', frame: 40, fields: ['x'] });
  expect(readFileSync(file, 'utf8')).toBe(text);
  await record(path('game.mjs'), options);
  expect((await replay(file)).verdict).toBe('match');
});

test('a game that differs between processes gets no golden replay', async () => {
  const { path, folder } = project({
    'game.mjs': game('create: () => ({ x: SALT })', 'const SALT = Math.random();'),
  });
  expect((await record(path('game.mjs'), { out: path('golden'), runs: 1 })).verdict).toBe('diverged');
  expect(readdirSync(folder)).toEqual(['game.mjs']);
});

test('from two recordings of a match to the line at fault, by the command', async () => {
  const step = (world, input) => {
    world.x += input === 9 ? Math.random() : input;
  };
  const recording = () => {
    const world = { x: 0 };
    const recorder = createRecorder({ simulation: 'game', level: 'default', seed: 5, state: world });
    for (let frame = 1; frame <= 2000; frame++) {
      const input = frame === 1234 ? 9 : frame % 4;
      recorder.beforeStep(input);
      step(world, input);
      recorder.afterStep(world);
    }
    return recorder.text();
  };
  const { folder } = project({
    'a.json': recording(),
    'b.json': recording(),
    'game.mjs': game(`step: ${step}`),
  });
  const compared = await helio(folder, 'compare', 'a.json', 'b.json', '--json', '--simulation', 'game.mjs');
  expect([compared.status, JSON.parse(compared.stdout)]).toMatchObject([
    1,
    { parted: 'state', frame: 1234, fields: ['x'] },
  ]);
  const checked = await helio(folder, 'check', 'game.mjs', '--from', 'a.json', '--json');
  expect(JSON.parse(checked.stdout).checks[0]).toMatchObject({
    originalFrames: 2000,
    case: { inputs: [{ frames: 1, input: 9 }] },
    cause: { kind: 'ambient-random' },
  });
});
