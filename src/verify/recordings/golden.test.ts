import { describe, expect, test } from 'vitest';
import { record, recordUntilCrash, today, walk } from '../../../tests/recordings/walk.ts';
import { MODULE_TRAITS } from '../../node/runners/traits.ts';
import { formatReplay } from '../../replay/format.ts';
import { parseReplay } from '../../replay/parse.ts';
import { checkDigests, recordGolden } from './golden.ts';

const CASE = { level: 'default', seed: 3, inputs: [{ frames: 100, input: { dx: 1 } }] };

function tryRecording(simulation, played = CASE) {
  const { runner, info } = today(simulation);
  return recordGolden(runner, { info, traits: MODULE_TRAITS }, played);
}

const goldenOf = async (simulation) =>
  parseReplay(formatReplay((await tryRecording(simulation)).replay), 'f');

function check(simulation, replay) {
  const { runner, info } = today(simulation);
  return checkDigests(runner, info, replay);
}

/** The game, with `more` done after the step of one frame. */
function withTwist(frame, more, game = walk()) {
  const step = (world, input) => {
    game.step(world, input);
    if (world.tick === frame) more(world);
  };
  return { ...game, step };
}

const throwing = (frame, game?) => withTwist(frame, (world) => world.nothing.here, game);
const hiding = withTwist(70, (world) => Object.assign(world, { cache: new WeakMap() }));

describe('recordGolden', () => {
  test('takes the digests and fingerprints that the recorder takes', async () => {
    const { digests, fields } = record(walk(), 100, { inputAt: () => ({ dx: 1 }) });
    expect(await goldenOf(walk())).toMatchObject({ kind: 'golden', case: CASE, digests, fields });
  });

  let plays = 0;
  test.each([
    [
      throwing(40),
      { verdict: 'crashed', frame: 40, reason: expect.stringContaining('step threw: TypeError') },
    ],
    [withTwist(9, (world) => (world.score += ++plays)), { verdict: 'diverged', frame: 9, fields: ['score'] }],
    [hiding, { verdict: 'inconclusive', reason: expect.stringContaining('a WeakMap') }],
    [walk({ step() {} }), { verdict: 'inconclusive', reason: expect.stringContaining('never changes') }],
  ])('refuses what is not worth trusting (%#)', async (simulation, expected) => {
    const result = await tryRecording(simulation);
    expect(result).toMatchObject(expected);
    expect(result).not.toHaveProperty('replay');
  });
});

describe('checkDigests', () => {
  test('matches the same code', async () => {
    expect(await check(walk(), await goldenOf(walk()))).toMatchObject({
      verdict: 'match',
      frames: 100,
      notes: [],
    });
  });

  test.each([1, 60, 61, 100])(
    'finds a change at frame %i, and only the field that it is in',
    async (frame) => {
      const result = await check(walk({ faultAt: frame }), await goldenOf(walk()));
      expect(result).toMatchObject({ verdict: 'diverged', frame, fields: ['walker'], differences: [] });
    },
  );

  test('names fields that came and went', async () => {
    const renamed = withTwist(5, (world) => Object.assign(world, { title: undefined, 'a.b': 1 }));
    expect((await check(renamed, await goldenOf(walk()))).fields).toEqual(['a\\.b', 'title']);
  });

  test('blames no field for which there was no room', async () => {
    const many = Object.fromEntries(Array.from({ length: 80 }, (_, at) => [`z${at}`, at]));
    const wide = walk({ create: (start) => ({ ...walk().create(start), ...many }) });
    const result = await check(
      withTwist(5, (world) => world.z9++, wide),
      await goldenOf(wide),
    );
    expect(result).toMatchObject({ verdict: 'diverged', frame: 5, fields: [] });
  });

  test.each([
    [450, 450, ['walker.x']],
    [20, 321, ['score', 'walker.x']],
  ])("shows a recording's differences for a fault at %i", async (frame, differencesFrame, paths) => {
    const result = await check(walk(), record(walk({ faultAt: frame }), 500));
    expect(result).toMatchObject({ verdict: 'diverged', frame, fields: ['walker'], differencesFrame });
    expect(result.differences.map(({ path }) => path)).toEqual(paths);
  });

  test('reports a crash, unless the states parted before it', async () => {
    const golden = await goldenOf(walk());
    expect(await check(throwing(40), golden)).toMatchObject({ verdict: 'crashed', frame: 40 });
    expect(await check(throwing(40, walk({ faultAt: 39 })), golden)).toMatchObject({
      verdict: 'diverged',
      frame: 39,
    });
  });

  test('says so when the fault does not show a second time', async () => {
    let once = 1;
    const result = await check(
      withTwist(5, (world) => (world.score += once--)),
      await goldenOf(walk()),
    );
    expect(result).toMatchObject({ verdict: 'diverged', frame: 5, fields: [] });
    expect(result.notes[0]).toContain('differently a second time');
  });

  test('passes neither on unseen state nor on nothing', async () => {
    expect((await check(hiding, record(hiding, 100))).verdict).toBe('inconclusive');
    expect((await check(walk(), record(walk(), 0))).verdict).toBe('inconclusive');
    expect((await check(walk(), recordUntilCrash(walk(), 0))).verdict).toBe('inconclusive');
  });

  test('explains a changed ignore list, a changed name and a cut', async () => {
    const golden = await goldenOf(walk());
    const result = await check(walk({ ignore: ['score'] }), golden);
    expect(result).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('`score` added'),
    });
    expect((await check(walk({ name: 'run' }), golden)).notes[0]).toContain('played on "run"');
    expect(await check(walk(), recordUntilCrash(walk(), 121))).toMatchObject({
      verdict: 'match',
      frames: 120,
      notes: ['The recording is cut off after frame 120.'],
    });
  });
});
