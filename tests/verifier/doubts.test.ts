import { check, Refusal } from 'helio-verify';
import { describe, expect, test } from 'vitest';
import { checkSource, game, project } from './project.ts';

const QUICK = { checks: ['repeat'], runs: 3, frames: 300 };

describe('what proves nothing is no pass', () => {
  test('private fields, until they are ignored', async () => {
    const source = (more) =>
      game(`create: () => ({ x: 0, purse: new Purse() }), ${more}`, 'class Purse { #gold = Math.random(); }');
    expect((await checkSource(source(''), QUICK)).result).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('`purse`'),
    });
    expect((await checkSource(source("ignore: ['purse']"), QUICK)).report.verdict).toBe('match');
  });

  test('an engine that was asked for and cannot be found', async () => {
    const options = { ...QUICK, checks: ['engines'], engines: ['./no-such-node'] };
    expect((await checkSource(game(), options)).report.verdict).toBe('inconclusive');
  });

  test('a locale that does not take effect', async () => {
    const { result } = await checkSource(game('', "process.env.TZ = 'UTC';"), {
      ...QUICK,
      checks: ['locale'],
    });
    expect(result).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('did not take effect'),
    });
  });
});

test.each([
  [game('save: (world) => world'), '`save` is there without `load`'],
  [game('obsreve: (world) => world'), 'did you mean `observe`?'],
  [game('loop() {}'), '`loop` needs an `observe`'],
  [game("skip: { repaet: 'no' }"), 'not a check'],
  [game('input: fc.record({ at: fc.date() })'), 'a Date as field at'],
  [game('input: fc.constant(NaN)'), 'generated NaN'],
  [game('observe: async (world) => world'), '`observe` returned a promise'],
  [game('invariants: { late: async () => false }'), 'returned a promise'],
  [game("ignore: ['a..b']"), 'a..b'],
  [game('', "throw new Error('no assets');"), 'importing it threw Error: no assets, at '],
  ['export const name = 1;', 'no default export'],
  ['export default {', 'does not build'],
])('a mistake in a simulation is named: %#', async (source, message) => {
  const error = await checkSource(source, { runs: 1, checks: ['repeat', 'invariants'] }).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toContain('game.mjs');
  expect(error.message).toContain(message);
});

test.each([
  [{ rnus: 5 }, 'did you mean `runs`?'],
  [{ frames: 10_000_001 }, 'from 1 to 10000000'],
  [{ runs: 1.5 }, 'whole number'],
  [{ checks: ['repaet'] }, 'one or more of repeat'],
  [{ shard: { index: 3, count: 2 } }, 'count of shards'],
  [{ engines: ['deno'] }, 'Unknown engine'],
])('the option %o is refused', async (options, message) => {
  await expect(check(project().write('game.mjs', game()), options)).rejects.toThrow(message);
});
