import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { Rng } from '../src/kernel/index.ts';
import { assertSameState } from '../src/properties/index.ts';
import { anyName, anySeed } from './generators/texts.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

const labels = fc.uniqueArray(anyName, { minLength: 1, maxLength: 5 });
const turns = fc.array(fc.nat(5), { maxLength: 100, size: 'max' });

const draw = (rng: Rng, count: number) => Array.from({ length: count }, () => rng.nextU32());

for (const method of ['split', 'stream'] as const) {
  property(
    `any interleaving of draws leaves alone the numbers of a parent and of each child made by ${method}()`,
    { seed: anySeed, labels, turns },
    ({ seed, labels, turns }, { Rng }) => {
      const createAll = () => {
        const parent = new Rng(seed);
        return [parent, ...labels.map((label) => parent[method](label))];
      };
      const together = createAll();
      const drawn = together.map((): number[] => []);
      for (const turn of turns) {
        const at = turn % together.length;
        drawn[at]?.push((together[at] as Rng).nextU32());
      }
      for (const [at, numbers] of drawn.entries()) {
        assert.deepEqual(numbers, draw(createAll()[at] as Rng, numbers.length));
      }
    },
  );

  sample(`labels give distinct, uncorrelated children through ${method}()`, ({ Rng }) => {
    const names = [
      '',
      'loot',
      'fx',
      'Loot',
      'toll',
      '微光',
      ...Array.from({ length: 18 }, (_, n) => `unit${n}`),
    ];
    const length = 2048;
    const children = names.map((name) => draw(new Rng(42)[method](name), length));
    const series = [draw(new Rng(42), length), ...children].map((all) => all.map((n) => n / 2 ** 32 - 0.5));
    for (const [at, a] of series.entries()) {
      for (const b of series.slice(0, at)) {
        // A uniform draw has variance 1/12, so this is a standard normal score.
        const score =
          (12 * a.reduce((sum, value, n) => sum + value * (b[n] as number), 0)) / Math.sqrt(length);
        assert.ok(Math.abs(score) < 4.5, `"${names[at - 1]}" is ${score} deviations from independent.`);
      }
    }
  });
}

property(
  'split() takes one draw from the parent and makes a new generator at each call',
  { seed: anySeed, label: anyName },
  ({ seed, label }, { Rng }) => {
    const parent = new Rng(seed);
    assert.notEqual(parent.split(label), parent.split(label));
    assert.deepEqual(draw(parent, 2), draw(new Rng(seed), 4).slice(2));
  },
);

property(
  'named streams ignore the order of creation and the draws of their parent',
  { seed: anySeed, labels, parentDraws: fc.nat(5) },
  ({ seed, labels, parentDraws }, { Rng }) => {
    const [forwards, backwards] = [new Rng(seed), new Rng(seed)];
    const first = labels.map((label) => draw(forwards.stream(label), 3));
    const fromParent = draw(backwards, parentDraws);
    const second = labels.toReversed().map((label) => draw(backwards.stream(label), 3));
    assert.deepEqual(second.reverse(), first);
    assert.deepEqual(draw(forwards, parentDraws), fromParent);
    assertSameState(forwards, backwards);
    assertSameState(forwards.save(), backwards.save());
  },
);

property(
  'asking for a name again gives the same, continuing stream',
  { seed: anySeed, label: anyName },
  ({ seed, label }, { Rng }) => {
    const parent = new Rng(seed);
    const piecemeal = [parent.stream(label).nextU32(), parent.stream(label).nextU32()];
    assert.deepEqual(piecemeal, draw(new Rng(seed).stream(label), 2));
  },
);

sample('named streams do not run into one another, where children of split() can', ({ Rng }) => {
  const parent = new Rng(61953241);
  const [loot, fx] = [draw(parent.split('loot'), 20), draw(parent.split('fx'), 20)];
  assert.equal(loot.filter((value) => fx.includes(value)).length, 17);

  // The first two have one FNV-1a hash.
  const names = [
    'costarring',
    'liquid',
    'loot',
    'fx',
    '',
    '\0',
    ...Array.from({ length: 194 }, (_, n) => `${n}`),
  ];
  const streams = [...names.map((name) => parent.stream(name)), parent.stream('fx').stream('fx'), parent];
  const pairs = new Set<string>();
  for (const stream of streams) {
    const values = draw(stream, 201);
    for (let at = 0; at < 200; at++) pairs.add(`${values[at]},${values[at + 1]}`);
  }
  assert.equal(pairs.size, streams.length * 200);
  const increments = streams.map((stream) => stream.save().increment);
  assert.equal(new Set(increments).size, streams.length);
  for (const increment of increments) {
    const changes = ((increment ^ (increment >>> 1)) >>> 0).toString(2).replaceAll('0', '').length;
    assert.ok(increment % 2 === 1 && changes >= 12, `${increment} is even or poorly mixed.`);
  }
});

sample('named streams keep their pinned values', ({ Rng }) => {
  assert.deepEqual(draw(new Rng(42).stream('loot'), 3), [1212292786, 1650972213, 4177521349]);
  assert.deepEqual(draw(new Rng(42).stream('fx'), 3), [3408767497, 1321020343, 2105759444]);
  assert.deepEqual(draw(new Rng(42).stream(''), 3), [1425634873, 2586301807, 3582668294]);
  assert.deepEqual(
    draw(new Rng(61953241).stream('微光').stream('🌊'), 3),
    [1053124063, 4222593763, 1408874345],
  );
  // Enough names that some increments have too few changes of bit, and are mixed again.
  const firsts = Array.from({ length: 500 }, (_, n) => new Rng(42).stream(`${n}`).nextU32());
  assert.equal(
    firsts.reduce((sum, value) => sum + value),
    1069997719295,
  );
});

property(
  'a generator loaded from JSON goes on alike, named streams included',
  { seed: anySeed, labels, turns },
  ({ seed, labels, turns }, { Rng }) => {
    const pick = (rng: Rng, turn: number) =>
      labels.slice(0, turn).reduce((at, label) => at.stream(label), rng);
    const original = new Rng(seed);
    for (const turn of turns) pick(original, turn).nextU32();
    const loaded = Rng.from(JSON.parse(JSON.stringify(original.save())));
    assertSameState(original, loaded);
    for (const turn of turns) assert.equal(pick(loaded, turn).nextU32(), pick(original, turn).nextU32());
  },
);

property(
  'restoring in place rewinds every stream handed out, even one younger than the save',
  { seed: anySeed, older: labels, younger: labels, askAgain: fc.boolean() },
  ({ seed, older, younger, askAgain }, { Rng }) => {
    const [rolled, untouched] = [new Rng(seed), new Rng(seed)];
    for (const rng of [rolled, untouched]) for (const label of older) rng.stream(label).nextU32();
    const saved = rolled.save();
    const held = younger.map((label) => rolled.stream(label));
    const drawAll = (streams: Rng[]) => streams.map((stream) => stream.nextU32());
    const expected = drawAll(held);
    rolled.restore(saved);
    assertSameState(untouched, rolled);
    assertSameState(saved, rolled.save());
    assert.deepEqual(drawAll(askAgain ? younger.map((label) => rolled.stream(label)) : held), expected);
    drawAll(younger.map((label) => untouched.stream(label)));
    assertSameState(untouched.save(), rolled.save());
  },
);

const span = fc.oneof(fc.integer({ min: 1, max: 100 }), fc.integer({ min: 1, max: 2 ** 32 }));

property(
  'nextInt() is a whole number in [lo, hi), and nextFloat() is a draw over 2^32',
  { seed: anySeed, lo: fc.integer({ min: -(2 ** 53 - 1), max: 2 ** 53 - 2 ** 33 }), span },
  ({ seed, lo, span }, { Rng }) => {
    const rng = new Rng(seed);
    assert.equal(rng.nextFloat(), new Rng(seed).nextU32() / 2 ** 32);
    for (let count = 0; count < 20; count++) {
      const value = rng.nextInt(lo, lo + span);
      assert.ok(Number.isInteger(value) && value >= lo && value < lo + span, `${value} is out of range.`);
    }
  },
);

property(
  'nextInt() draws again exactly when a draw falls in the uneven top of the range',
  { seed: anySeed, span: fc.constantFrom(3 * 2 ** 30, 2 ** 31 + 1, 2 ** 32 - 1, 2 ** 32, 2 ** 31, 6, 1) },
  ({ seed, span }, { Rng }) => {
    const rng = new Rng(seed);
    const inWholeSpan = (value: number) => (Math.floor(value / span) + 1) * span <= 2 ** 32;
    for (const value of draw(new Rng(seed), 50).filter(inWholeSpan)) {
      assert.equal(rng.nextInt(0, span), value % span);
    }
  },
);

property(
  'in a span over 2^31, nextInt() keeps the draw just below the span and not the one equal to it',
  { seed: anySeed },
  ({ seed }, { Rng }) => {
    const first = new Rng(seed).nextU32();
    fc.pre(first > 2 ** 31);
    assert.equal(new Rng(seed).nextInt(0, first + 1), first);
    const next = draw(new Rng(seed), 50).find((value) => value < first);
    assert.equal(new Rng(seed).nextInt(0, first), next);
  },
  0.2,
);

sample('a stream that was held through a restore is in later saves, however deep it lies', ({ Rng }) => {
  const rng = new Rng(1);
  const saved = rng.save();
  const held = rng.stream('units').stream('ann');
  const parent = rng.stream('units');
  rng.restore(saved);
  parent.stream('ann').nextU32();
  assert.equal(Rng.from(rng.save()).stream('units').stream('ann').nextU32(), held.nextU32());
});

sample('nextInt() is unbiased, over a die and over a span of 3 * 2^30', ({ Rng }) => {
  for (const span of [6, 3 * 2 ** 30]) {
    for (const rng of [new Rng(1), new Rng(1).stream('dice')]) {
      const counts = [0, 0, 0, 0, 0, 0];
      for (let n = 0; n < 30_000; n++) (counts[Math.floor((rng.nextInt(0, span) * 6) / span)] as number)++;
      const chiSquared = counts.reduce((sum, count) => sum + (count - 5000) ** 2 / 5000, 0);
      // The 0.999 quantile for five degrees of freedom.
      assert.ok(chiSquared < 20.52, `The sixths of ${span} got ${counts.join(', ')}.`);
    }
  }
});

sample(
  'a seed is taken as a uint32, and bad bounds and labels are refused without taking a draw',
  ({ Rng }) => {
    assert.deepEqual(draw(new Rng(-1), 3), draw(new Rng(2 ** 32 - 1), 3));
    for (const zero of [0, 2 ** 32]) assert.deepEqual(draw(new Rng(zero), 3), draw(new Rng(0x9e3779b9), 3));
    const rng = new Rng(1);
    const bounds = [
      [1, 1],
      [2, 1],
      [0.5, 2],
      [0, 1.5],
      [0, NaN],
      [2 ** 53 - 2, 2 ** 53],
      [0, 2 ** 32 + 1],
    ] as const;
    for (const [lo, hi] of bounds)
      assert.throws(() => rng.nextInt(lo, hi), new RegExp(`^RangeError: nextInt\\(${lo}, ${hi}\\)`));
    for (const method of ['split', 'stream'] as const)
      assert.throws(() => rng[method](1 as never), TypeError);
    assertSameState(new Rng(1), rng);
  },
);
