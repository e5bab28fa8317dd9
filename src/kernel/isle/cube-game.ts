import { expectFinite } from '../arguments.ts';
import type { Arithmetic } from '../arithmetic.ts';
import type { Entity } from '../entity.ts';
import type { StepsDue } from '../fixed-step-loop.ts';
import { Kernel, type KernelOptions } from '../kernel.ts';
import { MoveSubsystem } from '../move-subsystem.ts';
import type { Handle } from '../slot-map.ts';
import { TimeSubsystem } from '../time-subsystem.ts';
import type { IsleInput } from './input.ts';

export const ISLE_KERNEL: KernelOptions = Object.freeze({
  frameArenaBytes: 32 * 1024,
  stepSeconds: 1 / 60,
  maxStepsPerFrame: 4,
});

/** Both islands lie within [-8, 8] on x and z. */
export const HALF_WIDTH = 8;

const SPEED = 2;

/** A steered cube on a kernel. Each scene adds its own subsystems, and then boots. */
export abstract class CubeGame {
  readonly kernel: Kernel;
  protected readonly numbers: Arithmetic;
  protected readonly time = new TimeSubsystem();
  private readonly cubeHandle: Handle;
  private nextInput: (() => IsleInput) | undefined = undefined;

  constructor(numbers: Arithmetic, kernel = new Kernel(ISLE_KERNEL)) {
    this.numbers = numbers;
    this.kernel = kernel;
    this.cubeHandle = kernel.world.spawn('cube', 0, 0, 0).handle;
    // Runs first, so that the input is asked for before the step has changed anything.
    kernel.register({ name: 'steer', before: ['time'], step: () => this.steer() });
    kernel.register(this.time);
    kernel.register(new MoveSubsystem(kernel.world, numbers));
  }

  /** Exactly one step. */
  step(input: IsleInput): void {
    this.nextInput = () => input;
    try {
      this.kernel.step();
    } finally {
      this.nextInput = undefined;
    }
  }

  /** One display frame. `nextInput` is called once before each step that is due. */
  frame(elapsedSeconds: number, nextInput: () => IsleInput): StepsDue {
    this.nextInput = nextInput;
    try {
      return this.kernel.tick(elapsedSeconds);
    } finally {
      this.nextInput = undefined;
    }
  }

  protected get cube(): Entity {
    return this.kernel.world.get(this.cubeHandle) as Entity;
  }

  private steer(): void {
    if (!this.nextInput) throw new Error('A step needs an input. Call step() or frame() on the game.');
    const { dx, dz } = this.nextInput();
    expectFinite('input.dx', dx);
    expectFinite('input.dz', dz);
    const { cube, numbers } = this;
    // Adding 0 turns -0 into 0, so that a save survives JSON bit for bit.
    cube.vx = numbers.fromNumber(dx * SPEED + 0);
    cube.vz = numbers.fromNumber(dz * SPEED + 0);
  }
}
