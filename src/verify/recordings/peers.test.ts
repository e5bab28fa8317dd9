import { describe, expect, test } from 'vitest';
import { openContext } from '../../../tests/support/context.ts';
import { checkGame, game, lineAt } from '../../../tests/support/games.ts';
import { createRecorder, type Recorder } from '../../replay/index.ts';
import { parseReplay } from '../../replay/parse.ts';
import { formatComparison } from '../../report/recordings.ts';
import { checkDigests } from './golden.ts';
import { comparePeers } from './peers.ts';

const SOURCE = game(`local: [{ bonus: 0 }, { bonus: 0, name: 'b' }], observe: ({ x }) => ({ x }),
create: ({ local }) => ({ x: 0, local }), save: ({ x }) => [x], load: ([x], { local }) => ({ x, local }),
step(world, input) {
world.x += input;
if (world.local.bonus && world.x === 60) world.x++;
}`);

/** Frames `from` to `to` of one match. `slipAt` is a frame that this peer alone gets wrong. */
function textOf({ from = 0, to = 100, slipAt = -1, otherInputAt = -1, ...options } = {}) {
  const state = { x: 0 };
  let recorder: Recorder | undefined;
  for (let frame = 0; frame <= to; frame++) {
    const input = frame === 0 ? 0 : frame === otherInputAt ? 9 : frame % 4;
    recorder?.beforeStep(input, frame);
    state.x += input + Number(frame === slipAt);
    if (options.local?.bonus && state.x === 60) state.x++;
    recorder?.afterStep(state);
    const joined = from > 0 && { firstFrame: from, save: [state.x] };
    if (frame === from)
      recorder = createRecorder({
        simulation: 'game',
        level: 'default',
        seed: 1,
        state,
        ...joined,
        ...options,
      });
  }
  return recorder.text();
}

const recording = (options?) => parseReplay(textOf(options), 'match.json');

async function today(source = SOURCE) {
  const { runners, info } = await openContext(source);
  return { runner: runners.open(), info };
}

async function compare(peers, current?) {
  const files = peers.map((_, at) => 'abcde'[at]);
  const result = await comparePeers(
    peers.map((options, at) => ({ file: files[at], replay: recording(options) })),
    current,
  );
  return { result, text: formatComparison(files, result, { color: false }) };
}

describe('a recorder', () => {
  const start = { simulation: 'game', level: 'default', seed: 1, state: { x: 0 } };

  test('counts in the frames of the match', () => {
    const recorder = createRecorder({ ...start, firstFrame: 5000, save: 'x' });
    recorder.beforeStep(1, 5001);
    expect(recorder.afterStep({ x: 0 })).toBe(recorder.digest(5000));
    expect([recorder.frame, recorder.digest(4999)]).toEqual([5001, undefined]);
  });

  test.each([
    [{}, 1],
    [{ build: '1.2', notes: { device: 'phone' } }, 1],
    [{ local: null }, 2],
    [{ from: 10 }, 2],
  ])('with %j writes version %i', (options, version) => {
    expect(JSON.parse(textOf(options)).version).toBe(version);
  });

  test.each([
    [{ firstFrame: 3 }, 'pass the `save`'],
    [{ firstFrame: -1, save: 1 }, '`firstFrame` must be a whole number'],
    [
      { save: { units: new Map() } },
      'save.units is a Map, which is not JSON data. Pass the save as it was sent',
    ],
    [{ local: { volume: Number.NaN } }, 'local.volume is NaN'],
    [{ build: 7 }, '`build` must be a string'],
  ])('refuses %o', (options, message) => {
    expect(() => createRecorder({ ...start, ...options })).toThrow(message);
  });

  test('tells a late joiner what to pass', () => {
    expect(() => createRecorder(start).beforeStep(1, 301)).toThrow(
      'A late joiner passes `firstFrame` and `save`',
    );
  });
});

test.each([
  [{ save: { frame: 30 } }, '"save" must have `data`, or `bytes`'],
  [{ save: { frame: 30, bytes: '?' } }, '"save" must have `data`, or `bytes`'],
  [{ save: { frame: 29, data: 1 } }, 'pieces[0] must start at frame 29'],
])('a file with %j is damaged', (damage, message) => {
  const text = JSON.stringify({ ...JSON.parse(textOf({ from: 30 })), ...damage });
  expect(() => parseReplay(text, 'a.json')).toThrow(message);
});

test('a file of version 1 may have anything under the newer keys', () => {
  const text = JSON.stringify({ ...JSON.parse(textOf()), local: true, save: 'slot 1', build: 7 });
  expect(parseReplay(text, 'a.json')).toEqual(recording());
});

describe("a late joiner's recording", () => {
  test.each([
    ['JSON data', {}, SOURCE],
    ['bytes', { save: Uint8Array.of(45) }, SOURCE],
    ['for `loadInto`', {}, SOURCE.replace(/load: .*/, 'loadInto(world, [x]) { world.x = x; },')],
  ])('is replayed from its save, which is %s', async (_, options, source) => {
    const { runner, info } = await today(source);
    expect(await checkDigests(runner, info, recording({ from: 30, ...options }))).toMatchObject({
      verdict: 'match',
      frames: 100,
    });
    expect(await checkDigests(runner, info, recording({ from: 30, slipAt: 70, ...options }))).toMatchObject({
      frame: 70,
      fields: ['x'],
      differences: [{ path: 'x', expected: '106', actual: '105' }],
    });
  });

  test('needs a game that can load', async () => {
    const current = await today(game());
    await expect(checkDigests(current.runner, current.info, recording({ from: 30 }))).rejects.toThrow(
      'needs `load` or `loadInto`',
    );
    expect((await compare([{}, { from: 30, slipAt: 40 }], current)).text).toContain('They were not replayed');
  });

  test.each([
    [{}, { verdict: 'match', frames: 100 }],
    [{ slipAt: 70 }, { parted: 'state', frame: 70, agreesWith: 'b', next: { from: 'a' } }],
    [
      { otherInputAt: 31 },
      { parted: 'inputs', frame: 31, inputs: { expected: 9, actual: 3 }, agreesWith: 'both' },
    ],
    [{ slipAt: 10 }, { frame: 30, explainedBy: 'start', differences: [{ path: 'x' }], next: { from: 'b' } }],
  ])('with %j is compared in the frames that both have', async (options, expected) => {
    expect((await compare([{ from: 30, ...options }, {}], await today())).result).toMatchObject(expected);
  });

  test('proves nothing against one that had ended by then', async () => {
    expect((await compare([{ to: 20 }, { from: 30 }])).result).toMatchObject({
      reason: 'they have no frame in common',
    });
  });
});

test.each([
  ['they have different starting states', [{}, { slipAt: 0 }]],
  ['they were played on different builds', [{ build: '1.0' }, { build: '1.1', slipAt: 50 }]],
])('%s, and that is not called a fault in determinism', async (why, peers) => {
  const { text } = await compare(peers);
  expect(text).toContain(why);
  expect(text).not.toContain('determinism');
});

test.each([0, 30])(
  'two players lead to the line, from frame %i, though the game lists only one of them',
  async (from) => {
    const peers = [
      { local: { bonus: 0 }, from },
      { local: { bonus: 1 }, notes: 'on a train', from },
    ];
    const { result, text } = await compare(peers, await today());
    expect(result).toMatchObject({
      frame: 39,
      agreesWith: 'both',
      recordings: [{ local: { bonus: 0 } }, { notes: 'on a train' }],
    });
    expect(text).toContain('check <simulation> --from a --peer b');
    const replay = recording(peers[0]);
    const options = { checks: ['local'], from: replay.case, recording: { file: 'a', replay }, runs: 1 };
    expect((await checkGame(SOURCE, options)).report.verdict).toBe('match');
    const { result: found, replay: again } = await checkGame(SOURCE, { ...options, peerLocal: { bonus: 1 } });
    expect(lineAt(found.cause)).toContain('world.local.bonus');
    expect(await again()).toMatchObject({ verdict: 'diverged', cause: { name: 'bonus' } });
  },
);

test("a recording that today's code does not reproduce has its build named", async () => {
  const replay = recording({ build: '0.9', slipAt: 50 });
  const options = { checks: ['repeat'], from: replay.case, recording: { file: 'a', replay }, runs: 1 };
  expect((await checkGame(SOURCE, options)).report.reason).toContain(
    'they part at frame 50, in `x`; its build is "0.9"',
  );
});

describe('more than two', () => {
  test.each([
    [[{ slipAt: 50 }, {}, {}], { groups: [[1, 2], [0]], odd: [0], pair: [1, 0] }, 'a; these agree: b, c'],
    [[{}, { otherInputAt: 50 }, { from: 30 }], { odd: [1] }, 'b; these agree: a, c'],
    [[{}, {}, { slipAt: 50 }, { slipAt: 50 }], { odd: [] }, 'no group is the largest: a, b against c, d'],
    [[{}, { slipAt: 50 }, { to: 40 }], { groups: [[0], [1]], odd: [] }, 'a against b'],
    [[{}, {}, { slipAt: 80 }, { slipAt: 50 }], { odd: [3] }, 'a and c also part, at frame 80'],
  ])('%j are grouped where they first part', async (peers, expected, words) => {
    const { result, text } = await compare(peers);
    expect(result).toMatchObject({ verdict: 'diverged', frame: 50, peers: expected });
    expect(text).toContain(words);
  });

  test('the odd one is the one to check', async () => {
    expect((await compare([{}, {}, { slipAt: 50 }], await today())).text).toContain('--from c');
  });

  test.each([
    [[{ to: 20 }, { from: 30 }, {}], { verdict: 'match', frames: 100 }],
    [
      [{ to: 20 }, { to: 20 }, { from: 30 }],
      { reason: 'a and c were not compared: they have no frame in common' },
    ],
    [[{}, {}, { seed: 2 }], { reason: 'a and c: they are not of one match: their seeds are 1 and 2' }],
  ])('%j match only if each was really compared', async (peers, expected) => {
    expect((await compare(peers)).result).toMatchObject(expected);
  });
});
