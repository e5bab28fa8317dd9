import { Body, Plane, Sphere, Vec3, World } from 'cannon-es';
import { defineSimulation } from 'helio-verify/trace';
import { input, scatter } from './entities.ts';

/** Twenty balls in cannon-es, one of them steered. */
export default defineSimulation({
  name: 'physics',
  input,
  create({ seed }) {
    const world = new World({ gravity: new Vec3(0, 0, -9.82) });
    world.addBody(new Body({ type: Body.STATIC, shape: new Plane() }));
    const balls = Array.from({ length: 20 }, (_, id) => {
      const position = new Vec3(scatter(seed, 2 * id) / 40, scatter(seed, 2 * id + 1) / 40, 1 + id);
      return new Body({ mass: 1, shape: new Sphere(0.5), position, linearDamping: 0.3 });
    });
    for (const ball of balls) world.addBody(ball);
    return { world, balls };
  },
  step({ world, balls }, { dx, dy }) {
    balls[0]?.applyForce(new Vec3(8 * dx, 8 * dy, 0));
    world.step(1 / 60);
  },
  observe: ({ balls }) => balls.map(({ position: { x, y, z } }) => ({ x, y, z })),
});
