import assert from 'node:assert/strict';
import reference from '../fixtures/reference-values.json' with { type: 'json' };
import { type Subsystem, seedFromString } from '../src/kernel/index.ts';
import {
  ISLE_KERNEL,
  type IsleInput,
  recordedInput,
  runDemo,
  runHarnessDemo,
} from '../src/kernel/isle/index.ts';
import { KernelHarness } from '../src/kernel/testing/index.ts';
import { createGlimmerIsle, createWildIsle } from './generators/scenes.ts';
import { anyName } from './generators/texts.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

sample('seedFromString() gives the reference values', () => {
  for (const { text, seed } of reference.seedFromString) assert.equal(seedFromString(text), seed);
});

sample('nextU32(), nextInt() and split() give the reference values', ({ Rng }) => {
  for (const { seed, first } of reference.nextU32) {
    const rng = new Rng(seed);
    assert.deepEqual(
      first.map(() => rng.nextU32()),
      first,
    );
  }
  for (const { seed, lo, hi, first } of reference.nextInt) {
    const rng = new Rng(seed);
    assert.deepEqual(
      first.map(() => rng.nextInt(lo, hi)),
      first,
    );
  }
  for (const { seed, label, childFirst, parentNext } of reference.split) {
    const parent = new Rng(seed);
    const child = parent.split(label);
    assert.deepEqual(
      childFirst.map(() => child.nextU32()),
      childFirst,
    );
    assert.equal(parent.nextU32(), parentNext);
  }
});

sample(
  'the state wraps to 32 bits, so millions of draws later the reference values still come',
  ({ Rng }) => {
    for (const { seed, drawNumber, value } of reference.nextU32LongRun) {
      const rng = new Rng(seed);
      for (let draw = 1; draw < drawNumber; draw++) rng.nextU32();
      assert.equal(rng.nextU32(), value, `Draw ${drawNumber} of seed ${seed} is wrong.`);
    }
  },
);

sample('the harness demo gives the reference values', () => {
  for (const expected of reference.harnessDemo) {
    const { clockMs, calls, ...figures } = runHarnessDemo(expected.level);
    assert.deepEqual(figures, expected);
    assert.equal(clockMs, 1000);
    assert.equal(
      calls.map(({ op }) => op).join(),
      'createBuffer,beginFrame,beginRenderPass,draw,endRenderPass,submit',
    );
  }
});

sample('the island demo gives the reference values', ({ Kernel }) => {
  const inputs: Record<string, IsleInput[]> = {
    'recordedInput(120)': recordedInput(120),
    'recordedInput(401)': recordedInput(401),
    'recordedInput(1200)': recordedInput(1200),
    '300 frames of dx=1, dz=0': new Array(300).fill({ dx: 1, dz: 0 }),
  };
  for (const { input, ...expected } of reference.islandDemo) {
    assert.deepEqual(runDemo(inputs[input] as IsleInput[], { kernel: new Kernel(ISLE_KERNEL) }), expected);
  }
});

property('a harness starts from its level and its files alone', { level: anyName }, ({ level }, { Rng }) => {
  const harness = new KernelHarness({ level, files: { 'a\\b.txt': 'text' } });
  assert.deepEqual([harness.level, harness.tick, harness.clock.now(), harness.calls], [level, 0, 0, []]);
  assert.equal(harness.rng.nextU32(), new Rng(seedFromString(level)).nextU32());
  assert.equal(harness.tickFrame(250), 0.25);
  assert.equal(harness.io.setDelay('a/b.txt', 5).readText('a/b.txt'), 'text');
  assert.deepEqual([harness.tick, harness.clock.now()], [1, 255]);
});

sample('a game runs its subsystems in one order, under the names that your own can depend on', (subject) => {
  const order: string[] = [];
  class Kernel extends subject.Kernel {
    override register(subsystem: Subsystem) {
      const boot = subsystem.boot?.bind(subsystem);
      subsystem.boot = (context) => {
        order.push(subsystem.name);
        boot?.(context);
      };
      return super.register(subsystem);
    }
  }
  createGlimmerIsle({ ...subject, Kernel } as never);
  assert.equal(order.splice(0).join(), 'steer,time,move,clamp');
  createWildIsle({ ...subject, Kernel } as never, 'a');
  assert.equal(order.join(), 'steer,time,footing,wander,move,shore,hunt');
});

sample(
  'a save of Wild Isle without a quarry opens, and has the names that released saves have',
  (subject) => {
    const rules = JSON.stringify({ creatures: 0, capacity: 0, birthChance: 0, leaveChance: 0 });
    const { game } = createWildIsle(subject, 'a', { 'levels/default.json': rules });
    game.restore(JSON.parse(JSON.stringify(game.save())));
    const { kernel, rng } = game.save();
    assert.equal(
      JSON.stringify(kernel.subsystems),
      '[["time",{"steps":0,"seconds":0}],["hunt",{"score":0,"quarry":null}]]',
    );
    assert.equal(rng.streams.map(([label]) => label).join(), 'island,life,loot,wander');
  },
);
