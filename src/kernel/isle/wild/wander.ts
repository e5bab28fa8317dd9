import type { Entity } from '../../entity.ts';
import type { Rng } from '../../rng.ts';
import type { Subsystem } from '../../subsystem.ts';

const TURN_CHANCE = 0.03;
const FLEE_DISTANCE = 2;
const FLEE_SPEED = 1;

/** Creatures wander, and flee from the cube. They share one stream, so their order decides who draws what. */
export function createWander(rng: Rng, findCube: () => Entity): Subsystem {
  return {
    name: 'wander',
    dependencies: ['time'],
    before: ['move'],
    step(_dt, { world }) {
      const cube = findCube().transform;
      for (const entity of world.all()) {
        if (entity.kind !== 'creature') continue;
        const awayX = entity.transform.x - cube.x;
        const awayZ = entity.transform.z - cube.z;
        // Not Math.hypot, which engines round differently.
        const distance = Math.sqrt(awayX * awayX + awayZ * awayZ);
        if (distance > 0 && distance < FLEE_DISTANCE) {
          entity.vx = (awayX / distance) * FLEE_SPEED;
          entity.vz = (awayZ / distance) * FLEE_SPEED;
        } else if (rng.nextFloat() < TURN_CHANCE) {
          entity.vx = rng.nextFloat() * 2 - 1;
          entity.vz = rng.nextFloat() * 2 - 1;
        }
      }
    },
  };
}
