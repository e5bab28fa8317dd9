import type { Json } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { ArbitraryOf, Simulation } from '../contract/simulation.ts';
import { isArbitrary } from '../contract/validate.ts';
import { Random } from '../protocol/random.ts';
import { toInput } from './json.ts';
import { atOnce, describeValue } from './play-hooks.ts';

/** As in `fc.sample`: one value in this many is a small or an extreme one. */
const BIAS = 4;

/** What fast-check's arbitraries draw from. Ours, because fast-check 5 samples only asynchronously. */
class Draws {
  private readonly random: Random;

  constructor(random: Random) {
    this.random = random;
  }

  clone = () => new Draws(new Random(this.random.uint32()));
  next = (bits: number) => this.nextInt(0, 2 ** bits - 1);
  nextBoolean = () => this.random.chance(0.5);
  nextDouble = () => ((this.random.uint32() >>> 6) * 2 ** 27 + (this.random.uint32() >>> 5)) / 2 ** 53;
  nextInt = (min = -(2 ** 31), max = 2 ** 31 - 1) => min + Math.floor(this.nextDouble() * (max - min + 1));

  nextBigInt(min: bigint, max: bigint): bigint {
    let bits = 0n;
    for (let left = (max - min + 1n) << 32n; left > 0n; left >>= 32n)
      bits = (bits << 32n) | BigInt(this.random.uint32());
    return min + (bits % (max - min + 1n));
  }
}

/** For a simulation whose `input` is a function: an input for this world for each of the seeds. */
export function drawInputs(simulation: Simulation, world: unknown, seeds: readonly number[]): Json[] {
  const arbitrary = atOnce('`input`', (simulation.input as (world: unknown) => unknown)(world));
  if (!isArbitrary(arbitrary))
    throw new Refusal(
      `\`input\` returned ${describeValue(arbitrary)}; it must return a fast-check arbitrary, such as fc.constant(order)`,
    );
  const generate = (arbitrary as ArbitraryOf<unknown>).generate as (...args: unknown[]) => { value: unknown };
  return seeds.map((seed) => toInput(generate.call(arbitrary, new Draws(new Random(seed)), BIAS).value));
}
