import { expect, test } from 'vitest';
import { lostTrace } from '../../protocol/trace.ts';
import { ReachTracker } from './tracker.ts';

const block = (line, kind, parent, file = 'a.js') => ({
  file,
  line,
  column: 0,
  kind,
  name: 'f',
  lines: 1,
  size: line,
  parent,
});
const at = (line, id) => ({ file: 'a.js', line, column: 0, block: id });
const CODE = {
  blocks: [
    ...[block(1, 'module'), block(2, 'function', 0), block(3, 'if', 1)],
    ...[block(1, 'module', undefined, 'lazy.js'), block(2, 'function', undefined, 'lazy.js')],
  ],
  statements: [at(1, 0), at(3, 1), at(3, 2), at(4, 2)],
  sources: [at(4, 2), at(4, 2)].map((place) => ({ ...place, kind: 'wall-clock', name: 'Date.now' })),
};
const NOTHING = { exploredCases: 0, goals: [] };

/** Its runners give back the trace that the script holds. */
function track(samples = { listsLevels: true, levels: ['a', 'b'] }) {
  const clock = { ms: 0 };
  const runner = { play: async ({ trace }) => trace, playAll: async (all) => all.map(({ trace }) => trace) };
  const tracker = new ReachTracker({
    info: {},
    code: CODE,
    runners: { open: () => runner },
    samplingRunner: runner,
    sampler: { sample: async () => ({ ...samples, newBlocks: [0] }) },
    nowMs: () => clock.ms,
  });
  return { tracker, clock, ...tracker.context };
}

function script(level, lastFrame, changes = {}) {
  const digests = new Uint32Array(2 * lastFrame + 2);
  return { case: { level }, trace: { firstFrame: 0, digests, ending: { kind: 'completed' }, ...changes } };
}

test('it sees the sampler and every runner, and a line has run only when all of it has', async () => {
  const { tracker, clock, sampler, runners, samplingRunner } = track();
  await sampler.sample(1);
  clock.ms = 10;
  await runners
    .open()
    .playAll([script('a', 30, { newBlocks: [0, 1] }), script('a', 90, { firstFrame: 70 }), {}]);
  await runners.open().play(script('unlisted', 5));
  const reach = tracker.summarize(NOTHING);
  expect(reach).toEqual({
    ...NOTHING,
    longestFrames: 30,
    levels: { played: 1, of: 2 },
    lines: { ran: 1, of: 3 },
    neverRan: [
      { file: 'a.js', line: 3, column: 1, name: 'f', kind: 'if', lines: 1 },
      { file: 'lazy.js', line: 1, column: 1, name: 'f', kind: 'module', lines: 1 },
    ],
  });
  expect([tracker.blocksRun(), tracker.wanted().sourceBlocks]).toEqual([
    [0, 1],
    [2, 2],
  ]);
  expect(tracker.summarize(NOTHING, () => ['text']).history.files[0]).toEqual({
    file: 'a.js',
    text: ['text'],
    ran: [1],
    partlyRan: [3],
    neverRan: [4],
    uncalled: [],
  });

  clock.ms = 20;
  await samplingRunner.play(script('b', 1, { newBlocks: [2] }));
  clock.ms = 50;
  expect(tracker.wanted()).toEqual({ wantedBlocks: [3, 4], sourceBlocks: [], emptyBlocks: [] });
  await samplingRunner.play(script('b', 1, { newBlocks: [2, 3, 4] }));
  expect(tracker.wanted().wantedBlocks).toEqual([]);
  expect(tracker.summarize(NOTHING, () => []).history.series).toEqual([
    { elapsedMs: 0, lines: 1 },
    { elapsedMs: 20, lines: 3 },
    { elapsedMs: 50, lines: 3 },
  ]);
});

test('unused code is reported, but is nothing to look for', () => {
  const code = { ...CODE, blocks: CODE.blocks.map((found) => ({ ...found, unused: true })) };
  const tracker = new ReachTracker({ ...track().tracker.context, code });
  expect(tracker.wanted()).toEqual({ wantedBlocks: [], sourceBlocks: [], emptyBlocks: [] });
  expect(tracker.summarize(NOTHING).neverRan).not.toEqual([]);
});

test('generated levels have no total, and a lost process makes the reach incomplete', async () => {
  const { tracker, sampler, runners } = track({ listsLevels: false, levels: ['x', 'y'] });
  await sampler.sample(1);
  const trace = lostTrace({ kind: 'hung', frame: 8, hook: 'step', message: '' });
  await runners.open().play({ case: { level: 'x' }, trace });
  const { levels, longestFrames, incomplete } = tracker.summarize(NOTHING);
  expect([levels, longestFrames, incomplete]).toEqual([{ played: 1 }, 7, true]);
});
