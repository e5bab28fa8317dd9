// Prints the table of errors in docs/reference/math.md:  npx tsx scripts/math-accuracy.ts [arguments for each function]
import { pathToFileURL } from 'node:url';
import { Decimal } from 'decimal.js';
import * as functions from '../src/math/portable.ts';
import { argumentsFor, type FunctionName } from '../tests/engines/math-arguments.ts';

const portable = { ...functions };
const Real = Decimal.clone({ precision: 50 });

/** Enough digits to take whole turns from the largest double and still have 50. */
const Wide = Decimal.clone({ precision: 400 });
const TURN = Wide.acos(-1).times(2);

function exactly(x: number): Decimal {
  return new Real(Number.isInteger(x) ? BigInt(x).toString() : x.toPrecision(70));
}

const reduced = (x: Decimal) => new Real(new Wide(x).mod(TURN)).toSignificantDigits();

/** For a function that is x itself near zero, to far less than an ulp, and whose formula cancels there. */
const nearIdentity = (f: (x: Decimal) => Decimal) => (x: Decimal) => (x.abs().lt(1e-22) ? x : f(x));

// decimal.js's own hyperbolic functions take minutes on large arguments, and its arc tangent is slow near 1.
const sinh = (x: Decimal) => x.exp().minus(x.neg().exp()).div(2);
const cosh = (x: Decimal) => x.exp().plus(x.neg().exp()).div(2);

const REFERENCES: Record<FunctionName, (...args: Decimal[]) => Decimal> = {
  sin: nearIdentity((x) => reduced(x).sin()),
  cos: (x) => (x.abs().lt(1e-22) ? new Real(1) : reduced(x).cos()),
  tan: nearIdentity((x) => reduced(x).sin().div(reduced(x).cos())),
  asin: (x) => x.asin(),
  acos: (x) => x.acos(),
  atan: (x) => x.atan(),
  atan2: (y, x) => Real.atan2(y, x),
  sinh: nearIdentity(sinh),
  cosh,
  tanh: nearIdentity((x) => (x.abs().gt(100) ? new Real(x.s) : sinh(x).div(cosh(x)))),
  asinh: nearIdentity((x) => x.abs().plus(x.pow(2).plus(1).sqrt()).ln().times(x.s)),
  acosh: (x) => x.plus(x.pow(2).minus(1).sqrt()).ln(),
  atanh: (x) => x.atanh(),
  exp: (x) => x.exp(),
  expm1: nearIdentity((x) => x.exp().minus(1)),
  log: (x) => x.ln(),
  log1p: nearIdentity((x) => x.plus(1).ln()),
  log2: (x) => x.log(2),
  log10: (x) => x.log(10),
  pow: (x, y) => x.pow(y),
  hypot: (...values) => Real.hypot(...values),
  cbrt: (x) => x.cbrt(),
};

export const FUNCTION_NAMES = Object.keys(REFERENCES) as FunctionName[];

/** The distance from the true value, in units of the spacing of doubles there. */
export function errorUlps(result: number, truth: Decimal): number {
  const nearest = truth.toNumber();
  if (!Number.isFinite(nearest) || !Number.isFinite(result)) return Object.is(result, nearest) ? 0 : Infinity;
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, Math.abs(nearest));
  const ulp = Real.pow(2, Math.max(bits.getUint16(0) >>> 4, 1) - 1075);
  return exactly(result).minus(truth).abs().div(ulp).toNumber();
}

/** The largest error of the portable function and of this engine's own, over the same arguments. */
export function measure(name: FunctionName, count: number, seed: number) {
  const worst = { portableUlps: 0, nativeUlps: 0, at: [] as number[] };
  for (const args of argumentsFor(name, count, seed)) {
    const truth = REFERENCES[name](...args.map(exactly));
    const errorOf = (f: (...args: number[]) => number) => errorUlps(f(...args), truth);
    const portableUlps = errorOf(portable[name]);
    if (portableUlps > worst.portableUlps) Object.assign(worst, { portableUlps, at: args });
    worst.nativeUlps = Math.max(worst.nativeUlps, errorOf(Math[name]));
  }
  return worst;
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const count = Number(process.argv[2] ?? 5000);
  if (!Number.isInteger(count) || count < 1)
    throw new Error('Give a whole number of arguments, such as 5000.');
  console.log(
    `| Function | Portable | Node ${process.versions.node} | Portable's worst arguments |\n|---|---|---|---|`,
  );
  for (const name of FUNCTION_NAMES) {
    const { portableUlps, nativeUlps, at } = measure(name, count, 1);
    console.log(`| \`${name}\` | ${portableUlps.toFixed(2)} | ${nativeUlps.toFixed(2)} | ${at.join(', ')} |`);
  }
}
