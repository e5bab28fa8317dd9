import { show } from './arguments.ts';
import { type Arithmetic, floats } from './arithmetic.ts';
import type { Subsystem } from './subsystem.ts';
import type { World } from './world.ts';

/** The integrator: `x += vx * dt` and `z += vz * dt`, for every entity. */
export class MoveSubsystem implements Subsystem {
  readonly name = 'move';
  readonly dependencies = ['time'];
  private readonly world: World;
  private readonly numbers: Arithmetic;

  constructor(world: World, numbers: Arithmetic = floats) {
    if (typeof world?.all !== 'function')
      throw new TypeError(`world must be a World, such as kernel.world, not ${show(world)}.`);
    this.world = world;
    this.numbers = numbers;
  }

  step(dt: number): void {
    const { numbers } = this;
    const duration = numbers.fromNumber(dt);
    for (const { transform, vx, vz } of this.world.all()) {
      transform.x = numbers.add(transform.x, numbers.mul(vx, duration));
      transform.z = numbers.add(transform.z, numbers.mul(vz, duration));
    }
  }
}
