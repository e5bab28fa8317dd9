// An ECS. In bitECS 0.3, entity ids and component stores belong to the module, not to a world. So give entities a serial number
// of your own, observe them in that order, set every field when you spawn, and free them in `dispose`.
import {
  addComponent,
  addEntity,
  createWorld,
  defineComponent,
  defineQuery,
  deleteWorld,
  removeEntity,
  Types,
} from 'bitecs';
import * as fc from 'fast-check';

const Shell = defineComponent({ serial: Types.ui32, height: Types.f32 });
const shells = defineQuery([Shell]);

function spawn(world, { serial, height }) {
  const id = addEntity(world);
  addComponent(world, Shell, id);
  Shell.serial[id] = serial;
  Shell.height[id] = height;
}

function observe(world) {
  const all = Array.from(shells(world), (id) => ({ serial: Shell.serial[id], height: Shell.height[id] }));
  return { fired: world.fired, shells: all.sort((a, b) => a.serial - b.serial) };
}

export default {
  name: 'turret',
  input: fc.record({ fire: fc.boolean() }),
  create: () => createWorld({ fired: 0 }),
  step(world, { fire }) {
    if (fire) spawn(world, { serial: world.fired++, height: 0 });
    for (const id of [...shells(world)]) {
      Shell.height[id] += 0.7;
      if (Shell.height[id] > 10) removeEntity(world, id);
    }
  },
  observe,
  save: observe,
  load(saved) {
    const world = createWorld({ fired: saved.fired });
    for (const shell of saved.shells) spawn(world, shell);
    return world;
  },
  dispose(world) {
    for (const id of [...shells(world)]) removeEntity(world, id);
    deleteWorld(world);
  },
};
