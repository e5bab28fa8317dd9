import { expectString } from '../../arguments.ts';
import { floats } from '../../arithmetic.ts';
import type { FileSystem } from '../../file-system.ts';
import type { Kernel, KernelState } from '../../kernel.ts';
import type { IRhiBackend } from '../../rhi.ts';
import { Rng, type RngState } from '../../rng.ts';
import type { Spawned } from '../../world.ts';
import { CubeGame, HALF_WIDTH } from '../cube-game.ts';
import { COLORS, Picture } from '../picture.ts';
import { Hunt, type HuntState } from './hunt.ts';
import { generateIsland, type Island } from './island.ts';
import { readLevel } from './level.ts';
import { createShore } from './shore.ts';
import { createWander } from './wander.ts';

/** A `KernelHarness` that holds `WILD_LEVELS` can be passed as these options. */
export interface WildOptions {
  readonly level: string;
  readonly io: FileSystem;
  /** The island and its creatures come from this generator's named streams. */
  readonly rng: Rng;
  /** A kernel that is not booted yet, for example with subsystems of your own. */
  readonly kernel?: Kernel;
}

export interface WildState extends HuntState {
  readonly steps: number;
  readonly island: Island;
  /** The live entities, the cube first. Read them before the next step. */
  readonly entities: readonly Spawned[];
  readonly rng: RngState;
}

export interface WildSave {
  readonly kernel: KernelState;
  readonly rng: RngState;
}

/** The seed does not say which island it is: a generator that has made one goes on to make another. */
const islandOf = (rng: RngState) => JSON.stringify(Rng.from(rng).stream('island').save());

/** The cube hunts creatures on a generated island. It uses every part of the kernel at once. */
export class WildIsle extends CubeGame {
  private readonly rng: Rng;
  private readonly island: Island;
  private readonly hunt: Hunt;

  constructor({ level: name, io, rng, kernel }: WildOptions) {
    super(floats, kernel);
    expectString('level', name);
    const level = readLevel(io, name);
    const findCube = () => this.cube;
    this.rng = rng;
    this.island = generateIsland(rng.stream('island'));
    this.hunt = new Hunt({ level, island: this.island, rng, findCube });
    const wander = createWander(rng.stream('wander'), findCube);
    for (const subsystem of [this.hunt, wander, ...createShore(this.island)]) this.kernel.register(subsystem);
    this.kernel.boot();
  }

  observe(): WildState {
    return {
      steps: this.time.steps,
      ...this.hunt.save(),
      island: this.island,
      entities: this.kernel.world.entries(),
      rng: this.rng.save(),
    };
  }

  render(rhi: IRhiBackend): void {
    const picture = new Picture();
    this.island.forEach(([west, east], row) => {
      picture.rect(west - 0.5, row - HALF_WIDTH - 0.5, east - west + 1, 2, COLORS.sand);
    });
    this.island.forEach(([west, east], row) => {
      picture.rect(west, row - HALF_WIDTH, east - west, 1, COLORS.grass);
    });
    const quarry = this.hunt.findQuarry(this.kernel.world);
    for (const entity of this.kernel.world.all()) {
      const { x, z } = entity.transform;
      if (entity.kind === 'pearl') picture.square(x, z, 0.3, COLORS.pearl);
      if (entity.kind === 'creature')
        picture.square(x, z, 0.5, COLORS[entity === quarry ? 'quarry' : 'creature']);
    }
    picture.square(this.cube.transform.x, this.cube.transform.z, 1, COLORS.cube);
    picture.present(rhi);
  }

  /** Plain JSON data. It holds neither the rules nor the island, which follow from the level and the seed. */
  save(): WildSave {
    return { kernel: this.kernel.save(), rng: this.rng.save() };
  }

  restore(saved: WildSave): void {
    if (islandOf(saved?.rng) !== islandOf(this.rng.save())) {
      throw new TypeError(
        'This is not a save of this island. Create the game with the level of the save, and a new Rng of its seed.',
      );
    }
    this.kernel.restore(saved.kernel);
    this.rng.restore(saved.rng);
  }
}
