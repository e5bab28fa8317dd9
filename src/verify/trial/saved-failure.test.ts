import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MemoryStore } from '../../../tests/support/games.ts';
import { Refusal } from '../../contract/refusal.ts';
import { PLACE_FIELDS } from '../../protocol/places.ts';
import { MODE_FIELDS } from '../../protocol/play-modes.ts';
import { parseReplay } from '../../replay/parse.ts';
import { fromReplay, toReplay } from './saved-failure.ts';

const CASE = { level: 'cave', seed: 7, inputs: [{ frames: 5, input: { dx: -0 } }] };
const MODES = {
  straight: {},
  hostile: {
    clock: { startMs: 1e12, perStepMs: 1 / 3, perReadMs: 25, jumpEvery: 7, jumpMs: 250 },
    turnEvery: 1,
  },
  interleaved: { other: CASE, startsAfter: -1 },
  'rolled-back': { rollbacks: [{ frame: 2, hook: 'loadInto', detours: [[], CASE.inputs] }] },
  saving: { frames: [0, 5] },
  paced: { elapsedMs: [1000 / 144, 50] },
  jittered: { frames: [40, 75] },
  'other-player': { local: null },
  viewed: { frames: [1, 1, 4] },
  wired: {},
  combined: { parts: [{ kind: 'wired' }, { kind: 'viewed', frames: [2] }] },
};
const PLACES = {
  process: { importedAtMs: 1e12 },
  locale: { language: 'da-DK', timeZone: 'America/St_Johns' },
  engine: { engine: 'bun' },
  build: { only: 'minified' },
};
const STRAIGHT = { kind: 'straight' };

const failing = (second) => ({
  trial: {
    check: 'process',
    case: CASE,
    second,
    before: [{ case: CASE, mode: second.mode }],
    beforeSecond: [{ case: CASE, mode: STRAIGHT }],
  },
  fault: { verdict: 'diverged', frame: 5, how: 'state' },
  fresh: true,
  rate: { failures: 2, attempts: 3 },
});

test.each([
  ...Object.keys(MODE_FIELDS).map((kind) => [kind, { mode: { kind, ...MODES[kind] } }]),
  ...Object.keys(PLACE_FIELDS).map((kind) => [kind, { mode: STRAIGHT, place: { kind, ...PLACES[kind] } }]),
])('a failure comes back from its file as it was: %s', async (_, second) => {
  const store = new MemoryStore();
  const { fault: _fault, ...expected } = failing(second);
  expect(store.read(await store.saveFailure(failing(second)))).toEqual(expected);
});

const RELEASED = new URL('../../../fixtures/formats/failures-1/', import.meta.url);

test.each(readdirSync(RELEASED))('the released %s is read, and would be written the same', (file) => {
  const replay = parseReplay(readFileSync(new URL(file, RELEASED), 'utf8'), file);
  const saved = fromReplay(replay, file);
  expect(`${saved.trial.check}.replay.json`).toBe(file);
  const { verdict, frame, invariant } = replay.failure;
  const written = toReplay(replay.simulation, { ...saved, fault: { verdict, frame, invariant } });
  expect(JSON.stringify(written.failure)).toBe(JSON.stringify(replay.failure));
});

test.each([
  ['failure.check', { check: 'friendly' }],
  ['failure.fresh', { fresh: undefined }],
  ['failure.second is missing', { second: undefined }],
  ['failure.second.manner.kind', { second: { manner: { kind: 'backwards' } } }],
  ['failure.second.manner.elapsedMs.0', { second: { manner: { kind: 'paced', elapsedMs: [0] } } }],
  [
    'failure.second.place.language',
    { second: { manner: STRAIGHT, place: { kind: 'locale', language: 'da DK' } } },
  ],
  ['does not fit', { second: { manner: { kind: 'saving', frames: [6] } } }],
  ['does not fit', { second: { manner: { kind: 'saving', frames: [3, 2] } } }],
  [
    'does not fit',
    { before: [{ case: { ...CASE, inputs: [] }, manner: { kind: 'paced', elapsedMs: [1] } }] },
  ],
  ['does not fit', { reproduced: { failures: 4, attempts: 3 } }],
])('a damaged failure is refused: %s', (message, damage) => {
  const replay = toReplay('game', failing({ mode: STRAIGHT }));
  const failure = JSON.parse(JSON.stringify({ ...replay.failure, ...damage }));
  const read = () => fromReplay({ ...replay, failure }, 'a.json');
  expect(read).toThrow(Refusal);
  expect(read).toThrow(new RegExp(`^a.json is damaged.*${message}`));
});

test('a mode of version 3 keeps that version when other faults are held', () => {
  const held = { sources: [] };
  const versionOf = (mode) => toReplay('game', failing({ mode }), { held }).version;
  expect([STRAIGHT, { kind: 'jittered', frames: [40] }].map(versionOf)).toEqual([2, 3]);
});
