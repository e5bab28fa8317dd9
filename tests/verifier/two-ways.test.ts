import { cpSync, readFileSync } from 'node:fs';
import { compare, formatReport, replay } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { CLI, checkFile, checkSource, fixture, game, lineAt, project, start } from './project.ts';

const ASKED = { checks: ['properties'], runs: 10, frames: 60 };

function recipes(file, sound, faulty) {
  const made = project();
  cpSync(fixture('ways'), made.folder, { recursive: true });
  if (file) made.write(file, readFileSync(made.path(file), 'utf8').replace(sound, faulty));
  return made;
}

describe.each([
  ['log.sim.mjs', ['dice.mjs', '[seed, ...log]', '[seed, ...log.slice(0, 3)]'], 4, 'state.'],
  ['offline.sim.mjs', ['mine.mjs', '* seconds;', '* Math.min(seconds, 300);'], 0, 'Math.min(seconds, 300)'],
  [
    'chunks.sim.mjs',
    ['land.mjs', 'heightAt(seed, chunk - 1)', '(heights[chunk - 1] ?? 0)'],
    expect.any(Number),
    'heights[chunk] ??=',
  ],
])('the recipe %s', (name, fault, frames, written) => {
  test('matches', async () => {
    expect((await checkFile(recipes().path(name), ASKED)).report).toMatchObject({
      verdict: 'match',
      warnings: [],
    });
  });

  test('finds a fault, shrinks it to where the two ways part, names the write, and replays', async () => {
    const { report, result } = await checkFile(recipes(...fault).path(name), ASKED);
    expect(result).toMatchObject({ verdict: 'violated', frame: frames, inputFrames: frames });
    expect(result.differences.length).toBeGreaterThan(0);
    expect(lineAt(result.write)).toContain(written);
    expect(formatReport(report, { color: false })).toContain(`the property "${result.invariant}"`);
    expect((await replay(result.replay)).verdict).toBe('violated');
  });
});

test("the recipe for players' logs checks each, and a log given to `replay` is pointed at it", async () => {
  const name = 'players-logs.sim.mjs';
  expect((await checkFile(recipes().path(name), ASKED)).report.verdict).toBe('match');
  const { path } = recipes('dice.mjs', '[seed, ...log]', '[seed, ...log.slice(0, 4)]');
  expect((await checkFile(path(name), ASKED)).result.example).toBe('elm.log');
  await expect(replay(path('logs/ash.log'))).rejects.toThrow(/not a replay file.*`examples`/);
});

test('each property gets a world of its own, may be async, and is a fault of its own', async () => {
  const { report } = await checkSource(
    game(`properties: {
      async spoils(world) { await null; world.x = -1; return true; },
      whole: (world) => world.x >= 0,
      small: (world) => world.x < 5,
      close: (world) => ({ expected: [world.x, 1], actual: [world.x * 1.1, 1.25], tolerance: 0.5 }),
    }, invariants: { small: () => true }`),
    { runs: 5, frames: 30 },
  );
  expect(report.faults.map(({ check, invariant }) => `${check} ${invariant}`).sort()).toEqual([
    'properties close',
    'properties small',
  ]);
  expect(report.faults.find(({ invariant }) => invariant === 'close').differences).toMatchObject([
    { path: '0' },
  ]);
  expect(report.checks.filter(({ verdict }) => verdict === 'match').map(({ check }) => check)).toContain(
    'invariants',
  );
});

test.each([
  ['() => ({ ok: false })', /the property "way" returned/],
  ["() => ({ expected: 1, actual: 2, tolerance: '5%' })", /`tolerance` of .* must be a finite number/],
])('the answer of %s is refused', (way, message) =>
  expect(checkSource(game(`properties: { way: ${way} }`), ASKED)).rejects.toThrow(message),
);

test.each([
  ['() => ({ expected: undefined, actual: undefined })', 'inconclusive'],
  ["() => { throw new Error('no header'); }", 'crashed'],
])('%s is no match', async (way, verdict) => {
  expect((await checkSource(game(`properties: { way: ${way} }`), ASKED)).report.verdict).toBe(verdict);
});

test('a game with no property is not asked, and is told of one if its replay never ran', async () => {
  const { report } = await checkSource(
    game('', 'export function watchReplay(text) {\n  return JSON.parse(text);\n}'),
    { runs: 2 },
  );
  expect(report.checks.map(({ check }) => check)).not.toContain('properties');
  expect(report.warnings).toEqual([expect.stringMatching(/`watchReplay` never ran.*`properties`/)]);
});

describe('two dumps', () => {
  const STATE = {
    units: [
      { id: 1, x: 0.1 },
      { id: 2, x: 0.30000000000000004 },
    ],
    clock: 5,
  };
  const text = JSON.stringify(STATE);
  const run = (a, b, options) => {
    const { path } = project({ a, b });
    return compare(path('a'), path('b'), options);
  };

  test('differ in a bit, and a BOM, CRLF, indentation and the order of keys change nothing', async () => {
    const saved = `\uFEFF${JSON.stringify({ clock: 5, units: STATE.units }, null, '\t').replaceAll('\n', '\r\n')}\r\n`;
    expect(await run(text, saved)).toMatchObject({ verdict: 'match', frames: 1 });
    expect(await run(text, saved.replace('0.30000000000000004', '0.3'))).toMatchObject({
      ...{ verdict: 'diverged', frame: 0, fields: ['units'] },
      differences: [{ path: 'units.1.x', actual: '0.3' }],
    });
  });

  test('of 64-bit numbers differ in the last bit, and of zeros in the sign', async () => {
    expect((await run('[9007199254740992]', '[9007199254740993]')).verdict).toBe('diverged');
    expect((await run('[0]', '[-0]')).verdict).toBe('diverged');
  });

  test('in JSON Lines give the first frame, but for what is ignored', async () => {
    const lines = (...states) => states.map((state) => `${JSON.stringify(state)}\r\n`).join('');
    const { path } = project({
      a: lines(STATE, STATE, STATE, STATE),
      b: lines(STATE, { ...STATE, clock: 6 }, { ...STATE, units: [] }),
    });
    expect(await compare(path('a'), path('b'))).toMatchObject({ frame: 1, fields: ['clock'] });
    const { status, stdout } = await start(CLI, ['compare', path('a'), path('b'), '--ignore', 'clock']).done;
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/diverged at frame 2[\s\S]*units\.0 .*missing/),
    ]);
    expect(await compare(path('a'), path('b'), { ignore: ['clock', 'units'] })).toMatchObject({
      verdict: 'match',
      notes: [expect.stringContaining('only the first 3')],
    });
  });

  test.each([
    ['', /b is empty/],
    ['{"x": NaN}', /b is neither a replay file, JSON nor JSON Lines: .*NaN/],
    [`${text}\n{"units": [`, /b is neither .* in the line of frame 1/],
  ])('%j is refused with its cause', (other, message) =>
    expect(run(`${text}\n${text}`, other)).rejects.toThrow(message),
  );
});
