import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { FixedStepLoop } from '../src/kernel/index.ts';
import { command } from '../src/properties/index.ts';
import { family } from './runner/family.ts';

const { property, modelProperty, sample } = family(import.meta.url);

const LOOP = { stepSeconds: 1 / 60, maxStepsPerFrame: 4 };

/** Time in hundredths of a step, where the arithmetic is exact. */
interface Accumulator {
  hundredths: number;
  droppedSteps: number;
}

function advance(model: Accumulator, loop: FixedStepLoop, hundredths: number): void {
  const due = Math.floor((model.hundredths + hundredths) / 100);
  const expected = { steps: Math.min(due, 4), droppedSteps: Math.max(0, due - 4) };
  model.hundredths = (model.hundredths + hundredths) % 100;
  model.droppedSteps += expected.droppedSteps;
  assert.deepEqual(loop.advance(hundredths / 6000), expected);
  assert.equal(loop.droppedSteps, model.droppedSteps);
  assert.ok(
    loop.alpha >= 0 && Math.abs(loop.alpha - model.hundredths / 100) < 1e-6,
    `alpha is ${loop.alpha}.`,
  );
  assert.ok(Math.abs(loop.remainderSeconds - model.hundredths / 6000) < 1e-8);
}

modelProperty(
  'the step accumulator agrees with whole-number arithmetic on steps, drops and remainder',
  ({ FixedStepLoop }) => ({ model: { hundredths: 0, droppedSteps: 0 }, real: new FixedStepLoop(LOOP) }),
  {
    advance: command([fc.nat(600)], advance),
    stall: command([fc.nat(1e8)], advance),
    finishStep: command([], (model: Accumulator, loop: FixedStepLoop) =>
      advance(model, loop, 100 - model.hundredths),
    ),
    rollBack: command([fc.nat(600)], (model: Accumulator, loop: FixedStepLoop, hundredths: number) => {
      const saved = loop.save();
      advance({ ...model }, loop, hundredths);
      loop.restore(saved);
      advance(model, loop, 0);
    }),
  },
);

property(
  'differences of a 60 Hz clock give exactly one step a frame, wherever the clock started',
  { startMs: fc.oneof({ withCrossShrink: true }, fc.nat(1e6), fc.integer({ min: 0, max: 2e12 })) },
  ({ startMs }, { FakeClock, FixedStepLoop }) => {
    const clock = new FakeClock(startMs);
    const loop = new FixedStepLoop(LOOP);
    for (let frame = 1; frame <= 3600; frame++) {
      const beforeMs = clock.now();
      clock.advance(1000 / 60);
      const { steps } = loop.advance((clock.now() - beforeMs) / 1000);
      if (steps !== 1) assert.fail(`Frame ${frame} ran ${steps} steps.`);
    }
  },
  0.5,
);

property(
  'a second of frames reads exactly 1000 ms on the fake clock, at any frame rate',
  {
    hertz: fc.constantFrom(60, 24, 30, 75, 90, 120, 144, 165, 240),
    startMs: fc.integer({ min: 0, max: 2e12 }),
  },
  ({ hertz, startMs }, { FakeClock }) => {
    const clock = new FakeClock(startMs);
    for (let second = 1; second <= 10; second++) {
      for (let frame = 0; frame < hertz; frame++) clock.advance(1000 / hertz);
      assert.equal(clock.now(), startMs + 1000 * second);
    }
  },
);

property(
  'the fake clock reads the sum of its advances to the nanosecond',
  { advancesNs: fc.array(fc.nat(), { maxLength: 200, size: 'max' }) },
  ({ advancesNs }, { FakeClock }) => {
    const clock = new FakeClock();
    let totalNs = 0;
    for (const ns of advancesNs) {
      clock.advance(ns / 1e6);
      totalNs += ns;
      assert.equal(clock.now(), totalNs / 1e6);
    }
  },
);

sample(
  'time that is negative or not finite is refused, and changes nothing',
  ({ FakeClock, FixedStepLoop }) => {
    const clock = new FakeClock(5);
    const loop = new FixedStepLoop(LOOP);
    for (const bad of [-1e-9, NaN, Infinity, -Infinity]) {
      assert.throws(() => clock.advance(bad), RangeError);
      assert.throws(() => loop.advance(bad), RangeError);
    }
    assert.deepEqual([clock.now(), loop.alpha], [5, 0]);
    assert.throws(
      () => new FakeClock(Number.MAX_VALUE).advance(Number.MAX_VALUE),
      /^RangeError: The clock's time/,
    );
  },
);
