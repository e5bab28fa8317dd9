import { expect, test } from 'vitest';
import { PAGE_TRAITS } from '../node/runners/traits.ts';
import { canBeShown, describeEnding, describeParting, runsOfTrial } from './shown-runs.ts';

const CONTEXT = { info: { name: 'game' }, runners: { engineLabel: (name = 'chromium') => name } };
const TRIAL = { case: { level: 'default', seed: 0, inputs: [] }, before: [], beforeSecond: [] };

test('a broken invariant is one run, which checks it', () => {
  expect(runsOfTrial(CONTEXT, { ...TRIAL, onlyInvariant: 'alive' })).toMatchObject([
    { title: 'game', script: { invariants: 'alive' } },
  ]);
});

test("the second run keeps its mode and its place, and Firefox's cannot be shown", () => {
  const second = { mode: { kind: 'straight' }, place: { kind: 'engine', engine: 'firefox' } };
  const runs = runsOfTrial(CONTEXT, { ...TRIAL, second });
  expect(runs).toMatchObject([
    { title: 'chromium' },
    { title: 'firefox', place: second.place, script: { mode: second.mode } },
  ]);
  expect(runs.map(canBeShown)).toEqual([true, false]);
});

test('it says how a run ended, and where two parted', () => {
  const trace = { firstFrame: 0, digests: Uint32Array.of(1, 1, 2, 2), ending: { kind: 'completed' } };
  expect(describeEnding(trace)).toBe('played to frame 1');
  expect(describeEnding({ ...trace, violations: [{ invariant: 'alive', frame: 1 }] })).toBe(
    'broke the invariant "alive" at frame 1',
  );
  expect(
    describeEnding(
      { ...trace, ending: { kind: 'threw', hook: 'step', frame: 2, message: 'no' } },
      PAGE_TRAITS,
    ),
  ).toBe('crashed at frame 2: the page threw no');
  expect(describeParting(Uint32Array.of(1, 1, 2, 3), trace, 'both')).toBe(
    'The states of both parted at frame 1.',
  );
  expect(describeParting(trace.digests, trace, 'both')).toBe('No state of both differed this time.');
});
