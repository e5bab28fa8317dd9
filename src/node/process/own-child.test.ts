import { expect, test } from 'vitest';
import { describeExit } from './own-child.ts';

const stderr = 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory';

test('running out of heap is known by its signal, and on Windows by its status', () => {
  expect(describeExit({ code: null, signal: 'SIGABRT', stderr })).toBe('out of memory');
  expect(describeExit({ code: 134, signal: null, stderr })).toBe('out of memory');
  expect(describeExit({ code: 134, signal: null, stderr: '' })).toBe('exit code 134');
  expect(describeExit({ code: 1, signal: null, stderr })).toMatch(/^exit code 1,/);
});
