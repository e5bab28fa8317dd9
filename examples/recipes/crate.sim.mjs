// A WebAssembly physics engine. Its memory cannot be seen, so `observe` reads out what matters. Save with the engine's own
// snapshot: poses and velocities alone lose the contacts. Keep handles rather than bodies, and free each world.
import RAPIER from '@dimforge/rapier2d-deterministic-compat';
import * as fc from 'fast-check';

await RAPIER.init();

export default {
  name: 'crate',
  input: fc.record({ push: fc.integer({ min: -1, max: 1 }) }),
  create() {
    const physics = new RAPIER.World({ x: 0, y: -9.81 });
    physics.createCollider(RAPIER.ColliderDesc.cuboid(50, 0.5));
    const crate = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, 3));
    physics.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5), crate);
    return { physics, crate: crate.handle };
  },
  step({ physics, crate }, { push }) {
    physics.getRigidBody(crate).applyImpulse({ x: push / 4, y: 0 }, true);
    physics.step();
  },
  observe({ physics, crate }) {
    const body = physics.getRigidBody(crate);
    return { at: { ...body.translation() }, angle: body.rotation(), velocity: { ...body.linvel() } };
  },
  save: ({ physics, crate }) => ({ bytes: physics.takeSnapshot(), crate }),
  load: ({ bytes, crate }) => ({ physics: RAPIER.World.restoreSnapshot(bytes), crate }),
  dispose: ({ physics }) => physics.free(),
};
