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

test("a key's calls get its results in turn, and keep their own once those have run out", () => {
  const observations = noObservations();
  const log = new CallLog([{ key: 'k', results: [1, 2] }], observations);
  expect([0, 0, 0].map((own) => log.compare('k', own, false))).toEqual([
    { result: 1 },
    { result: 2 },
    undefined,
  ]);
  expect(observations.differing.map(({ index }) => index)).toEqual([0, 1]);
});
