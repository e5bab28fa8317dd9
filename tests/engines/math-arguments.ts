// Arguments for the portable functions. They are made with exact operations alone, so that every engine
// makes the same ones from a seed.
import type * as portable from '../../src/math/portable.ts';

export type FunctionName = keyof typeof portable;

function createDraws(seed: number) {
  let state = seed;
  const bits = new DataView(new ArrayBuffer(8));
  function uint32(): number {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (again ^ (again >>> 16)) >>> 0;
  }
  /** Positive, with a binary exponent from `low` to `high`; -1023 gives subnormal numbers. */
  function sized(low: number, high: number): number {
    bits.setUint32(0, ((1023 + low + (uint32() % (high - low + 1))) << 20) | (uint32() >>> 12));
    bits.setUint32(4, uint32());
    return bits.getFloat64(0);
  }
  return {
    sized,
    between: (low: number, high: number) => low + (sized(0, 0) - 1) * (high - low),
    signed: (size: number) => (uint32() & 1 ? -size : size),
    oneOf: <Value>(choices: readonly Value[]) => choices[uint32() % choices.length] as Value,
  };
}

/** For each function, ways of drawing arguments: everyday ones, the whole domain, and the hard places. */
function familiesOf({ sized, between, signed, oneOf }: ReturnType<typeof createDraws>) {
  const any = () => signed(sized(-1023, 1023));
  // The product fills the low bits, which `between` leaves empty near zero.
  const within = (limit: number) => () => between(-limit, limit) * (1 - sized(-30, -30));
  const small = () => signed(sized(-60, -1));
  const belowOne = () => signed(1 - sized(-53, -1));
  const nearOne = () => 1 + signed(sized(-52, -1));
  const nearAxis = () => (Math.round(between(-1e5, 1e5)) * Math.PI) / 2;
  const circular = [within(7), within(1000), small, any, nearAxis];
  const unit = [within(1), small, belowOne];
  const logarithm = [() => between(0, 10), nearOne, () => sized(-1023, 1023)];
  const growing = [within(2), within(30), small, () => between(-750, 750), () => signed(between(708, 711))];
  const everywhere = [within(3), within(100), small, any];
  return {
    sin: circular,
    cos: circular,
    tan: circular,
    asin: unit,
    acos: unit,
    atan: everywhere,
    atan2: [() => [between(-9, 9), between(-9, 9)], () => [small(), small()], () => [any(), any()]],
    sinh: growing,
    cosh: growing,
    tanh: [within(1), within(25), small, any],
    asinh: everywhere,
    acosh: [() => between(1, 4), () => 1 + sized(-52, 0), () => sized(0, 1023)],
    atanh: unit,
    exp: growing,
    expm1: growing,
    log: logarithm,
    log1p: [within(1), small, belowOne, () => sized(-1023, 1023)],
    log2: logarithm,
    log10: logarithm,
    pow: [
      () => [between(0, 10), between(-20, 20)],
      () => [between(-9, 9), Math.round(between(-9, 9))],
      () => [sized(-300, 300), oneOf([-1, -0.5, 0.5, 2, 3, 4])],
      () => [sized(-1023, 1023), between(-1.1, 1.1)],
      () => [between(0.5, 2), between(-1100, 1100)],
      () => [any(), any()],
      () => {
        const base = nearOne();
        return [base, between(-700, 700) / (base - 1)];
      },
    ],
    hypot: [
      () => [between(-9, 9), between(-9, 9)],
      () => [any(), any()],
      () => {
        const scale = sized(-1023, 1021);
        return Array.from({ length: oneOf([1, 2, 3, 4, 12]) }, () => scale * between(-1, 1));
      },
    ],
    cbrt: everywhere,
  } satisfies Record<FunctionName, (() => number | number[])[]>;
}

export function* argumentsFor(name: FunctionName, count: number, seed: number): Generator<number[]> {
  const families = familiesOf(createDraws(seed))[name];
  for (let i = 0; i < count; i++) {
    const drawn = (families[i % families.length] as () => number | number[])();
    yield typeof drawn === 'number' ? [drawn] : drawn;
  }
}
