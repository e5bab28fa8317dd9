import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { Random } from '../../protocol/random.ts';

/**
 * A run's random numbers. They follow from its seed, the frame, the hook and a count, so one more draw moves only those
 * that the same hook makes later in the same frame. No draw comes twice, also not in another world or after a load.
 */
export class SeededDraws {
  private readonly position: Int32Array;
  private seed = 0;
  private frame = 0;
  /** Two for each hook, as the 32 bits of one would let a few thousand random ids collide. */
  private generators: ([Random, Random] | undefined)[] = [];

  constructor(position: Int32Array) {
    this.position = position;
  }

  start(seed: number): void {
    this.seed = seed;
    this.frame = 0;
    this.generators = [];
  }

  /** From 0 up to 1. */
  next(): number {
    const { position, seed } = this;
    if ((position[POSITION.frame] as number) > this.frame) {
      this.frame = position[POSITION.frame] as number;
      this.generators.length = 0;
    }
    const hook = position[POSITION.hook] === HOOK_CODES.loop ? HOOK_CODES.step : position[POSITION.hook];
    const part = 2 * ((hook as number) + 1) + (position[POSITION.aside] as number);
    this.generators[part] ??= [new Random(1, seed, part, this.frame), new Random(2, seed, part, this.frame)];
    const [high, low] = this.generators[part];
    return ((high.uint32() >>> 6) * 2 ** 26 + (low.uint32() >>> 6)) / 2 ** 52;
  }
}
