import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScale, roundTicks } from './scale.ts';

test('any two finite numbers span the plot, and have labels that differ', async () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(finite, finite, (low, high) => {
    fc.pre(low < high);
    const { place, ticks } = createScale([high, null, low]);
    expect([Math.abs(place(low)), place(high)]).toEqual([0, 1]);
    expect(ticks[0].label).not.toBe(ticks.at(-1)?.label);
  });
  const examples: [number, number][] = [
    [0.3, 0.1 + 0.2],
    [0, Number.MIN_VALUE],
    [-Number.MAX_VALUE, Number.MAX_VALUE],
  ];
  await fc.assert(property, { seed: 1, examples });
});

test('a flat or empty series has a scale too', () => {
  expect(createScale([2, 2]).ticks).toEqual([{ at: 0.5, label: '2' }]);
  expect(createScale([null]).ticks).toEqual([]);
});

test('frames are ticked at whole, round numbers', () => {
  expect(roundTicks(0, 2)).toEqual([0, 1, 2]);
  expect(roundTicks(7, 7)).toEqual([7]);
  expect(roundTicks(535, 655)).toEqual([540, 560, 580, 600, 620, 640]);
});
