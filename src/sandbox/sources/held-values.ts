import { HELD_START_MS } from '../../protocol/holding.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { Random } from '../../protocol/random.ts';

// Golden replays that were recorded with `hold` depend on every number in this file.

/** Time has to pass within a hook too, or a loop that waits for the clock would never end. */
const READS_PER_MS = 64;

/** A page has a time of its own, and may take any number of steps in a frame. */
export interface PageTime {
  nowMs(): number;
  /** Added to a held date. Dates are whole, and after a load they have to round as they did after the save. */
  dateShiftMs(): number;
  /** Nothing if it does not count them, or is still loading. */
  steps(): number | undefined;
}

/**
 * What held sources give. It follows from the seed, the frame and the hook alone, so it is the same however that frame
 * was come to: straight, through a save or through `loop`.
 */
export class HeldValues {
  seed = 0;
  stepMs = 1000 / 60;
  private readonly position: Int32Array;
  private readonly generators = new Map<number, Random>();
  private readonly page: PageTime | undefined;
  private call = -1;
  private steps: number | undefined;
  private reads = 0;

  constructor(position: Int32Array, page?: PageTime) {
    this.position = position;
    this.page = page;
  }

  beginRun(seed: number, stepMs: number): void {
    Object.assign(this, { seed, stepMs, steps: undefined });
  }

  private get hook(): number {
    return this.position[POSITION.hook] as number;
  }

  private get frame(): number {
    return this.hook === HOOK_CODES.import ? 0 : (this.position[POSITION.frame] as number);
  }

  private enterCall(): void {
    const call = this.position[POSITION.count] as number;
    if (call === this.call) return;
    this.call = call;
    if (this.steps === undefined) this.generators.clear();
    this.reads = 0;
  }

  /** `load` gets the numbers of `create`, as it would from a generator that the game had seeded. */
  private generatorFor(stream: number): Random {
    const { hook, seed } = this;
    if (this.steps !== undefined) return new Random(stream, seed, this.steps, 0);
    if (hook === HOOK_CODES.import) return new Random(stream);
    if (hook === HOOK_CODES.create || hook === HOOK_CODES.load) return new Random(stream, seed);
    const part = hook === HOOK_CODES.step || hook === HOOK_CODES.loop ? 0 : hook === HOOK_CODES.timer ? 1 : 2;
    return new Random(stream, seed, part === 2 ? 0 : this.frame, part);
  }

  /** From 0 up to 1. Streams do not disturb each other. */
  draw(stream: number): number {
    this.enterCall();
    const steps = this.page?.steps();
    if (steps !== this.steps) this.generators.clear();
    this.steps = steps;
    let generator = this.generators.get(stream);
    if (!generator) {
      generator = this.generatorFor(stream);
      this.generators.set(stream, generator);
    }
    return generator.fraction();
  }

  /** When the present frame is made, counted from frame 0. */
  get frameMs(): number {
    return this.page ? this.page.nowMs() : this.frame * this.stepMs;
  }

  dateMs(): number {
    return Math.floor(HELD_START_MS + (this.elapsedMs() + (this.page?.dateShiftMs() ?? 0)));
  }

  /** The time since frame 0. Counts as a read. */
  elapsedMs(): number {
    this.enterCall();
    return this.frameMs + Math.floor(this.reads++ / READS_PER_MS);
  }
}
