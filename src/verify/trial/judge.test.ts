import { expect, test } from 'vitest';
import { lostTrace } from '../../protocol/trace.ts';
import { cutAtFault, isSameFault, judge, NOT_PLAIN } from './judge.ts';

const TRIAL = { check: 'repeat', second: { mode: { kind: 'straight' } } };
const trace = (states, ending = { kind: 'completed' }, more = {}) => ({
  firstFrame: 0,
  digests: Uint32Array.from(states.flatMap((state) => [7, state])),
  ending,
  ...more,
});
const threw = (frame, more = {}) => ({ kind: 'threw', hook: 'step', frame, message: 'Error', ...more });
const changed = (savedAt) => ({ kind: 'save-changed', frame: 3, savedAt, by: 'its world' });
const diverged = (frame, how) => ({ verdict: 'diverged', frame, how });
const crashed = (frame) => ({ verdict: 'crashed', frame });
const WHOLE = trace([1, 2, 3, 3]);
const STALLED = { kind: 'stalled' };

test.each([
  ['equal states', WHOLE, WHOLE, { verdict: 'match' }],
  ['another first state', WHOLE, trace([9, 2, 3, 3]), diverged(0, 'state')],
  ['another last state', WHOLE, trace([1, 2, 3, 9]), diverged(3, 'state')],
  ['a difference that heals', WHOLE, trace([1, 9, 3, 3]), diverged(1, 'state')],
  [
    'a run resumed from a save',
    WHOLE,
    trace([0, 0, 3, 3], undefined, { firstFrame: 2 }),
    { verdict: 'match' },
  ],
  ['a difference before a throw', WHOLE, trace([1, 9], threw(2)), diverged(1, 'state')],
  ['a throw in the first run', trace([1, 2], threw(2)), WHOLE, diverged(2, 'first-threw')],
  ['a throw in the second run', WHOLE, trace([1, 2], threw(2)), diverged(2, 'second-threw')],
  ['throws in different frames', trace([1, 2], threw(2)), trace([1], threw(1)), diverged(1, 'second-threw')],
  ['throws in the same frame', trace([1], threw(1)), trace([1], threw(1)), crashed(1)],
  ['a throw in a hook that only one run calls', WHOLE, trace([1], threw(1, { hook: 'save' })), crashed(1)],
  ['a throw in another world', WHOLE, trace([1], threw(1, { aside: true })), crashed(1)],
  ['a loop that throws at once', WHOLE, trace([], threw(0, { hook: 'loop' })), crashed(0)],
  ['a loop that throws later', WHOLE, trace([1], threw(1, { hook: 'loop' })), diverged(1, 'second-threw')],
  ['a lost second run', WHOLE, lostTrace(threw(2, { kind: 'hung' })), crashed(2)],
  ['a save that changed', WHOLE, trace([1, 2, 9], changed(1)), diverged(3, 'save-changed')],
  ['a difference before that save', WHOLE, trace([1, 9, 3], changed(2)), diverged(1, 'state')],
  ['a loop that never steps', WHOLE, trace([1], STALLED), { verdict: 'inconclusive' }],
  ['a loop that stops early', WHOLE, trace([1, 2], STALLED), { verdict: 'inconclusive' }],
  ['a loop that stops when the game does', WHOLE, trace([1, 2, 3], STALLED), { verdict: 'match' }],
  ['no second run, as the save could not be sent', WHOLE, undefined, NOT_PLAIN],
  ['no second run, as the first was lost', lostTrace(threw(2, { kind: 'exited' })), undefined, crashed(2)],
])('judges %s', (_, first, second, expected) => {
  expect(judge(TRIAL, first, second)).toMatchObject(expected);
});

test('a broken invariant counts only in its own check', () => {
  const violation = { frame: 1, invariant: 'low', returned: 'false' };
  const first = { ...WHOLE, violations: [violation] };
  expect(judge({ check: 'invariants' }, first)).toEqual({ verdict: 'violated', ...violation });
  expect(judge({ check: 'repeat' }, first)).toEqual({ verdict: 'match' });
});

test('throws are the same fault in any frame, but only from the same line', () => {
  const at = (frame, line) => ({
    ...crashed(frame),
    crash: threw(frame, { stack: `Error\n at step (a.js:${line}:1)` }),
  });
  expect([isSameFault(at(1, 5), at(9, 5)), isSameFault(at(1, 5), at(1, 6))]).toEqual([true, false]);
});

test.each([
  [2, {}],
  [2, { kind: 'exited', message: 'exit code 1' }],
  [9, { kind: 'exited', message: 'signal SIGKILL' }],
  [9, { hook: 'timer' }],
])('a crash in frame 2 leaves %i of 9 frames: %j', (frames, crash) => {
  const trial = { ...TRIAL, case: { inputs: [{ frames: 9, input: 0 }] } };
  expect(cutAtFault(trial, { ...crashed(2), crash: threw(2, crash) }).case.inputs).toEqual([
    { frames, input: 0 },
  ]);
});

test('a `jittered` run that ran out of time has compared nothing', () => {
  const cut = trace([1, 2, 3, 3], { kind: 'out-of-time' });
  const jittered = { check: 'pacing', second: { mode: { kind: 'jittered', frames: [3] } } };
  expect(judge(TRIAL, WHOLE, cut).verdict).toBe('match');
  expect(judge(jittered, WHOLE, cut).verdict).toBe('inconclusive');
});
