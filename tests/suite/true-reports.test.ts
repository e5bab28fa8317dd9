import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { describeValues } from '../../src/properties/describe.ts';
import { command, propertyTests } from '../../src/properties/index.ts';
import { failureOf } from './failure-of.ts';

afterEach(() => vi.unstubAllEnvs());

const checking = (arbitraries, check, options?, settings?) =>
  failureOf((tests) => tests.property('it', arbitraries, check, options), settings);

const caseIn = (message) => message.match(/:\n {2}([\s\S]*?)\nWhat went wrong/)[1];

function drain({ moves }) {
  let total = 0;
  while (moves.length > 0) total += moves.pop();
  return total < 50;
}

test('a check that changes its value is reported with the value that it was given, shrunk', async () => {
  const moves = fc.array(fc.nat(1000), { minLength: 1, maxLength: 1 });
  const message = await checking({ moves }, drain);
  expect(caseIn(message)).toBe('moves: [50]');
  expect(await checking({ moves }, drain, {}, { HELIO_PATH: message.match(/HELIO_PATH=(\S+)/)[1] })).toBe(
    message,
  );
  expect(caseIn(await checking({ moves }, drain, { stored: [{ moves: [70] }] }))).toBe('moves: [70]');
});

test('whatever a check does to a constant is undone for the next case, and it stays the same object', async () => {
  const create = () => ({
    a: 1,
    b: [2],
    bag: new Map([[1, new Set([2])]]),
    bytes: Uint8Array.of(3),
    at: new Date(4),
  });
  const start = create();
  const check = ({ given }) => {
    expect(given).toBe(start);
    expect([given, Object.keys(given)]).toEqual([create(), Object.keys(create())]);
    delete given.a;
    given.a = given.b[5] = given.bytes[0] = given.extra = 9;
    given.bag.get(1).clear();
    given.bag.set(7, 7);
    given.at.setTime(9);
  };
  expect(await checking({ given: fc.constant(start) }, check)).toBeUndefined();
});

test("fast-check's own log of a run is kept", async () => {
  const check = ({ log }) => log.log('seen') ?? false;
  expect(caseIn(await checking({ log: fc.context() }, check))).toContain('seen');
});

test("a command's arguments are printed as they were given, and can be stored", async () => {
  const model = (args, run, options?) =>
    failureOf((tests) =>
      tests.modelProperty('it', () => ({ model: {}, real: {} }), { go: command(args, run) }, options),
    );
  const moves = fc.array(fc.nat(1000), { minLength: 1, maxLength: 1 });
  expect(caseIn(await model([moves], (_, __, moves) => drain({ moves })))).toBe('go([50])');

  const odd = [fc.constant('f(),g() /*replayPath="x"*/'), fc.record({ x: fc.constant(-0) })];
  const fails = (_, __, text, { x }) => !(text.startsWith('f(),g') && Object.is(x, -0));
  const call = caseIn(await model(odd, fails));
  expect(call).toBe(String.raw`go("f(),g() /*replayPath=\"x\"*/", {"x":-0})`);
  expect(await model(odd, fails, { stored: [[call]] })).toContain(
    `A stored counterexample fails:\n  ${call}\n`,
  );
  expect(caseIn(await model([fc.constant([NaN, new Set([1])])], () => false))).toBe('go([NaN,new Set([1])])');
});

test('a failure that its case does not explain says so, and gives the command for the whole search', async () => {
  let calls = 0;
  const message = await checking({ n: fc.nat() }, () => ++calls !== 20);
  expect(message).toContain('It did not fail when it was made again');
  expect(message).toMatch(/To repeat the search:\n.*HELIO_SEED/);
  expect(message).not.toContain('HELIO_PATH');
});

test('what is thrown is shown, whatever it is', async () => {
  const throwing = (error) =>
    checking({ n: fc.nat() }, () => {
      throw error;
    });
  expect(await throwing({ frame: 7 })).toContain('It threw {frame: 7}.');
  expect(await throwing(new RangeError())).toContain('RangeError, with no message');
});

test('values that differ are printed differently', () => {
  const span = { frames: 1, input: 0 };
  expect(
    describeValues({ odd: { 'a: 1, b': 2 }, peers: [[span], [span]], item: new (class Sword {})() }),
  ).toBe('odd: {"a: 1, b": 2}\npeers: [[1 × 0], [1 × 0]]\nitem: Sword {}');
});

test('under Stryker the seed is fixed, and the first failure is not called shrunk', async () => {
  const settings = { HELIO_SEED: '', CI: '', STRYKER_MUTATOR_WORKER: '0' };
  const run = () => checking({ n: fc.nat() }, ({ n }) => n < 1000, {}, settings);
  expect(await run()).toMatch(/^Counterexample:\n {2}n: \d{5,}/);
  expect(await run()).toBe(await run());
});

test('a search has ten minutes or its own limit, and none if it has more cases than usual', () => {
  const limitOf = (runs, options?) => {
    vi.stubEnv('HELIO_RUNS', runs);
    const declare = vi.fn();
    propertyTests(declare, import.meta.url).property('it', {}, () => {}, options);
    return declare.mock.calls[0][2];
  };
  expect([limitOf(''), limitOf('', { timeoutMs: 5 })]).toEqual([600_000, 5]);
  expect([limitOf('', { timeoutMs: Infinity }), limitOf('101')]).toEqual([2 ** 31 - 1, 2 ** 31 - 1]);
});
