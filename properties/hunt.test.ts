import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { WildIsle } from '../src/kernel/isle/index.ts';
import { isleInput } from './generators/inputs.ts';
import { createWildIsle } from './generators/scenes.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { property, sample } = family(import.meta.url);

const plain = { noNullPrototype: true };
const quarters = (max: number) => fc.integer({ min: -4 * max, max: 4 * max }).map((count) => count / 4);

/** On a grid, so that distances are often exactly a limit. Some stand in the water, and some on its edge. */
const scene = fc.record(
  {
    level: fc.constantFrom('a', 'b', 'c'),
    cube: fc.tuple(quarters(7), quarters(8)),
    others: fc.array(
      fc.tuple(
        fc.constantFrom('creature', 'pearl'),
        ...[0, 1].map(() => fc.oneof(fc.constantFrom(0, 0.75, -0.75, 2), quarters(2))),
      ) as fc.Arbitrary<[string, number, number]>,
    ),
    inputs: fc.array(fc.oneof(fc.constant({ dx: 0, dz: 0 }), isleInput), { minLength: 1, maxLength: 5 }),
  },
  plain,
);

type Scene = typeof scene extends fc.Arbitrary<infer Value> ? Value : never;

const CALM = { creatures: 0, capacity: 0, birthChance: 0, leaveChance: 0 };

const createGame = (subject: Subject, level: string, rules: object) =>
  createWildIsle(subject, level, { 'levels/default.json': JSON.stringify({ ...CALM, ...rules }) }).game;

/** A step, as the entities with where they were before it. One that is gone keeps its last position. */
function playStep(game: WildIsle, input: Scene['inputs'][number]) {
  const before = game.observe();
  const olds = before.entities.map(({ handle, entity }) => ({
    entity,
    was: { ...entity.transform, vx: entity.vx, vz: entity.vz },
    isQuarry: JSON.stringify(handle) === JSON.stringify(before.quarry),
  }));
  game.step(input);
  const after = game.observe();
  const alive = after.entities.map(({ entity }) => entity);
  const born = after.entities.filter(({ entity }) => !olds.some((old) => old.entity === entity));
  const [cube, ...others] = olds.map((old) => ({ ...old, isGone: !alive.includes(old.entity) }));
  return { before, after, cube: cube ?? assert.fail('There is no cube.'), others, born };
}

function playScene(subject: Subject, { level, cube: [x, z], others, inputs }: Scene, rules: object = {}) {
  const game = createGame(subject, level, rules);
  Object.assign(game.kernel.world.all()[0]?.transform ?? {}, { x, z });
  for (const [kind, dx, dz] of others) game.kernel.world.spawn(kind, x + dx, 0, z + dz);
  return (function* () {
    for (const input of inputs) yield playStep(game, input);
  })();
}

function isLand(island: readonly (readonly number[])[], x: number, z: number): boolean {
  return island.some(([west = 0, east = 0], row) => west <= x && x <= east && row - 8 <= z && z < row - 7);
}

property(
  'a move that would end in the water is undone, one axis at a time',
  { scene },
  ({ scene }, subject) => {
    for (const { before, cube, others } of playScene(subject, scene)) {
      for (const { entity, was } of [cube, ...others]) {
        const [toX, toZ] = [was.x + entity.vx * (1 / 60), was.z + entity.vz * (1 / 60)];
        const x = isLand(before.island, toX, was.z) ? toX : was.x;
        assert.deepEqual(entity.transform, { x, y: 0, z: isLand(before.island, x, toZ) ? toZ : was.z });
      }
    }
  },
);

property(
  'a creature within 2 of the cube flees straight away at speed 1, and a pearl lies still',
  { scene },
  ({ scene }, subject) => {
    for (const { cube, others } of playScene(subject, scene)) {
      for (const { entity, was } of others) {
        const { kind, vx, vz } = entity;
        const [awayX, awayZ] = [was.x - cube.was.x, was.z - cube.was.z];
        const distance = Math.sqrt(awayX ** 2 + awayZ ** 2);
        const flees = Math.hypot(vx - awayX / distance, vz - awayZ / distance) < 1e-12;
        if (kind === 'pearl') assert.deepEqual([vx, vz], [0, 0]);
        else if (distance > 0 && distance < 2) assert.ok(flees, `At ${distance} it does not flee.`);
        else
          assert.ok(
            Math.max(Math.abs(vx), Math.abs(vz)) <= 1 && (!flees || (vx === was.vx && vz === was.vz)),
          );
      }
    }
  },
);

property(
  'the cube catches exactly what is within 0.75 on both axes, and scores for each',
  { scene },
  ({ scene }, subject) => {
    for (const { before, after, cube, others, born } of playScene(subject, scene, { creatures: 2 })) {
      let points = 0;
      for (const { entity, isGone, isQuarry } of others) {
        const apart = (axis: 'x' | 'z') => Math.abs(entity.transform[axis] - cube.entity.transform[axis]);
        assert.equal(isGone, Math.max(apart('x'), apart('z')) < 0.75);
        if (isGone) points += entity.kind === 'pearl' ? 3 : isQuarry ? 10 : 1;
      }
      assert.equal(after.score - before.score, points);
      const creatures = others.filter(({ entity, isGone }) => isGone && entity.kind === 'creature');
      assert.ok(born.length <= creatures.length && born.every(({ entity }) => entity.kind === 'pearl'));
    }
  },
);

property(
  'creatures are born on the centre of a tile of land while there is room, and the first becomes the quarry',
  { scene, capacity: fc.nat(12), leaveChance: fc.constantFrom(0, 1) },
  ({ scene, capacity, leaveChance }, subject) => {
    for (const step of playScene(subject, scene, { birthChance: 1, capacity, leaveChance })) {
      const { before, after, others, born } = step;
      const creatures = born.filter(({ entity }) => entity.kind === 'creature');
      const crowd = after.entities.length - 1 - creatures.length;
      assert.equal(creatures.length, crowd < capacity ? 1 : 0);
      if (leaveChance === 1) assert.ok(others.every(({ isGone }) => isGone));
      for (const { x, y, z } of born.map(({ entity }) => entity.transform))
        assert.ok(isLand(after.island, x, z) && y === 0 && [x, z].every((at) => Number.isInteger(at + 0.5)));
      const lives = others.some(({ isQuarry, isGone }) => isQuarry && !isGone);
      assert.deepEqual(after.quarry, lives ? before.quarry : (creatures[0]?.handle ?? before.quarry));
    }
  },
);

sample(
  'creatures turn in 3 steps of 100, in any direction, and half of those caught leave a pearl',
  (subject) => {
    const game = createGame(subject, 'a', {});
    const { world } = game.kernel;
    const idle = { dx: 0, dz: 0 };
    for (let count = 0; count < 100; count++) world.spawn('creature', 100, 0, 0);
    const turns = Array.from({ length: 40 }, () => playStep(game, idle).others)
      .flat()
      .filter(({ entity, was }, at, all) => (all[at + 100]?.was ?? entity).vx !== was.vx);
    assert.ok(Math.abs(turns.length - 120) < 35, `${turns.length} turns in 4,000 steps.`);
    for (const axis of ['vx', 'vz'] as const) {
      const speeds = world.all().map((entity) => entity[axis]);
      assert.ok(speeds.every((speed) => Math.abs(speed) <= 1));
      assert.ok(Math.min(...speeds) < -0.8 && Math.max(...speeds) > 0.8);
    }
    for (const { transform } of world.all()) transform.x = 0;
    const pearls = playStep(game, idle).born.length;
    assert.ok(Math.abs(pearls - 50) < 15, `${pearls} pearls from 100 creatures.`);
  },
);
