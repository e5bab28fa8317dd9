import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fixed } from './fixed.ts';

const ONE = 65536n;
const abs = (n: bigint) => (n < 0n ? -n : n);
const clamp = (n: bigint) => Number(n < -(2n ** 31n) ? -(2n ** 31n) : n >= 2n ** 31n ? 2n ** 31n - 1n : n);

function quotient(top: bigint, bottom: bigint): number {
  const size = (2n * abs(top) + abs(bottom)) / (2n * abs(bottom));
  return clamp(top < 0n !== bottom < 0n ? -size : size);
}

// Every magnitude equally, or nearly all products would saturate; and the values that make ties.
const value = fc.oneof(
  fc.tuple(fc.integer(), fc.nat(31)).map(([bits, shift]) => bits >> shift),
  fc.constantFrom(0, 1, -1, 3, 0x8000, -0x8000, fixed.ONE, -fixed.ONE, 2 * fixed.ONE, fixed.MIN, fixed.MAX),
);
const settings = { seed: 16, numRuns: 10_000 };

describe('fixed', () => {
  it.each([
    ['add', (a: bigint, b: bigint) => clamp(a + b)],
    ['sub', (a: bigint, b: bigint) => clamp(a - b)],
    ['mul', (a: bigint, b: bigint) => quotient(a * b, ONE)],
    ['div', (a: bigint, b: bigint) => quotient(a * ONE, b)],
    ['neg', (a: bigint) => clamp(-a)],
    ['abs', (a: bigint) => clamp(abs(a))],
    ['floor', (a: bigint) => clamp((a >> 16n) << 16n)],
  ] as const)('%s agrees with BigInt, and never gives -0', async (name, exact) => {
    const agrees = (a: number, b: number) => {
      fc.pre(name !== 'div' || b !== 0);
      return Object.is(fixed[name](a, b), exact(BigInt(a), BigInt(b)));
    };
    await fc.assert(fc.property(value, value, agrees), settings);
  });

  it('sqrt gives the nearest step, also right beside a tie', async () => {
    const besideTie = fc.nat(11_863_000).map((root) => Math.round((root + 0.5) ** 2 / 65536));
    const isNearest = (a: number) => {
      const twice = 2n * BigInt(fixed.sqrt(a));
      const square = 4n * BigInt(a) * ONE;
      return (twice === 0n || (twice - 1n) ** 2n < square) && square < (twice + 1n) ** 2n;
    };
    await fc.assert(fc.property(fc.oneof(value.map(fixed.abs), besideTie), isNearest), settings);
  });

  it('fromNumber rounds as the arithmetic does, and undoes toNumber', async () => {
    const rounds = (top: number, shift: number) =>
      Object.is(fixed.fromNumber(top / 2 ** shift), quotient(BigInt(top) * ONE, 1n << BigInt(shift))) &&
      Object.is(fixed.fromNumber(fixed.toNumber(top)), top);
    await fc.assert(fc.property(value, fc.nat(40), rounds), settings);
    expect([-0, -1e-9, Infinity, -Infinity].map(fixed.fromNumber)).toEqual([0, 0, fixed.MAX, fixed.MIN]);
  });

  it('throws where there is no answer', () => {
    expect(() => fixed.fromNumber(Number.NaN)).toThrow('NaN has no fixed-point value');
    expect(() => fixed.div(fixed.ONE, 0)).toThrow('1 divided by zero');
    expect(() => fixed.sqrt(-fixed.ONE)).toThrow('-1 is negative');
  });
});
