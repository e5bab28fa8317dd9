import { expect, test } from 'vitest';
import { noObservations } from '../../protocol/experiment.ts';
import { CallLog } from './call-log.ts';

test('a line that is called without end leaves room for the others, in both runs', () => {
  const [first, second] = [noObservations(), noObservations()];
  const recording = new CallLog([], first);
  for (let call = 0; call < 600_000; call++) recording.record('noise', 'a', 0, [], call);
  recording.record('die', 'b', 1, [], 6);
  expect(first.calls.map(({ key, results }) => [key, results.length])).toEqual([
    ['noise', 500_000],
    ['die', 1],
  ]);

  const comparing = new CallLog(first.calls, second);
  for (let call = 0; call < 600_000; call++) comparing.compare('noise', -1, false);
  expect(comparing.compare('die', 3, false)).toEqual({ result: 6 });
  expect([second.differing.length, second.differing.at(-1)]).toEqual([
    50_001,
    { key: 'die', index: 0, result: 3 },
  ]);
});

test('a key goes on through its entries, and a released call keeps its own result', () => {
  const observations = noObservations();
  const given = [
    { key: 'k', results: [1] },
    { key: 'k', results: [2], isReleased: true },
  ];
  const log = new CallLog(given, observations);
  expect([0, 0, 0].map((own) => log.compare('k', own, false))).toEqual([{ result: 1 }, undefined, undefined]);
  expect(observations.differing.map(({ index }) => index)).toEqual([0, 1]);
});
