import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isleInput } from '../../properties/generators/inputs.ts';
import { countFrames } from '../../src/contract/case.ts';
import { eachFrame, heldInputs } from '../../src/properties/index.ts';

/** The shrunk case in which moving by `speedOf` each frame passes `wall`. There is another wall just behind the start. */
function shortestWay(input, speedOf, wall: number, seed: number) {
  const staysInside = (spans) => {
    let x = 0;
    return spans.every(({ frames, input }) => {
      x = Math.max(0, x + frames * speedOf(input));
      return x <= wall;
    });
  };
  return fc.check(fc.property(heldInputs(input), staysInside), { seed }).counterexample?.[0];
}

const GAMES = [
  {
    name: 'a platformer',
    seeds: 200,
    input: fc.record({
      left: fc.boolean(),
      right: fc.boolean(),
      run: fc.boolean(),
      jump: fc.boolean(),
      weapon: fc.nat(8),
    }),
    speedOf: ({ left, right, run }) => (right - left) * (run ? 3 : 2),
    wall: 1200,
    minimal: { frames: 401, input: { left: false, right: true, run: true, jump: false, weapon: 0 } },
  },
  {
    name: 'a stick',
    input: fc.record({ x: fc.integer({ min: -127, max: 127 }), y: fc.integer({ min: -127, max: 127 }) }),
    speedOf: ({ y }) => -y,
    wall: 127 * 333,
    minimal: { frames: 334, input: { x: 0, y: -127 } },
  },
  {
    name: 'actions',
    input: fc.oneof(
      fc.constant({ type: 'wait' }),
      fc.record({ type: fc.constant('say'), text: fc.string() }),
      fc.record({ type: fc.constant('row'), strokes: fc.integer({ min: -2, max: 5 }) }),
    ),
    speedOf: ({ strokes = 0 }) => strokes,
    wall: 2500,
    minimal: { frames: 501, input: { type: 'row', strokes: 5 } },
  },
];

test.each(GAMES)('in $name, a far wall shrinks to one span of the exact length on every seed', (game) => {
  const { input, speedOf, wall, minimal, seeds = 200 } = game;
  for (let seed = 1; seed <= seeds; seed++)
    expect(shortestWay(input, speedOf, wall, seed), `seed ${seed}`).toEqual([minimal]);
});

test('a fault that takes two inputs in turn shrinks to those two', () => {
  const input = fc.record({ charge: fc.boolean(), fire: fc.boolean(), aim: fc.nat(359) });
  const neverFiresCharged = (spans) => {
    let charged = 0;
    return eachFrame(spans).every(({ charge, fire }) => {
      if (charge) charged++;
      return charge || !fire || charged < 90;
    });
  };
  for (let seed = 1; seed <= 3; seed++) {
    expect(fc.check(fc.property(heldInputs(input), neverFiresCharged), { seed }).counterexample?.[0]).toEqual(
      [
        { frames: 90, input: { charge: true, fire: false, aim: 0 } },
        { frames: 1, input: { charge: false, fire: true, aim: 0 } },
      ],
    );
  }
});

test('generated inputs are hundreds to thousands of frames long, and often reach a wall', () => {
  const cases = fc.sample(heldInputs(isleInput), { seed: 1, numRuns: 200 });
  const lengths = cases.map(countFrames);
  expect(Math.min(...lengths)).toBeGreaterThanOrEqual(300);
  expect(Math.max(...lengths)).toBeGreaterThan(2000);
  const reaching = cases.filter((runs) =>
    runs.some(({ frames, input }) => frames > 240 && Math.abs(input.dx) === 1),
  );
  expect(reaching.length).toBeGreaterThan(20);
});

test('one bound is enough, and what makes no sense is refused', () => {
  const lengths = (bounds) =>
    new Set(fc.sample(heldInputs(fc.boolean(), bounds), { seed: 1, numRuns: 3 }).map(countFrames));
  expect([lengths({ maxFrames: 20 }), lengths({ minFrames: 5000 })]).toEqual([
    new Set([20]),
    new Set([5000]),
  ]);
  for (const bounds of [
    { minFrames: -1 },
    { minFrames: 5, maxFrames: 4 },
    { maxFrames: 1.5 },
    { maxFrames: 1e9 },
  ])
    expect(() => heldInputs(fc.boolean(), bounds)).toThrow(/needs whole numbers/);
  expect(() => heldInputs([true, false])).toThrow(/needs an arbitrary/);
});
