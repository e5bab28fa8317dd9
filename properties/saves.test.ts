import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { assertSameTrace } from '../src/properties/index.ts';
import { type Instance, PARTS } from './generators/parts.ts';
import { createWildIsle } from './generators/scenes.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

const throughJson = (saved: unknown) => JSON.parse(JSON.stringify(saved));

function played(instance: Instance<unknown>, moves: readonly unknown[]) {
  for (const move of moves) instance.play(move);
  return instance;
}

function watch(instance: Instance<unknown>, moves: readonly unknown[], see: (state: unknown) => void): void {
  see({ look: instance.look(), save: instance.save() });
  for (const move of moves)
    see({ result: instance.play(move), look: instance.look(), save: instance.save() });
}

/** Fields that are a game's own, which the kernel takes as they come. */
const OPAQUE = /(^|\.)(data|shared\.\d\.\d\.\d+)$/;
/** Fields that may hold any number, and for `phaseSeconds` any below the step. */
const REAL = /(^|\.)(v?[xyz]|seconds)$/;

/** Values that no save has at `path`. */
function listDamage(path: string, sound: unknown): unknown[] {
  if (path.endsWith('.kind')) return [undefined];
  if (path === 'shared' || path.endsWith('.shared')) return [null, 7];
  if (path.endsWith('.quarry')) return [undefined, 7];
  if (typeof sound === 'string') return [undefined, null, 7];
  if (typeof sound !== 'number') return [undefined, null, 7];
  return [undefined, null, String(sound), ...(REAL.test(path) ? [] : [-1, 0.5, NaN])];
}

/** Damages each field of a save in turn, in each way, and repairs it afterwards. */
function forEachDamage(owner: Record<string, unknown>, prefix: string, visit: (what: string) => void): void {
  for (const [key, sound] of Object.entries(owner)) {
    const path = prefix + key;
    // Two slots show as much as twenty, and the values of a plain SlotMap are the game's.
    if (
      OPAQUE.test(path) ||
      /slots\.([2-9]|\d\d)$/.test(path) ||
      (key === 'value' && typeof sound === 'number')
    )
      continue;
    for (const damage of listDamage(path, sound)) {
      owner[key] = damage;
      visit(`${path} = ${fc.stringify(damage)}`);
    }
    owner[key] = sound;
    if (typeof sound === 'object' && sound !== null) forEachDamage(sound as typeof owner, `${path}.`, visit);
  }
}

for (const { title, share, move, create } of PARTS) {
  const moves = fc.array(move, { maxLength: 24, size: 'max' });

  property(
    `${title}, restored at any frame into any instance, plays on as if it had never stopped`,
    {
      before: moves,
      detour: moves,
      after: moves,
      into: fc.constantFrom('itself', 'a new one', 'a used one'),
      asJson: fc.boolean(),
    },
    ({ before, detour, after, into, asJson }, subject) => {
      assertSameTrace(
        (see) => {
          for (let round = 0; round < 2; round++) watch(played(create(subject), before), after, see);
        },
        (see) => {
          const source = played(create(subject), before);
          const kept = source.save();
          played(source, detour);
          const saved = asJson ? throughJson(kept) : kept;
          const target =
            into === 'itself' ? source : played(create(subject), into === 'a new one' ? [] : detour);
          // The second round shows whether playing on has changed the save.
          for (let round = 0; round < 2; round++) {
            target.restore(saved as never);
            watch(target, after, see);
          }
        },
      );
    },
    share,
  );

  sample(`${title} refuses a save with any one field damaged, and is left as it was`, (subject) => {
    const [some, others] = [1, 2].map((seed) => fc.sample(move, { seed, numRuns: 20 + 10 * seed })) as [
      unknown[],
      unknown[],
    ];
    const holder = { save: throughJson(played(create(subject), some).save()) };
    const target = played(create(subject), others);
    const describe = () => JSON.stringify([target.look(), target.save()]);
    const before = describe();
    forEachDamage(holder, '', (what) => {
      assert.throws(
        () => target.restore(holder.save as never),
        /^TypeError: This is not a save(d| of) \w/,
        what,
      );
      assert.ok(describe() === before, `Refusing ${what} changed something.`);
    });
    target.restore(holder.save as never);
    assert.notEqual(describe(), before);
  });
}

sample('a save whose fields are each possible, but not together, is refused', (subject) => {
  const loop = new subject.FixedStepLoop({ stepSeconds: 0.25, maxStepsPerFrame: 1 });
  loop.restore({ phaseSeconds: 0, droppedSteps: 0 });
  assert.throws(() => loop.restore({ phaseSeconds: 0.25, droppedSteps: 0 }), /with a step of 0.25 s/);

  const world = new subject.World();
  const empty = { generation: 1 };
  for (const free of [[], [0], [0, 0], [0, 2], [0, 1, 1]])
    assert.throws(() => world.restore({ slots: [empty, empty], free }), /not a saved SlotMap or World/);
  world.spawn('cube', 0, 0, 0);
  for (const shared of [[[[0]]], [[[0], [0], [0]]], [[[0], [0]], 'ab']])
    assert.throws(() => world.restore({ ...world.save(), shared } as never), /not a saved World/);

  const rng = new subject.Rng(1);
  assert.throws(() => rng.restore({ ...rng.save(), increment: 2 }), /not a saved Rng/);
});

sample('a stall of any length leaves a save that opens', ({ FixedStepLoop }) => {
  const loop = new FixedStepLoop({ stepSeconds: 1 / 60, maxStepsPerFrame: 1 });
  assert.equal(loop.advance(Number.MAX_VALUE).steps, 1);
  loop.restore(throughJson(loop.save()));
  assert.ok(loop.droppedSteps > 1e300);
});

sample("another island's save is refused, also if one generator made both islands", (subject) => {
  const { game, io } = createWildIsle(subject, 'a');
  const saved = game.save();
  const second = new subject.WildIsle({ level: 'a', io, rng: subject.Rng.from(saved.rng) });
  assert.notDeepEqual(second.observe().island, game.observe().island);
  for (const other of [second, createWildIsle(subject, 'b').game])
    assert.throws(() => other.restore(saved), /not a save of this island/);
});
