import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { floats } from '../src/kernel/index.ts';
import type { GlimmerIsle, IsleInput } from '../src/kernel/isle/index.ts';
import { fixed } from '../src/math/fixed.ts';
import { eachFrame, heldInputs } from '../src/properties/index.ts';
import { isleInput } from './generators/inputs.ts';
import { createGlimmerIsle } from './generators/scenes.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

/** Rounds to 1/65536, ties away from zero. */
const quantize = (value: number) => (Math.sign(value) * Math.round(Math.abs(value) * 65536)) / 65536;

/** Each arithmetic, with how far one step goes in it, worked out here and not by the game's own code. */
const ARITHMETICS = [
  { title: 'on floats', numbers: floats, share: 0.5, stride: (input: number) => input * 2 * (1 / 60) },
  {
    title: 'in fixed point',
    numbers: fixed,
    share: 0.2,
    stride: (input: number) => quantize((quantize(input * 2) * 1092) / 65536),
  },
];

const wall = fc.record(
  { axis: fc.constantFrom('x' as const, 'z' as const), side: fc.constantFrom(1, -1) },
  { noNullPrototype: true },
);

const towards = (axis: 'x' | 'z', side: number): IsleInput =>
  axis === 'x' ? { dx: side, dz: 0 } : { dx: 0, dz: side };

/** From the far wall, 481 steps are enough in either arithmetic. */
function pushAt(isle: GlimmerIsle, axis: 'x' | 'z', side: number): void {
  for (let step = 0; step < 481; step++) isle.step(towards(axis, side));
}

for (const { title, numbers, share, stride } of ARITHMETICS) {
  property(
    `${title}, the cube's x and z are in [-8, 8] after every step`,
    { inputs: heldInputs(isleInput) },
    ({ inputs }, subject) => {
      const isle = createGlimmerIsle(subject, numbers);
      for (const input of eachFrame(inputs)) {
        isle.step(input);
        const { steps, x, z } = isle.observe();
        if (!(Math.abs(x) <= 8 && Math.abs(z) <= 8)) assert.fail(`At frame ${steps}, x = ${x} and z = ${z}.`);
      }
    },
    share,
  );

  property(
    `${title}, the cube is where an independent model says, bit for bit`,
    { inputs: heldInputs(isleInput) },
    ({ inputs }, subject) => {
      const isle = createGlimmerIsle(subject, numbers);
      const advance = (from: number, input: number) => {
        const to = from + stride(input);
        return Math.abs(to) > 8 ? 8 * Math.sign(to) : to;
      };
      let [modelX, modelZ] = [0, 0];
      for (const input of eachFrame(inputs)) {
        isle.step(input);
        modelX = advance(modelX, input.dx);
        modelZ = advance(modelZ, input.dz);
        const { steps, x, z } = isle.observe();
        if (!Object.is(x, modelX) || !Object.is(z, modelZ)) {
          assert.fail(`At frame ${steps} the cube is at (${x}, ${z}), not (${modelX}, ${modelZ}).`);
        }
      }
    },
    share,
  );

  property(
    `${title}, pushing at a wall rests exactly on it`,
    { inputs: heldInputs(isleInput, { minFrames: 0, maxFrames: 600 }), wall },
    ({ inputs, wall: { axis, side } }, subject) => {
      const isle = createGlimmerIsle(subject, numbers);
      for (const input of eachFrame(inputs)) isle.step(input);
      const across = axis === 'x' ? 'z' : 'x';
      const before = isle.observe()[across];
      pushAt(isle, axis, side);
      for (let step = 0; step < 3; step++) {
        assert.equal(isle.observe()[axis], 8 * side);
        assert.equal(isle.observe()[across], before);
        isle.step(towards(axis, side));
      }
    },
    share,
  );

  property(
    `${title}, turning back leaves the wall at once`,
    { inputs: heldInputs(isleInput, { minFrames: 0, maxFrames: 600 }), wall },
    ({ inputs, wall: { axis, side } }, subject) => {
      const isle = createGlimmerIsle(subject, numbers);
      for (const input of eachFrame(inputs)) isle.step(input);
      pushAt(isle, axis, side);
      isle.step(towards(axis, -side));
      assert.equal(isle.observe()[axis], 8 * side + stride(-side));
    },
    share,
  );

  sample(`${title}, one second at speed 2 ends two units away`, (subject) => {
    const isle = createGlimmerIsle(subject, numbers);
    for (let frame = 0; frame < 60; frame++) isle.frame(1 / 60, () => ({ dx: 1, dz: -1 }));
    const { x, z, vx, vz } = isle.observe();
    // 1/60 is 1092.27 units of fixed point, and the 0.27 is lost at every step.
    const tolerance = numbers === fixed ? 5e-4 : 1e-14;
    assert.ok(Math.abs(x - 2) < tolerance && Math.abs(z + 2) < tolerance, `The cube is at (${x}, ${z}).`);
    assert.deepEqual([vx, vz], [2, -2]);
  });
}
