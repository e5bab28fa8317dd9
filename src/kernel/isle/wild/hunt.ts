import { isCount, refuseSave } from '../../arguments.ts';
import type { Entity } from '../../entity.ts';
import type { Rng } from '../../rng.ts';
import { type Handle, isHandle } from '../../slot-map.ts';
import type { Subsystem, SubsystemContext } from '../../subsystem.ts';
import type { Spawned, World } from '../../world.ts';
import { type Island, pickSpot } from './island.ts';
import type { Level } from './level.ts';

const REACH = 0.75;
const POINTS = { creature: 1, pearl: 3, quarry: 10 };

export interface HuntState {
  readonly score: number;
  /** The creature that is worth most. Once it is gone its handle is stale, and the next one born takes over. */
  readonly quarry: Handle | null;
}

interface HuntOptions {
  readonly level: Level;
  readonly island: Island;
  readonly rng: Rng;
  readonly findCube: () => Entity;
}

/** Spawns and despawns: creatures are born, leave or are caught, and a caught one may leave a pearl. */
export class Hunt implements Subsystem {
  readonly name = 'hunt';
  readonly dependencies = ['shore'];
  private readonly grounds: HuntOptions;
  private readonly life: Rng;
  private readonly loot: Rng;
  private score = 0;
  private quarry: Handle | null = null;

  constructor(grounds: HuntOptions) {
    this.grounds = grounds;
    this.life = grounds.rng.stream('life');
    this.loot = grounds.rng.stream('loot');
  }

  boot({ world }: SubsystemContext): void {
    for (let born = 0; born < this.grounds.level.creatures; born++) this.spawnCreature(world);
  }

  step(_dt: number, { world }: SubsystemContext): void {
    const { level, findCube } = this.grounds;
    const cube = findCube();
    for (const spawned of world.entries()) {
      if (spawned.entity === cube) continue;
      const { x, z } = spawned.entity.transform;
      if (Math.abs(x - cube.transform.x) < REACH && Math.abs(z - cube.transform.z) < REACH) {
        this.collect(world, spawned);
      } else if (this.life.nextFloat() < level.leaveChance) world.despawn(spawned.handle);
    }
    if (this.life.nextFloat() < level.birthChance && world.size <= level.capacity) this.spawnCreature(world);
  }

  findQuarry(world: World): Entity | undefined {
    return this.quarry ? world.get(this.quarry) : undefined;
  }

  save(): HuntState {
    return { score: this.score, quarry: this.quarry && { ...this.quarry } };
  }

  restore(saved: HuntState): void {
    if (!isCount(saved?.score) || !(saved.quarry === null || isHandle(saved.quarry))) refuseSave('WildIsle');
    this.score = saved.score;
    this.quarry = saved.quarry;
  }

  private spawnCreature(world: World): void {
    const { x, z } = pickSpot(this.grounds.island, this.life);
    const { handle } = world.spawn('creature', x, 0, z);
    if (!this.findQuarry(world)) this.quarry = handle;
  }

  private collect(world: World, { handle, entity }: Spawned): void {
    const isPearl = entity.kind === 'pearl';
    const creaturePoints = entity === this.findQuarry(world) ? POINTS.quarry : POINTS.creature;
    this.score += isPearl ? POINTS.pearl : creaturePoints;
    world.despawn(handle);
    if (!isPearl && this.loot.nextInt(0, 2) === 0) {
      const { x, z } = pickSpot(this.grounds.island, this.loot);
      world.spawn('pearl', x, 0, z);
    }
  }
}
