import { expectOptions } from '../arguments.ts';
import { type Arithmetic, floats } from '../arithmetic.ts';
import type { Kernel, KernelState } from '../kernel.ts';
import type { IRhiBackend } from '../rhi.ts';
import { CubeGame, HALF_WIDTH } from './cube-game.ts';
import { COLORS, Picture } from './picture.ts';

export interface IsleOptions {
  /** Default: `floats`. Pass `fixed` from `helio-verify/math` for fixed point. */
  readonly numbers?: Arithmetic;
  /** A kernel that is not booted yet, for example with subsystems of your own. */
  readonly kernel?: Kernel;
}

/** The cube, in world units whatever the arithmetic. */
export interface IsleState {
  readonly steps: number;
  readonly x: number;
  readonly z: number;
  readonly vx: number;
  readonly vz: number;
}

/** A cube that walks on a square island. */
export class GlimmerIsle extends CubeGame {
  constructor(options: IsleOptions = {}) {
    expectOptions('options', options, ['numbers', 'kernel']);
    super(options.numbers ?? floats, options.kernel);
    // Clamping before the move would let the cube overshoot. Clamping once a display frame would make
    // the result depend on the frame rate.
    this.kernel.register({ name: 'clamp', dependencies: ['move'], step: () => this.clamp() });
    this.kernel.boot();
  }

  observe(): IsleState {
    const { numbers, cube } = this;
    return {
      steps: this.time.steps,
      x: numbers.toNumber(cube.transform.x),
      z: numbers.toNumber(cube.transform.z),
      vx: numbers.toNumber(cube.vx),
      vz: numbers.toNumber(cube.vz),
    };
  }

  render(rhi: IRhiBackend): void {
    const { x, z } = this.observe();
    const picture = new Picture();
    picture.square(0, 0, 2 * HALF_WIDTH + 1, COLORS.sand);
    picture.square(0, 0, 2 * HALF_WIDTH, COLORS.grass);
    picture.square(x, z, 1, COLORS.cube);
    picture.present(rhi);
  }

  /** Plain JSON data, in the units of this game's arithmetic. */
  save(): KernelState {
    return this.kernel.save();
  }

  restore(saved: KernelState): void {
    this.kernel.restore(saved);
  }

  private clamp(): void {
    const wall = this.numbers.fromNumber(HALF_WIDTH);
    const { transform } = this.cube;
    transform.x = Math.max(-wall, Math.min(wall, transform.x));
    transform.z = Math.max(-wall, Math.min(wall, transform.z));
  }
}
