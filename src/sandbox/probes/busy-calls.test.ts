import { expect, test } from 'vitest';
import { MARK_GLOBAL } from '../../protocol/counters.ts';
import { CallMarks } from '../sources/call-marks.ts';
import { BusyCalls } from './busy-calls.ts';

/** Gives a function that makes calls as a probe sees them, and says how many of them needed a stack. */
function calling() {
  const [marks, realm] = [new CallMarks(), {}];
  marks.install(realm);
  const busy = new BusyCalls(marks);
  return (times, { mark = 1, frame = 0, linesAway = 0 } = {}) => {
    let stacks = 0;
    for (let call = 0; call < times; call++) {
      if (mark) realm[MARK_GLOBAL](mark);
      const number = busy.takeMark();
      if (busy.siteOf(number, frame)) continue;
      stacks++;
      busy.note(number, frame, { stack: [{ line: marks.line + linesAway }] });
    }
    return stacks;
  };
}

test('a marked call takes stacks for its first calls of each frame only', () => {
  const call = calling();
  expect([call(1000), call(1000), call(1000, { frame: 1 })]).toEqual([200, 0, 200]);
});

test('a busy call never stands for another, or for one with no mark', () => {
  const call = calling();
  call(1000);
  expect([call(5, { mark: 0 }), call(5, { mark: 2 })]).toEqual([5, 5]);
});

test("a mark that the game's own function has left over is not trusted", () => {
  expect(calling()(1000, { linesAway: 23 })).toBe(1000);
});
