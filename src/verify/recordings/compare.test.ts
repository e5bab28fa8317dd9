import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { record, recordUntilCrash, today, usualInput, walk } from '../../../tests/recordings/walk.ts';
import { compareRecordings } from './compare.ts';

const sound = record(walk(), 500);
const faulty = (faultAt, options?) => record(walk({ faultAt }), 500, options);
const paths = ({ differences }) => differences.map(({ path }) => path);
const withInput = (at, input) => ({ inputAt: (frame) => (frame === at ? input : usualInput(frame)) });

test('equal recordings match', async () => {
  expect(await compareRecordings(sound, record(walk(), 500))).toEqual({
    format: 1,
    verdict: 'match',
    frames: 500,
    notes: [],
  });
});

test('gives the frame and the field wherever the fault is, with no code at hand', async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 500 }), async (frame) => {
    const result = await compareRecordings(sound, faulty(frame));
    expect(result).toMatchObject({ verdict: 'diverged', parted: 'state', frame, fields: ['walker'] });
    expect(result.differencesFrame).toBe(Math.max(frame, 321));
    expect(paths(result)).toEqual(frame >= 321 ? ['walker.x'] : ['score', 'walker.x']);
    expect(result).not.toHaveProperty('agreesWith');
  });
  await fc.assert(property, { seed: 1, numRuns: 25, examples: [[1], [60], [61], [320], [321], [500]] });
});

test('does so in two recordings of 20 minutes', async () => {
  const [a, b] = [-1, 31_337].map((faultAt) => record(walk({ faultAt }), 72_000, { keepFrames: 0 }));
  expect(await compareRecordings(a, b, today(walk()))).toMatchObject({
    frame: 31_337,
    fields: ['walker'],
    agreesWith: 'a',
  });
});

test("says which side today's code agrees with", async () => {
  const agreement = async (code) => (await compareRecordings(sound, faulty(50), today(code))).agreesWith;
  expect(await agreement(walk())).toBe('a');
  expect(await agreement(walk({ faultAt: 50 }))).toBe('b');
  expect(await agreement(walk({ faultAt: 10 }))).toBe('neither');
  expect(await agreement(walk({ step: (world) => world.nothing.here }))).toBe('neither');
  expect(await agreement(walk({ ignore: ['score'] }))).toBeUndefined();
});

test('replays the side that kept no states, but only with code that agrees with it', async () => {
  const bare = record(walk(), 500, { keepFrames: 0 });
  const exact = await compareRecordings(bare, faulty(400), today(walk()));
  expect([exact.differencesFrame, paths(exact)]).toEqual([400, ['walker.x']]);
  expect((await compareRecordings(bare, faulty(50), today(walk()))).differencesFrame).toBe(321);
  expect(paths(await compareRecordings(bare, faulty(400), today(walk({ faultAt: 10 }))))).toEqual([]);
  expect(paths(await compareRecordings(bare, faulty(50), today(walk({ faultAt: 100 }))))).toEqual([]);
});

test('blames the inputs when they part first, wherever that is in a run', async () => {
  for (const frame of [1, 16, 17, 18, 500]) {
    const input = { dx: usualInput(frame).dx === 1 ? -1 : 1 };
    const result = await compareRecordings(sound, faulty(-1, withInput(frame, input)), today(walk()));
    const inputs = { expected: usualInput(frame), actual: input };
    expect(result).toMatchObject({
      parted: 'inputs',
      frame,
      inputs,
      stateFrame: frame,
      differencesFrame: frame,
    });
    expect(result.agreesWith).toBe('both');
  }
});

test('tells inputs that made no difference from a later fault in the state, and the other way round', async () => {
  const harmless = withInput(40, { dx: 2 });
  const alone = await compareRecordings(sound, faulty(-1, harmless));
  expect(alone).toMatchObject({ verdict: 'diverged', parted: 'inputs', frame: 40, fields: [] });
  expect(alone).not.toHaveProperty('stateFrame');
  const later = await compareRecordings(sound, faulty(90, harmless), today(walk()));
  expect(later).toMatchObject({ parted: 'inputs', frame: 40, stateFrame: 90, agreesWith: 'a' });
  expect(await compareRecordings(sound, faulty(39, harmless))).toMatchObject({ parted: 'state', frame: 39 });
});

test.each([
  ['games are "walk" and "run"', record(walk({ name: 'run' }), 9)],
  ['levels are "default" and "cave"', record(walk(), 9, { level: 'cave' })],
  ['seeds are 3 and 4', record(walk(), 9, { seed: 4 })],
  ['`score` added', record(walk({ ignore: ['score'] }), 9)],
  ['no step to compare', record(walk(), 0)],
  ['no step to compare', recordUntilCrash(walk(), 0)],
  ['a WeakMap', { ...sound, unseen: [{ path: 'cache', what: 'a WeakMap' }] }],
])('is inconclusive, with "%s"', async (reason, other) => {
  expect(await compareRecordings(sound, other)).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining(reason),
  });
});

test('compares what both have, and says that one is shorter or cut off', async () => {
  expect(await compareRecordings(sound, recordUntilCrash(walk(), 121))).toMatchObject({
    verdict: 'match',
    frames: 120,
    notes: [
      'The second recording is cut off after frame 120.',
      expect.stringContaining('500 and the second at 120'),
    ],
  });
});
