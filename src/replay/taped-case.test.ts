import { expect, test } from 'vitest';
import { parseReplay } from './parse.ts';

const SOURCES = [
  ['wall-clock', 'Date.now'],
  ['input', 'innerWidth'],
];
const FRAME = { after: 16_000, frame: 0 };
const TASKS = [
  { after: 0 },
  { after: 1000, event: 'load', on: 'window' },
  FRAME,
  { ...FRAME, drawn: 1, text: 2 },
  { after: 10, event: 'keydown', on: [0, 1], with: { code: 'Space' }, reads: [0, 0, 77, 1, 0, 800] },
  FRAME,
  FRAME,
  { after: 0, text: 2 },
];

const read = (tasks = TASKS, tape = {}, more = {}) =>
  parseReplay(
    JSON.stringify({
      ...{ format: 'helio-verify replay', version: 3, kind: 'page-recording', simulation: '' },
      ...{ level: 'default', seed: 0, engine: 'a browser', tasks, ...more },
      tape: {
        address: '',
        random: 9,
        sources: SOURCES,
        answers: { 1: { status: 200, json: '{}' } },
        ...tape,
      },
    }),
  );
const tasksOf = ({ tape, inputs }) => [
  ...tape.lead.flat(),
  ...inputs.flatMap(({ input }) => input.recordedTasks),
];

test('the exact case has every task in order, and its frames begin at the first press', () => {
  const { exact } = read();
  expect(tasksOf(exact).map(({ frame: _, ...task }) => task)).toEqual(
    TASKS.map(({ frame: _, ...task }) => task),
  );
  expect(exact.inputs[0].input.recordedTasks[0].event).toBe('keydown');
  expect(exact.tape).toMatchObject({ random: 9, timers: true, answers: { 1: { status: 200, json: '{}' } } });
});

test('the case of the inputs keeps only what the player did', () => {
  const { case: played } = read();
  expect(tasksOf(played).flatMap(({ reads = [] }) => reads)).toEqual([1, 0, 800]);
  expect(tasksOf(played).filter((task) => 'drawn' in task || 'text' in task)).toEqual([]);
  expect(played.tape).toMatchObject({ sources: [null, SOURCES[1]], timers: false, heldRandom: 9 });
  expect(played.tape.random).toBeUndefined();
});

test.each([
  ['lack the hashes', [TASKS.slice(0, -1)]],
  ['lack the hashes', [[...TASKS, ...Array(40).fill(FRAME), TASKS.at(-1)]]],
  ['is an event with no target', [[{ after: 0, event: 'click' }]]],
  ['three items for each value', [[{ after: 0, reads: [0] }]]],
  ['must be a number of microseconds', [[{ after: 0, frame: 'soon' }]]],
  ['more than 24 hours', [Array(2).fill({ after: 13 * 3600e6 })]],
  ['must be a query or a hash', [TASKS, { address: 'other.html' }]],
  ['must be a kind and a name', [TASKS, { sources: [['input']] }]],
])('a file is refused: %s', (message, given) => {
  expect(() => read(...given)).toThrow(message);
});

test('one that was cut off needs no last hash', () => {
  expect(read(TASKS.slice(0, -1), {}, { cutOff: true }).cutOff).toBe(true);
});
