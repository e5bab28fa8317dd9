import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameJson } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { formatReplay } from './format.ts';
import { PART_LENGTH } from './lazy-json.ts';
import { parseReplay } from './parse.ts';
import { createRecorder } from './recorder/recorder.ts';

const DATA = { list: [-0, [], {}, 'json:', '"],\\'], ['__proto__']: { 'json:key': [[1]] } };

function record() {
  const start = {
    simulation: 'walk',
    level: 'a',
    seed: 1,
    local: DATA,
    notes: DATA,
    firstFrame: 3,
    save: DATA,
  };
  const recorder = createRecorder({ ...start, state: { x: [0] }, keepFrames: 2 });
  for (let frame = 1; frame <= 4; frame++) {
    recorder.beforeStep([DATA, frame >> 1]);
    recorder.afterStep({ x: [frame] });
  }
  return recorder.text();
}

const played = { level: 'a', seed: 1, inputs: [[], [1], DATA].map((input) => ({ frames: 2, input })) };
const FILES = [record(), formatReplay({ kind: 'failure', simulation: 'walk', case: played, failure: DATA })];
const SPACE = ' '.repeat(PART_LENGTH);

const tokensOf = (text) => text.match(/"(?:[^"\\]|\\.)*"|[-\w.]+|\S/g);
const places = fc.array(fc.nat(), { minLength: 1, maxLength: 2 });
/** Every array and object around those places becomes long enough to be a view. */
const padded = (tokens, at) =>
  tokens
    .map((token, index) => (at.some((n) => n % tokens.length === index) ? token + SPACE : token))
    .join(' ');

function outcomeOf(text) {
  try {
    const { digests = [], ...rest } = parseReplay(text, 'f');
    return structuredClone({ ...rest, digests: [...digests] });
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
    return 'refused';
  }
}

test('a long file reads as a short one with the same content, as plain data', async () => {
  const property = fc.property(fc.constantFrom(...FILES), places, (file, at) => {
    expect(outcomeOf(file)).not.toBe('refused');
    expect(sameJson(outcomeOf(padded(tokensOf(file), at)), outcomeOf(file))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a long file with a token changed is refused if the short one is', async () => {
  const junk = fc.constantFrom('', ',', ':', '[', ']', '{', '}', '1', '"a"');
  const property = fc.property(fc.constantFrom(...FILES), fc.nat(), junk, (file, place, token) => {
    const tokens = tokensOf(file);
    const broken = tokens.with(place % tokens.length, token);
    expect(sameJson(outcomeOf(padded(broken, [place])), outcomeOf(broken.join(' ')))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a game's own data may have any number of keys, and long inputs that differ stay apart", () => {
  const many = (value) =>
    Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`${n}`.padEnd(60), value]));
  const recorder = createRecorder({
    simulation: 'walk',
    level: 'a',
    seed: 1,
    state: { x: 0 },
    notes: many(0),
  });
  for (const value of [1, 1, 2]) {
    recorder.beforeStep([many(value)]);
    recorder.afterStep({ x: value });
  }
  const { notes, case: read } = parseReplay(recorder.text(), 'f');
  const inputs = [
    { frames: 2, input: [many(1)] },
    { frames: 1, input: [many(2)] },
  ];
  expect(sameJson([notes, read.inputs], [many(0), inputs])).toBe(true);
});
