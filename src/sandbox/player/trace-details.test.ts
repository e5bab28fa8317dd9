import { expect, test } from 'vitest';
import { UNPATCHED } from './loaded-game.ts';
import { TraceDetails } from './trace-details.ts';

test('a frame that is recorded again does not push earlier states out', () => {
  const game = { simulation: {}, runtime: UNPATCHED };
  const details = new TraceDetails(game, { keep: { from: 0, to: 1 } }, 1, () => {});
  const state = { text: 'x'.repeat(20 * 2 ** 20) };
  for (const frame of [0, 1, 1, 1]) details.add(frame, state, false);
  expect(details.result().states.map(({ frame }) => frame)).toEqual([0, 1]);
});
