import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { describeValues } from '../../src/properties/describe.ts';
import { describeFailure } from '../../src/properties/failure.ts';
import { command } from '../../src/properties/index.ts';
import { readPlan } from '../../src/properties/plan.ts';
import { runnerCommand } from '../../src/properties/runner-command.ts';
import { failureOf } from './failure-of.ts';

afterEach(() => vi.unstubAllEnvs());

/** A property that fails from `limit` up, and notes the cases it was given. */
const below =
  (limit, seen = [], options = {}) =>
  (tests) =>
    tests.property('it is small', { n: fc.nat(1e6) }, ({ n }) => seen.push(n) && n < limit, options);

test('CI takes a fixed seed, a local run a fresh one, and HELIO_SEED overrides both', () => {
  const seeds = (env: Record<string, string>) => new Set(Array.from({ length: 5 }, () => readPlan(env).seed));
  expect(seeds({ CI: 'true' }).size).toBe(1);
  expect(seeds({}).size).toBeGreaterThan(1);
  expect(seeds({ CI: 'false' }).size).toBeGreaterThan(1);
  expect(seeds({ CI: 'true', HELIO_SEED: '-7' })).toEqual(new Set([-7]));
});

test('HELIO_RUNS sets the number of cases, of which a costly property runs its share', async () => {
  const seen = [];
  expect(await failureOf(below(Infinity, seen, { share: 0.1 }), { HELIO_RUNS: '3000' })).toBeUndefined();
  expect(seen).toHaveLength(300);
});

test.each(['abc', '1:', ':1', '1::2', '-1', '1.5', '1:2@', 'stored:', 'stored:x', '99999999999'])(
  'HELIO_PATH=%s is refused',
  (path) => expect(() => readPlan({ HELIO_SEED: '1', HELIO_PATH: path })).toThrow(/^HELIO_PATH must be/),
);

test('HELIO_PATH without a seed is refused', () => {
  expect(() => readPlan({ HELIO_PATH: '1:2' })).toThrow(/without the HELIO_SEED/);
});

test('a path goes straight to the shrunk case, and runs no other', async () => {
  const message = await failureOf(below(1000));
  expect(message).toMatch(
    /^Counterexample, shrunk:\n {2}n: 1000\nWhat went wrong:\n {2}The check returned false/,
  );
  const settings = { HELIO_PATH: message.match(/HELIO_PATH='?([\d:]+)/)[1] };
  const seen = [];
  expect(await failureOf(below(1000, seen, { stored: [{ n: 5000 }] }), settings)).toBe(message);
  expect(await failureOf(below(Infinity, seen), settings)).toBeUndefined();
  expect(seen).toEqual([1000, 1000]);
});

test.each(['0:5000', '0:5000:0', 'stored:0'])(
  'the path %s leads nowhere, and does not pass',
  async (path) => {
    expect(await failureOf(below(Infinity), { HELIO_PATH: path })).toContain(
      'leads to no case of "it is small"',
    );
  },
);

test('an async check is awaited, and an async command is refused', async () => {
  const later = (tests) => tests.property('later', { n: fc.nat() }, async ({ n }) => n < 7);
  expect(await failureOf(later)).toContain('n: 7\n');
  const commands = { fetch: command([], async () => {}) };
  const model = (tests) => tests.modelProperty('model', () => ({ model: {}, real: {} }), commands);
  expect(await failureOf(model)).toContain('The command "fetch" returned a promise');
});

test('a property that would run no case does not pass', async () => {
  expect(
    await failureOf((tests) => tests.property('none', { n: fc.nat() }, () => fc.pre(false), { share: 0.01 })),
  ).toContain('Only 0 cases of "none" ran');
  await expect(failureOf(below(1, [], { share: 0 }))).rejects.toThrow(/`share` of "it is small" must be/);
});

const NAME = String.raw`it's \(so\)`;

test.each([
  [
    { VITEST: 'true' },
    [],
    'file:///game/a%20b.test.ts',
    String.raw`npx vitest run 'a b.test.ts' -t 'it'\''s \(so\)'`,
  ],
  [
    { JEST_WORKER_ID: '1' },
    [],
    '/game/test/a.js',
    String.raw`npx jest --runTestsByPath test/a.js -t 'it'\''s \(so\)'`,
  ],
  [
    {},
    ['--inspect', '--import', 'tsx'],
    '/else/a.ts',
    String.raw`node --import tsx --test --test-name-pattern 'it'\''s \(so\)' /else/a.ts`,
  ],
])("the command is the running runner's: %j", (env, execArgv, file, expected) => {
  expect(runnerCommand({ env, execArgv, platform: 'linux', cwd: () => '/game' }, file, NAME)).toBe(expected);
});

test('on Windows the command is for PowerShell', () => {
  const windows = { env: { VITEST: 'true' }, execArgv: [], platform: 'win32', cwd: () => 'C:\\game' };
  const found = { text: '', error: 'no', place: { kind: 'stored', index: 0 } } as const;
  expect(describeFailure(found, 5, runnerCommand(windows, 'file:///C:/game/a.ts', NAME), 'win32')).toContain(
    String.raw`$env:HELIO_SEED='5'; $env:HELIO_PATH='stored:0'; npx vitest run a.ts -t 'it''s \(so\)'; Remove-Item`,
  );
});

test('a counterexample keeps what a terminal or JSON would hide', () => {
  expect(
    describeValues({ level: '\ud800\n', at: [-0, { a: null }], odd: [NaN, undefined, 1n, new Set([1])] }),
  ).toBe('level: "\\ud800\\n"\nat: [-0, {a: null}]\nodd: [NaN, undefined, 1n, new Set([1])]');
});
