// A marble on cannon-es, with one fault: `fixedStep` reads the real clock. `world.step(1 / 60)` fixes it.
import { Body, Sphere, Vec3, World } from 'cannon-es';
import * as fc from 'fast-check';
import { defineSimulation } from 'helio-verify';

export default defineSimulation({
  name: 'marble',
  input: fc.record({ push: fc.integer({ min: -1, max: 1 }) }),
  create() {
    const world = new World({ gravity: new Vec3(0, -9.82, 0) });
    const marble = new Body({ mass: 1, shape: new Sphere(0.5) });
    world.addBody(marble);
    return { world, marble };
  },
  step({ world, marble }, { push }) {
    marble.applyForce(new Vec3(push, 0, 0));
    world.fixedStep();
  },
  observe: ({ marble }) => ({ x: marble.position.x, y: marble.position.y }),
});
