import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { createRecorder } from 'helio-verify/trace';
import { expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/replay/limits.ts';
import { parseReplay } from '../../src/replay/parse.ts';
import { digestToHex } from '../../src/state/digester.ts';
import { numberAt } from '../../src/state/lookup.ts';
import { record, recordText, walk } from './walk.ts';

const start = (options = {}) =>
  createRecorder({ simulation: 'g', level: 'l', seed: 1, state: { n: 0 }, ...options });
const read = (recorder) => parseReplay(recorder.text(), 'f');

function play(recorder, frames, stateAt = (n) => ({ n })) {
  for (let left = frames; left > 0; left--) {
    recorder.beforeStep(null);
    recorder.afterStep(stateAt(recorder.frame + 1));
  }
  return recorder;
}

test('keeps each input as it was before the step, though one object is reused and changed', () => {
  const recorder = start();
  const input = { keys: [0], unset: undefined };
  for (const key of [1, 1, -0]) {
    input.keys[0] = key;
    recorder.beforeStep(input);
    input.keys.pop();
    recorder.afterStep({ n: key });
  }
  expect(read(recorder).case.inputs).toStrictEqual([
    { frames: 2, input: { keys: [1] } },
    { frames: 1, input: { keys: [-0] } },
  ]);
});

test('gives the digests that the file holds, also for past frames', () => {
  const recorder = play(start(), 1200);
  recorder.beforeStep(0);
  const last = recorder.afterStep({ n: -1 });
  const { digests } = read(recorder);
  expect(last).toBe(digestToHex(digests, 2402));
  expect([0, 7].map((frame) => recorder.digest(frame))).toEqual([
    digestToHex(digests),
    digestToHex(digests, 14),
  ]);
  expect([1202, -1, 0.5].map((frame) => recorder.digest(frame))).toEqual([undefined, undefined, undefined]);
});

test('leaves ignored fields out of the digests, the fingerprints and the states', () => {
  const [a, b] = [1, 2].map((id) => play(start({ ignore: ['id'] }), 3, (n) => ({ n, id })).text());
  expect(a).toBe(b);
});

test('keeps copies of the last states, bounded in number and in size', () => {
  const live = { n: 0 };
  const { states } = read(play(start({ keepFrames: 3 }), 10, (n) => Object.assign(live, { n })));
  expect(states.map(({ frame, state }) => `${frame}:${numberAt(state, 'n')}`)).toEqual([
    '8:8',
    '9:9',
    '10:10',
  ]);
  const kept = (keepBytes) =>
    read(play(start({ keepBytes }), 10, (n) => ({ n, text: 'x'.repeat(10_000) }))).states;
  expect(kept(25_000).map(({ frame }) => frame)).toEqual([9, 10]);
  expect(kept(5_000)).toEqual([]);
});

test('streams a file that is readable at every moment, and whole once finished', () => {
  let file = '';
  const recorder = play(start({ sink: (text) => (file += text) }), 150);
  const summary = () => [parseReplay(file, 'f').digests.length / 2 - 1, parseReplay(file, 'f').cutOff];
  expect(summary()).toEqual([120, true]);
  recorder.flush();
  expect(summary()).toEqual([150, true]);
  play(recorder, 5).finish();
  recorder.finish();
  expect(summary()).toEqual([155, false]);
  expect(file).toBe(recorder.text());
  expect(() => recorder.beforeStep(0)).toThrow('finished');
});

test('leaves no hole in the file when the sink fails once', () => {
  let file = '';
  let broken = false;
  const sink = (text) => {
    if (broken) throw new Error('disk full');
    file += text;
  };
  const recorder = start({ sink });
  broken = true;
  expect(() => play(recorder, 60)).toThrow('disk full');
  broken = false;
  play(recorder, 70).finish();
  expect(parseReplay(file, 'f').case.inputs).toEqual([{ frames: 130, input: null }]);
});

test('stops short of a file too large to read, and lets the game go on', () => {
  let length = 0;
  let last = '';
  const recorder = start({ keepFrames: 0, sink: (text) => ([length, last] = [length + text.length, text]) });
  // Each of these characters takes three bytes.
  const input = '島'.repeat(2 ** 22);
  for (let frame = 1; frame <= 23; frame++) {
    recorder.beforeStep(input);
    recorder.afterStep({ n: frame });
    recorder.flush();
  }
  recorder.finish();
  expect(Math.floor(length / input.length)).toBe(Math.floor(MAX_FILE_BYTES / (3 * input.length)));
  expect(last).not.toContain('"end"');
  expect(recorder.digest(23)).toHaveLength(16);
});

test('notes state that it cannot see, when that turns up in the middle of a match', () => {
  const recorder = play(start(), 200, (n) => ({ n, cache: new WeakMap() }));
  expect(read(recorder).unseen).toEqual([{ path: 'cache', what: 'a WeakMap' }]);
});

test.each([
  ['`seed` must be', () => start({ seed: 0.5 })],
  ['must be strings', () => start({ level: undefined })],
  ['pass the `state`', () => start({ state: undefined })],
  ['`ignore` must be', () => start({ ignore: 'id' })],
  ['`keepFrames`', () => start({ keepFrames: NaN })],
  ['cannot see a WeakMap at "cache"', () => start({ state: { cache: new WeakMap() } })],
  ['call beforeStep', () => start().afterStep({})],
  ['call afterStep', () => [start()].map((recorder) => [recorder.beforeStep(0), recorder.beforeStep(0)])],
  ['pass afterStep the state', () => play(start(), 1, () => undefined)],
  ['frame 6 is next, not 3', () => play(start(), 5).beforeStep(0, 3)],
  ['input.keys is a Set', () => start().beforeStep({ keys: new Set() })],
  ['input.0 is NaN', () => start().beforeStep([NaN])],
  ['input is undefined', () => start().beforeStep(undefined)],
  ['input has a cycle', () => start().beforeStep(((list) => list.push(list) && list)([]))],
])('refuses a mistake with "%s"', (message, mistake) => expect(mistake).toThrow(message));

test('takes under 20 bytes a frame for a small game, which is 4.3 MB an hour', () => {
  expect(recordText(walk(), 6000, { keepFrames: 0 }).length / 6000).toBeLessThan(20);
});

test('is small, and runs on nothing but the language', async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('../../src/replay/index.ts', import.meta.url))],
    bundle: true,
    minify: true,
    globalName: 'trace',
    write: false,
  });
  const [{ text }] = outputFiles;
  expect(gzipSync(text).length).toBeLessThan(12 * 1024);
  const state = JSON.stringify(walk().create({ seed: 3 }));
  const file = runInNewContext(
    `${text}; trace.createRecorder({ simulation: 'walk', level: 'default', seed: 3, state: ${state} }).text()`,
  );
  expect(parseReplay(file, 'f')).toEqual({ ...record(walk(), 0), engine: 'unknown' });
});
