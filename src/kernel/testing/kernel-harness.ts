import { expectString, show, tagOf } from '../arguments.ts';
import { Rng } from '../rng.ts';
import { seedFromString } from '../seed.ts';
import { FakeClock } from './fake-clock.ts';
import { FakeIO } from './fake-io.ts';
import { NullRHI, type RhiCall } from './null-rhi.ts';

export interface HarnessOptions {
  readonly level: string;
  /** Path to text. */
  readonly files?: Readonly<Record<string, string>>;
}

/** Time, graphics, disk and randomness for one run of one level, all under the test's control. */
export class KernelHarness {
  readonly level: string;
  readonly clock = new FakeClock(0);
  readonly rhi = new NullRHI();
  readonly io = new FakeIO(this.clock);
  readonly rng: Rng;
  private frames = 0;

  constructor({ level, files = {} }: HarnessOptions) {
    expectString('level', level);
    if (tagOf(files) !== 'Object')
      throw new TypeError(`files must be an object from path to text, not ${show(files)}.`);
    this.level = level;
    this.rng = new Rng(seedFromString(level));
    for (const [path, text] of Object.entries(files)) this.io.registerText(path, text);
  }

  /** Frames so far. */
  get tick(): number {
    return this.frames;
  }

  get calls(): RhiCall[] {
    return this.rhi.calls;
  }

  /** Advances the clock, counts a frame, and returns the frame's length in seconds. */
  tickFrame(dtMs: number): number {
    this.clock.advance(dtMs);
    this.frames++;
    return dtMs / 1000;
  }
}
