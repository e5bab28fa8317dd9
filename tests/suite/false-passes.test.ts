import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import {
  assertSameState,
  assertSameTrace,
  command,
  eachFrame,
  heldInputs,
  levelNames,
  networkEvents,
} from '../../src/properties/index.ts';
import { failureOf } from './failure-of.ts';

afterEach(() => vi.unstubAllEnvs());

const setUp = () => ({ model: {}, real: {} });
const checking = (check, options?) =>
  failureOf((tests) => tests.property('it', { n: fc.nat() }, check, options));
const commanding = (run, options?) =>
  failureOf((tests) => tests.modelProperty('it', setUp, { go: command([], run) }, options));

test.each([
  [false, 'returned false.'],
  [0, 'returned 0.'],
  [null, 'returned null.'],
  ['', 'returned "".'],
  [NaN, 'returned NaN.'],
  [() => false, 'returned a function'],
  [(function* () {})(), 'returned a generator'],
  [[true, false], 'returned an array that holds false'],
  [[Promise.resolve(false)], 'returned an array of promises'],
  [{ expected: 1, actual: 2 }, 'returned { expected, actual }'],
  [fc.property(fc.nat(), () => false), "returned a property of fast-check's"],
  [new Error('It is off.'), 'It is off.'],
])('a check or a command that returns %o fails', async (result, message) => {
  expect(await checking(() => result)).toContain(message);
  expect(await checking(async () => result)).toContain(message);
  expect(await commanding(() => result)).toContain(message);
});

test('nothing, true, a count and what `expect` returns all pass', async () => {
  for (const run of [
    () => {},
    () => true,
    () => [].push(1),
    () => expect([1]).toContain(1),
    () => expect(1).to.equal(1),
  ])
    expect([await checking(run), await commanding(run)]).toEqual([undefined, undefined]);
});

test('an async setUp, and a command that gives a promise of any kind, are refused', async () => {
  const model = (start) =>
    failureOf((tests) => tests.modelProperty('it', start, { go: command([], () => {}) }));
  expect(await model(async () => setUp())).toContain('setUp returned a promise');
  expect(await model(() => ({ model: {}, game: {} }))).toContain('setUp must return { model, real }');
  // biome-ignore lint/suspicious/noThenProperty: a promise of another realm or library
  expect(await commanding(() => ({ then() {} }))).toContain('The command "go" returned a promise');
});

test('a stored case that would test nothing fails', async () => {
  expect(await checking(({ n }) => !(n < 0), { stored: [{ count: -1 }] })).toContain('has no "n"');
  expect(await checking(({ n }) => fc.pre(n >= 0), { stored: [{ n: -1 }] })).toContain(
    'fc.pre() turns it away',
  );
  expect(await commanding(() => {}, { stored: [['go(1)']] })).toContain('go(1) needs 0 JSON values');
  expect(await commanding(() => {}, { stored: [['go']] })).toContain('go needs 0 JSON values');
  expect(await commanding(() => {}, { stored: [['toString()']] })).toContain(
    'There is no command "toString"',
  );
});

test('a path to a case that fc.pre() turns away does not pass', async () => {
  const declare = (tests) => tests.property('it', { n: fc.nat() }, () => fc.pre(false));
  expect(await failureOf(declare, { HELIO_PATH: '0' })).toContain('leads to no case');
});

test('a game that clears its input still sees it held', async () => {
  const inputs = heldInputs(fc.record({ keys: fc.record({ jump: fc.boolean() }) }));
  const jumpsAtMost200 = ({ inputs }) => {
    let jumps = 0;
    for (const { keys } of eachFrame(inputs)) {
      if (keys.jump) jumps++;
      keys.jump = false;
    }
    return jumps <= 200;
  };
  expect(await failureOf((tests) => tests.property('it', { inputs }, jumpsAtMost200))).toContain(
    'inputs: 201 × {keys: {jump: true}}',
  );
});

test('no two frames and no two spans share an object that can change', () => {
  class Stick {
    axes = Float32Array.of(1);
  }
  const LEFT = Object.freeze({ dx: -1 });
  const input = {
    stick: new Stick(),
    held: new Set(['a']),
    touches: new Map([[1, [{ x: 0 }]]]),
    bytes: Buffer.of(1),
    at: new Date(0),
    shallow: Object.freeze([{}]),
  };
  const [first, second, third] = eachFrame([
    { frames: 2, input },
    { frames: 1, input: LEFT },
  ]);
  first.stick.axes[0] = first.bytes[0] = first.touches.get(1)[0].x = first.shallow[0].x = 9;
  first.held.clear();
  first.at.setTime(9);
  expect(second).toStrictEqual(input);
  expect([input.stick.axes[0], input.bytes[0], input.held.size, input.shallow]).toEqual([1, 1, 1, [{}]]);
  expect(third).toBe(LEFT);

  for (const spans of fc.sample(heldInputs(fc.constantFrom({ a: 0 }, { a: 1 })), { seed: 1, numRuns: 10 }))
    expect(new Set(spans.map(({ input }) => input)).size).toBe(spans.length);
});

test('inputs that differ only in their class are all played', () => {
  class Left {}
  class Right {}
  const cases = fc.sample(heldInputs(fc.constantFrom(new Left(), new Right())), { seed: 1, numRuns: 10 });
  expect(cases.some((spans) => new Set(spans.map(({ input }) => input.constructor)).size === 2)).toBe(true);
});

test('a trace does not pass on what it cannot see, even for one frame', () => {
  class Shot {
    #power = Math.random();
    get power() {
      return this.#power;
    }
  }
  const play = (see) => {
    for (let frame = 0; frame < 8; frame++) see({ shots: frame === 5 ? [new Shot()] : [] });
  };
  expect(() => assertSameTrace(play, play)).toThrow('Cannot compare private field #power of Shot at shots.0');
  const blind = (see) => see();
  expect(() => assertSameTrace(blind, blind)).toThrow('No frame was compared');
  expect(() => assertSameState(play, blind)).toThrow('Cannot compare a function');
});

test('arguments that would be passed over are refused', async () => {
  const hidden = new (class Pad {
    #x = 0;
    get x() {
      return this.#x;
    }
  })();
  expect(() => eachFrame([{ frames: 1, input: hidden }])).toThrow(
    'private field #x of Pad, which cannot be copied',
  );
  expect(() => eachFrame([{ dx: 1 }])).toThrow('{ frames, input } spans');
  expect(() => heldInputs(fc.nat(), 5000)).toThrow('{ minFrames, maxFrames }, not 5000');
  expect(() => heldInputs(fc.nat(), { maxLength: 5000 })).toThrow('cannot have "maxLength"');
  expect(() => levelNames('harbour')).toThrow('an array of names');
  expect(() => networkEvents(['a', 'b'], { ms: 1 })).toThrow('cannot have "ms"');
  expect(() => assertSameState(1, 1, ['id'])).toThrow('{ ignore }');
  expect(() => command(fc.nat(), () => {})).toThrow('an array of arbitraries');
  await expect(checking(() => {}, { numRuns: 1000 })).rejects.toThrow(
    '"numRuns", only share, stored, timeoutMs',
  );
  await expect(checking(() => {}, { timeoutMs: 0 })).rejects.toThrow('`timeoutMs` of "it" must be');
  await expect(failureOf((tests) => tests.property('it', fc.boolean(), () => {}))).rejects.toThrow(
    'an object of arbitraries',
  );
  await expect(failureOf((tests) => tests.modelProperty('it', setUp, {}))).rejects.toThrow(
    'at least one field',
  );
});
