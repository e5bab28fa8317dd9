import { describe, expect, it } from 'vitest';
import { installPortableMath } from './install.ts';
import * as functions from './portable.ts';

const portable = { ...functions };
const NAMES = Object.keys(portable) as (keyof typeof portable)[];
const withNegatives = (sizes: number[]) => [Number.NaN, ...sizes.flatMap((size) => [size, -size])];
const EDGES = withNegatives([
  ...[
    0,
    Number.MIN_VALUE,
    1e-300,
    1e-20,
    0.5,
    1 - 2 ** -53,
    1,
    1 + 2 ** -52,
    1.5,
    2,
    3,
    4,
    5,
    709.5,
    710.4,
    711,
  ],
  ...[746, 1075, 2 ** 31 + 1, 2 ** 32 + 1, 2 ** 53 - 1, 2 ** 53, 1e20, 1e300, Number.MAX_VALUE, Infinity],
]);

/** Where the standard fixes a result, it is NaN, a zero, an infinity or ±1, or comes from such an argument. */
const isSpecial = (x: number) => x === 0 || !Number.isFinite(x);

describe.each(NAMES)('%s', (name) => {
  it("has Math's special cases, and is close to it at the other edges", () => {
    const binary = Math[name].length === 2;
    const wrong = EDGES.flatMap((a) => (binary ? EDGES.map((b) => [a, b]) : [[a]])).filter((args) => {
      const [ours, native] = [portable[name](...args), Math[name](...args)];
      if (Object.is(ours, native)) return false;
      // The one step from the smallest double to zero is an error of an ulp like any other.
      if (Object.is(ours, 0) && native === Number.MIN_VALUE) return false;
      return isSpecial(native) || args.some(isSpecial) || !(Math.abs(ours / native - 1) < 1e-13);
    });
    expect(wrong).toEqual([]);
  });

  it('converts arguments as Math does: each once, in order, and no others', () => {
    for (const odd of [undefined, null, true, '', '0.5', ' -0 ', 'x', [], [1], {}]) {
      expect(portable[name](odd, odd)).toBe(portable[name](Number(odd), Number(odd)));
    }
    expect(portable[name]()).toBe(Math[name]());
    for (const refused of [1n, Symbol()]) expect(() => portable[name](refused, 0)).toThrow(TypeError);
    for (const value of [Number.NaN, Infinity, 0, 2]) {
      const conversions = (f) => {
        const order = [];
        f(...[0, 1, 2].map((index) => ({ valueOf: () => order.push(index) && value })));
        return order;
      };
      expect(conversions(portable[name])).toEqual(conversions(Math[name]));
    }
    expect([portable[name].name, portable[name].length]).toEqual([name, Math[name].length]);
  });
});

it('gives whole answers exactly', () => {
  const { hypot, pow, log2, log10, cbrt } = portable;
  expect([hypot(20, 99), hypot(2, 3, 6), hypot(-7), hypot(Number.NaN, 1, -Infinity)]).toEqual([
    101,
    7,
    7,
    Infinity,
  ]);
  for (let n = 0; n <= 22; n++) {
    const power = Number(`1e${n}`);
    expect([pow(10, n), log10(power), log2(pow(2, n * 40)), cbrt(n * n * n)]).toEqual([power, n, n * 40, n]);
  }
});

it('installs on Math, and undoes that once', () => {
  const before = Object.getOwnPropertyDescriptors(Math);
  const undo = installPortableMath();
  const during = NAMES.map((name) => Math[name]);
  const keys = Object.keys(Math);
  undo();
  expect(during).toEqual(NAMES.map((name) => portable[name]));
  expect(keys).toEqual([]);
  expect(Object.getOwnPropertyDescriptors(Math)).toEqual(before);

  const undoLater = installPortableMath();
  undo();
  const { sin } = Math;
  undoLater();
  expect(sin).toBe(portable.sin);
});
