import { describe, expect, test } from 'vitest';
import { checkFile, fixture, lineAt, reproduces } from './project.ts';

const LOST = {
  'forgotten-cooldown': { path: 'cooldown', before: '20', after: '0' },
  'endless-ammo': { path: 'ammo', how: 'turned-to-null' },
  'turn-order': { path: 'units', how: 'reordered' },
  'wall-sentinel': { path: 'squad.ahead', how: 'unshared' },
  'stale-shield': { path: 'shielded', how: 'added' },
};

describe('a game with one fault is caught by its check, shrunk, and given its cause', () => {
  test.each([
    ['spark-spread', 'repeat', 46, 'shots.0.angle', 'ambient-random', 'angle:'],
    ['dash-cooldown', 'repeat', 2, 'x', 'wall-clock', 'Date.now'],
    ['unit-ids', 'repeat', 1, /^lanes/, 'shared-state', 'let nextId'],
    ['shared-wind', 'interleave', 1, 'x', 'shared-state', 'const wind'],
    ['terrain-cache', 'process', 1, 'climbed', 'shared-state', 'let terrain'],
    ['forgotten-cooldown', 'restore', 2, 'shots', 'incomplete-save', 'save:'],
    ['endless-ammo', 'restore', 90, 'ammo', 'incomplete-save', 'save:'],
    ['turn-order', 'restore', 3, /^purses/, 'incomplete-save', 'save:'],
    ['stale-shield', 'restore', 1, 'health', 'incomplete-save', 'save:'],
    ['jump-height', 'pacing', 1, /y$/, 'variable-step', 'loop:'],
    ['hover-bob', 'pacing', 75, 'wreck.z', 'variable-step', 'view.bob = '],
    ['wall-sentinel', 'restore', 240, /^squad/, 'incomplete-save', 'save:'],
    ['random-latency', 'repeat', 0, /^order/, 'ambient-random', 'Math.random'],
    ['roll-call', 'locale', 1, /./, 'locale', 'localeCompare'],
  ])('%s', async (name, check, frames, field, kind, text) => {
    const { result } = await checkFile(fixture(`games/${name}.mjs`), { checks: [check] });
    expect(result).toMatchObject({
      verdict: 'diverged',
      frame: frames,
      inputFrames: frames,
      cause: { kind, confirmed: true },
    });
    expect(result.differences[0].path).toMatch(field);
    expect(lineAt(result.cause)).toContain(text);
    expect(result.moreFaults).toBeUndefined();
    expect(result.cause.fields?.slice(0, 1)).toEqual(LOST[name] && [expect.objectContaining(LOST[name])]);
    expect(await reproduces(result.replay)).toEqual({ check, verdict: 'diverged', frame: frames });
  });
});

test('a broken invariant shrinks to one direction held for 241 frames', async () => {
  const { result } = await checkFile(fixture('games/far-wall.mjs'), { checks: ['invariants'] });
  expect(result).toMatchObject({ verdict: 'violated', invariant: 'on the island', frame: 241 });
  expect(result.case.inputs).toHaveLength(1);
  expect(Object.values(result.case.inputs[0].input).map(Math.abs).sort()).toEqual([0, 1]);
});

test('an awkward but sound game raises no alarm', async () => {
  const { report } = await checkFile(fixture('games/sound-tangle.mjs'), { runs: 12 });
  expect(report).toMatchObject({
    verdict: 'match',
    cases: 12,
    warnings: [expect.stringContaining('`step` changes its input')],
  });
  expect(report.checks.filter(({ verdict }) => verdict === 'match').map(({ runs }) => runs)).toEqual(
    Array(6).fill(12),
  );
});

test('a fault that a fresh process happens to show first is still shrunk to its shortest', async () => {
  const { result } = await checkFile(fixture('games/endless-ammo.mjs'), { checks: ['restore'], seed: 3 });
  expect(result).toMatchObject({ inputFrames: 90, secondRun: 'saved and loaded after frame 90' });
});
