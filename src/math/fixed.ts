/** A Q16.16 value: an int32 that counts steps of 1/65536. Compare two with `<` and `===`. */
export type Fixed = number;

const ONE = 0x10000;
const MAX = 0x7fffffff;
const MIN = -0x80000000;

/** Clamps a whole number of steps to the range. `| 0` also turns -0 into 0. */
function saturate(steps: number): Fixed {
  return steps > MAX ? MAX : steps < MIN ? MIN : steps | 0;
}

/** Ties go away from zero, so that a game mirrored left to right plays the same. */
function nearest(steps: number): Fixed {
  return saturate(steps < 0 ? -Math.round(-steps) : Math.round(steps));
}

function fromNumber(value: number): Fixed {
  if (Number.isNaN(value * ONE)) throw new RangeError(`fixed.fromNumber: ${value} has no fixed-point value`);
  return nearest(value * ONE);
}

/** A product in range is below 2^47, and so exact in a double; a larger one saturates anyway. */
function mul(a: Fixed, b: Fixed): Fixed {
  return nearest((a * b) / ONE);
}

/** A quotient that is not a tie is at least 2^-48 of itself from one, so the double's rounding is harmless. */
function div(a: Fixed, b: Fixed): Fixed {
  if (b === 0) throw new RangeError(`fixed.div: ${a / ONE} divided by zero; test the divisor first`);
  return nearest((a * ONE) / b);
}

/** The root of an integer below 2^47 is over 2^-27 from any tie, and the double is within 2^-30 of it. */
function sqrt(a: Fixed): Fixed {
  if (a < 0) throw new RangeError(`fixed.sqrt: ${a / ONE} is negative; clamp it to zero first`);
  return nearest(Math.sqrt(a * ONE));
}

/**
 * Q16.16 arithmetic, from -32768 to 32768 - 1/65536. Each result is the exact one rounded to the nearest
 * step, ties away from zero, and then clamped to the range. None is ever -0 or NaN: what has no answer
 * throws a RangeError.
 */
export const fixed = Object.freeze({
  ONE: ONE as Fixed,
  MIN: MIN as Fixed,
  MAX: MAX as Fixed,
  fromNumber,
  /** Exact. */
  toNumber: (a: Fixed): number => a / ONE,
  add: (a: Fixed, b: Fixed): Fixed => saturate(a + b),
  sub: (a: Fixed, b: Fixed): Fixed => saturate(a - b),
  mul,
  div,
  sqrt,
  neg: (a: Fixed): Fixed => saturate(-a),
  abs: (a: Fixed): Fixed => saturate(Math.abs(a)),
  /** The largest whole number that is not above `a`. */
  floor: (a: Fixed): Fixed => a & -ONE,
});
