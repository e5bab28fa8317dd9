import { expect, test } from 'vitest';
import { screensFor, screensOf } from './page-screens.ts';

const run = (kind, ...frames) => ({
  ending: { kind },
  page: { screens: frames.map((frame) => ({ frame, png: kind })) },
});
const DIVERGED = { verdict: 'diverged', frame: 5 };

test('a throw is also pictured in the frame before, and Firefox by its canvas', () => {
  const certain = { trial: {}, fault: DIVERGED, rate: { failures: 3, attempts: 3 } };
  expect(screensFor(certain, 5)).toEqual({ frames: [5], of: 'page' });
  expect(screensFor({ ...certain, fault: { ...DIVERGED, crash: {} } }, 2).frames).toEqual([2, 1]);
  expect(
    screensFor({ ...certain, trial: { second: { place: { kind: 'engine', engine: 'firefox' } } } }, 5).of,
  ).toBe('canvas');
});

test("the screen of another frame stands in only for a run that crashed in the fault's", () => {
  const first = run('completed', 4, 5);
  expect(screensOf({ first, second: run('completed', 4) }, DIVERGED)).toBeUndefined();
  expect(screensOf({ first, second: run('threw', 4) }, DIVERGED)).toMatchObject({
    expected: { frame: 5 },
    actual: { frame: 4 },
  });
});

test('a crash shows the run that crashed', () => {
  const attempt = { first: run('completed', 4, 5), second: run('threw', 4) };
  expect(screensOf(attempt, { verdict: 'crashed', frame: 5 })).toEqual({
    actual: { frame: 4, png: 'threw' },
  });
});
