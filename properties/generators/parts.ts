import * as fc from 'fast-check';
import {
  type Handle,
  type Kernel,
  MoveSubsystem,
  TimeSubsystem,
  type World,
} from '../../src/kernel/index.ts';
import type { GlimmerIsle, WildIsle } from '../../src/kernel/isle/index.ts';
import { fixed } from '../../src/math/fixed.ts';
import type { Subject } from '../runner/subject.ts';
import { isleInput } from './inputs.ts';
import { createGlimmerIsle, createWildIsle } from './scenes.ts';

export interface Instance<Move> {
  /** Gives what the move returned, if anything. */
  play(move: Move): unknown;
  /** All that a game can read, without going through the save. */
  look(): unknown;
  save(): unknown;
  restore(saved: never): void;
}

/** Something that has a save, and the moves that a game can make with it. */
export interface Part<Move = unknown> {
  readonly title: string;
  readonly share: number;
  readonly move: fc.Arbitrary<Move>;
  create(subject: Subject): Instance<Move>;
}

const part = <Move>(definition: Part<Move>) => definition as Part;

const saving = (saver: { save(): unknown; restore(saved: never): void }) => ({
  save: () => saver.save(),
  restore: (saved: never) => saver.restore(saved),
});

const LOOP = { stepSeconds: 1 / 60, maxStepsPerFrame: 4 };

/** Parts of a step, several steps, and stalls. */
const elapsedSeconds = fc.nat(700).map((hundredths) => hundredths / 6000);

interface Belongings {
  bag: { uses: number }[];
  held?: { uses: number };
}

const worldMove = fc.tuple(
  fc.constantFrom('spawn', 'despawn', 'push', 'find', 'hold', 'lend', 'use', 'forget'),
  fc.nat(5),
);

type WorldMove = typeof worldMove extends fc.Arbitrary<infer Move> ? Move : never;

/** `hold` and `lend` make two places share an item, and `use` then shows in both. */
function playWorld(world: World<Belongings | undefined>, [action, pick]: WorldMove): Handle | undefined {
  const all = world.entries();
  const [one, other] = [all[pick % all.length], all[(pick + 1) % all.length]];
  if (action === 'spawn' || !one || !other)
    return world.spawn(`kind${pick}`, pick, -1, 0.5, pick % 2 ? undefined : { bag: [{ uses: 0 }] }).handle;
  const { entity } = one;
  if (action === 'despawn') world.despawn(one.handle);
  else if (action === 'push') Object.assign(entity, { vx: pick, vz: 1 / (pick + 1) }).transform.y++;
  else if (action === 'forget') delete entity.data;
  else {
    entity.data ??= { bag: [{ uses: 0 }] };
    if (action === 'find') entity.data.bag.unshift({ uses: pick });
    if (action === 'hold') entity.data.held = entity.data.bag[0];
    if (action === 'lend') entity.data.held = (other.entity.data ?? entity.data).bag[0];
    if (entity.data.held) entity.data.held.uses++;
  }
  return undefined;
}

const lookAtKernel = ({ frame, loop, world }: Kernel) => [
  frame,
  loop.alpha,
  loop.droppedSteps,
  world.entries(),
];

const gamePart = (title: string, create: (subject: Subject) => GlimmerIsle | WildIsle) =>
  part({
    title,
    share: 0.1,
    move: fc.tuple(elapsedSeconds, isleInput),
    create(subject) {
      const game = create(subject);
      return {
        ...saving(game),
        play: ([seconds, input]) => game.frame(seconds, () => input),
        look: () => [game.observe(), lookAtKernel(game.kernel)],
      };
    },
  });

export const PARTS = [
  part({
    title: 'an Rng',
    share: 0.3,
    move: fc.array(fc.constantFrom('loot', 'fx', '__proto__'), { maxLength: 2 }),
    create({ Rng }) {
      const rng = new Rng(7);
      return {
        ...saving(rng),
        play: (labels) => labels.reduce((parent, label) => parent.stream(label), rng).nextU32(),
        look: () => rng,
      };
    },
  }),
  part({
    title: 'a FixedStepLoop',
    share: 0.3,
    move: elapsedSeconds,
    create({ FixedStepLoop }) {
      const loop = new FixedStepLoop(LOOP);
      return { ...saving(loop), play: (seconds) => loop.advance(seconds), look: () => loop };
    },
  }),
  part({
    title: 'a TimeSubsystem',
    share: 0.1,
    move: fc.constant(1 / 60),
    create() {
      const time = new TimeSubsystem();
      return { ...saving(time), play: (dt) => time.step(dt), look: () => time };
    },
  }),
  part({
    title: 'a SlotMap',
    share: 0.3,
    move: fc.nat(8),
    create({ SlotMap }) {
      const map = new SlotMap<number>();
      return {
        save: () => map.save((value) => value),
        restore: (saved) => map.restore(saved, (value: number) => value),
        play(pick) {
          const handle = map.handles()[pick];
          return handle ? map.remove(handle) : map.insert(pick);
        },
        look: () => [map.size, map.handles(), map.values()],
      };
    },
  }),
  part({
    title: 'a World',
    share: 0.6,
    move: worldMove,
    create({ World }) {
      const world = new World<Belongings | undefined>();
      return { ...saving(world), play: (move) => playWorld(world, move), look: () => world.entries() };
    },
  }),
  part({
    title: 'a Kernel',
    share: 0.4,
    move: fc.tuple(elapsedSeconds, worldMove),
    create({ Kernel }) {
      const kernel = new Kernel<Belongings | undefined>({ ...LOOP, frameArenaBytes: 0 });
      const time = new TimeSubsystem();
      let tally = { sizes: [0] };
      kernel.register(time).register(new MoveSubsystem(kernel.world));
      // It hands out its own state, and keeps what it is handed.
      kernel.register({
        name: 'tally',
        step: (_dt, { world }) => (tally.sizes[0] = (tally.sizes[0] as number) + world.size),
        save: () => tally,
        restore(saved: typeof tally) {
          tally = saved;
          if (!Array.isArray(saved?.sizes) || !(saved.sizes[0] >= 0) || !Number.isInteger(saved.sizes[0]))
            throw new TypeError('This is not a saved tally.');
        },
      });
      kernel.boot();
      return {
        ...saving(kernel),
        play: ([seconds, move]) => [playWorld(kernel.world, move), kernel.tick(seconds)],
        look: () => [lookAtKernel(kernel), time, tally],
      };
    },
  }),
  gamePart('Glimmer Isle', (subject) => createGlimmerIsle(subject, fixed)),
  gamePart('Wild Isle', (subject) => createWildIsle(subject, 'twin-tide').game),
];
