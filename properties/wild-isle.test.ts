import assert from 'node:assert/strict';
import { recordedInput, WILD_LEVELS } from '../src/kernel/isle/index.ts';
import { KernelHarness } from '../src/kernel/testing/index.ts';
import { eachFrame, heldInputs } from '../src/properties/index.ts';
import { isleInput } from './generators/inputs.ts';
import { createGlimmerIsle, createWildIsle } from './generators/scenes.ts';
import { anyName } from './generators/texts.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

const RULES = { creatures: 500, capacity: 500, birthChance: 1, leaveChance: 0 };

const filesWith = (text: string) => ({ 'levels/default.json': text });

property(
  'everything stays on land, the cube comes first, and the score never falls',
  { level: anyName, inputs: heldInputs(isleInput, { minFrames: 300, maxFrames: 1500 }) },
  ({ level, inputs }, subject) => {
    const { game } = createWildIsle(subject, level);
    let best = 0;
    for (const input of eachFrame(inputs)) {
      game.step(input);
      const { steps, island, entities, score } = game.observe();
      for (const { entity } of entities) {
        const { x, z } = entity.transform;
        const [west, east] = island[Math.floor(z) + 8] ?? [NaN, NaN];
        if (!(west <= x && x <= east))
          assert.fail(`At frame ${steps} a ${entity.kind} swims at (${x}, ${z}).`);
      }
      assert.ok(entities[0]?.entity.kind === 'cube' && score >= best);
      best = score;
    }
  },
  0.1,
);

property(
  'any name is a level, and its file is read exactly once',
  { level: anyName },
  ({ level }, subject) => {
    const { game, io } = createWildIsle(subject, level);
    game.step({ dx: 1, dz: 0 });
    game.restore(game.save());
    const text = WILD_LEVELS[
      level === 'twin-tide' ? 'levels/twin-tide.json' : 'levels/default.json'
    ] as string;
    assert.equal(io.bytesRead, text.length);
  },
);

sample('a walk on twin-tide meets births, catches, pearls and reused slots', (subject) => {
  const { game } = createWildIsle(subject, 'twin-tide');
  assert.equal(game.observe().entities.length, 1 + 12);
  const seen = new Set<string | number>();
  let before = 0;
  for (const [frame, { dx, dz }] of recordedInput(6000).entries()) {
    game.step({ dx, dz: frame % 1200 < 600 ? dz : -dz });
    const { entities, score } = game.observe();
    for (const { handle, entity } of entities) seen.add(handle.generation > 1 ? 'reused' : entity.kind);
    seen.add(score - before);
    before = score;
  }
  for (const event of ['creature', 'reused', 1, 3, 10]) assert.ok(seen.has(event), `Never seen: ${event}`);
});

sample('the fullest level allowed fits in the frame arena at four steps a frame', (subject) => {
  const { game } = createWildIsle(subject, 'crowd', filesWith(`\ufeff${JSON.stringify(RULES)}\r\n`));
  for (let frame = 0; frame < 10; frame++) game.frame(1, () => ({ dx: 1, dz: 0 }));
  assert.equal(game.observe().steps, 40);
  assert.ok(game.kernel.arena.usedBytes > 31_000);
});

sample('a level that is missing, broken or malformed is refused by name', (subject) => {
  assert.throws(() => createWildIsle(subject, 'a', {}), { code: 'ENOENT', path: 'levels/default.json' });
  const harness = new KernelHarness({ level: 'a', files: WILD_LEVELS });
  harness.io.registerBytes('levels/a.json', new Uint8Array(9), 4);
  assert.throws(() => new subject.WildIsle(harness), { code: 'EIO', path: 'levels/a.json', offset: 4 });
  const changes = [{ creatures: 501 }, { capacity: 1.5 }, { birthChance: -1 }, { leaveChance: '0' }];
  const load = (text: string) => () => createWildIsle(subject, 'a', filesWith(text));
  assert.throws(
    load('{'),
    ({ message, cause }: Error) =>
      message.startsWith('levels/default.json is not a level: ') && cause instanceof SyntaxError,
  );
  assert.throws(load('null'), /not a level: "creatures" must be/);
  for (const change of changes) {
    const [field] = Object.keys(change);
    const wanted = field?.endsWith('Chance') ? 'a number from 0 to 1' : 'a whole number from 0 to 500';
    assert.throws(load(JSON.stringify({ ...RULES, ...change })), new RegExp(`"${field}" must be ${wanted}$`));
  }
});

sample('a step without a finite input of its own is refused, and changes nothing', (subject) => {
  const isle = createGlimmerIsle(subject);
  const idle = { dx: 0, dz: 0 };
  for (const play of [() => isle.step(idle), () => isle.frame(1 / 60, () => idle)]) {
    play();
    assert.throws(() => isle.kernel.step(), /needs an input/);
  }
  assert.throws(() => isle.step({ dx: 1, dz: NaN }), RangeError);
  assert.deepEqual(isle.observe(), { steps: 2, x: 0, z: 0, vx: 0, vz: 0 });
});

sample('a stick at -0 leaves a save that JSON keeps bit for bit', (subject) => {
  const isle = createGlimmerIsle(subject);
  isle.step({ dx: -0, dz: -0 });
  assert.deepEqual(JSON.parse(JSON.stringify(isle.save())), isle.save());
});

property(
  'an island is 16 strips that reach 2 to 8 each way, and no more than 2 past the last',
  { level: anyName },
  ({ level }, subject) => {
    const { island } = createWildIsle(subject, level).game.observe();
    assert.equal(island.length, 16);
    for (const reaches of [island.map(([west]) => -west), island.map(([, east]) => east)])
      assert.ok(
        reaches.every(
          (reach, row) => reach >= 2 && reach <= 8 && Math.abs(reach - (reaches[row - 1] ?? 4)) <= 2,
        ),
      );
  },
  0.3,
);

sample('a level has a file of its own only if its name means the same on every disk', (subject) => {
  const files = (name: string) => ({
    ...WILD_LEVELS,
    [`levels/${name}.json`]: JSON.stringify({ ...RULES, creatures: 0 }),
  });
  const hasOwnFile = (name: string) =>
    createWildIsle(subject, name, files(name)).game.observe().entities.length === 1;
  assert.ok(['a', 'a-9_z', 'n'.repeat(200)].every(hasOwnFile));
  assert.ok(!['A', 'Aa', 'aA', 'a/b', 'é', '', 'n'.repeat(201)].some(hasOwnFile));
});
