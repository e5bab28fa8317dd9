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
  for (const text of ['{', 'null', ...changes.map((change) => JSON.stringify({ ...RULES, ...change }))]) {
    assert.throws(
      () => createWildIsle(subject, 'a', filesWith(text)),
      /levels\/default.json is not a level: \S/,
    );
  }
});

sample("another island's save, and an input that is missing or not finite, are refused", (subject) => {
  const saved = createWildIsle(subject, 'a').game.save();
  assert.throws(() => createWildIsle(subject, 'b').game.restore(saved), /not a save of this island/);
  const isle = createGlimmerIsle(subject);
  assert.throws(() => isle.step({ dx: NaN, dz: 0 }), RangeError);
  assert.throws(() => isle.step({ dx: 0, dz: Infinity }), RangeError);
  assert.throws(() => isle.kernel.step(), /needs an input/);
  assert.throws(() => recordedInput(-1), RangeError);
  assert.deepEqual(isle.observe(), { steps: 0, x: 0, z: 0, vx: 0, vz: 0 });
});
