import { readFileSync } from 'node:fs';
import { Decimal } from 'decimal.js';
import { expect, it } from 'vitest';
import { errorUlps, FUNCTION_NAMES, measure } from '../../scripts/math-accuracy.ts';
import * as portable from './portable.ts';

// The bounds are read from the manual, so that it cannot promise more than is tested.
const manual = readFileSync(new URL('../../docs/reference/math.md', import.meta.url), 'utf8');

it.each(FUNCTION_NAMES)('%s is within its stated bound', (name) => {
  const boundUlps = Number(new RegExp(`^\\| \`${name}\` +\\| ([\\d.]+) +\\|`, 'm').exec(manual)?.[1]);
  const { portableUlps, at } = measure(name, 280, 7);
  expect(portableUlps, `at ${at}`).toBeLessThan(boundUlps);
  expect(portableUlps).toBeGreaterThan(0.4);
});

it('measures every function, in the spacing of doubles at the true value', () => {
  expect([...FUNCTION_NAMES].sort()).toEqual(Object.keys(portable).sort());
  expect(errorUlps(1 + 3 * Number.EPSILON, new Decimal(1))).toBeCloseTo(3);
  expect(errorUlps(2 * Number.MIN_VALUE, new Decimal(0))).toBeCloseTo(2);
  expect(errorUlps(Infinity, new Decimal(1e308))).toBe(Infinity);
});

it('mends the places where stdlib is wrong', () => {
  expect(portable.atan2(-1e-300, -1e300)).toBe(-Math.PI);
  expect([portable.sinh(-710.4), portable.cosh(710.4)].every(Number.isFinite)).toBe(true);
  const [base, exponent] = [1 - 2 ** -23, 5e9];
  const truth = Decimal.clone({ precision: 40 }).pow(base.toPrecision(40), exponent);
  expect(errorUlps(portable.pow(base, exponent), truth)).toBeLessThan(1.5);
});
