import { readFileSync } from 'node:fs';
import { check, formatReport } from 'helio-verify';
import { expect, test } from 'vitest';
import { fixture, lineAt, project } from './project.ts';

const LOOT = 'world.loot += Math.random();';
const STAMP = 'if (input) world.stamp = Date.now();';
const RARE = 'if (world.tick === 30) world.rare = Math.random();';

const game = (lines, more = '') => `import * as fc from 'fast-check';
export default {
  name: 'chest',
  input: fc.boolean(),
  create: () => ({ tick: 0, loot: 0 }),
  step(world, input) {
    world.tick++;
    ${lines.join('\n    ')}
  },
  ${more}
};`;

function open(source) {
  const made = project({ 'game.mjs': source });
  const baseline = made.path('baseline.json');
  const options = { seed: 1, runs: 3, frames: 40, checks: ['repeat', 'locale'], baseline };
  const run = (more) => check(made.path('game.mjs'), { ...options, out: project().folder, ...more });
  return { ...made, baseline, run, entries: () => JSON.parse(readFileSync(baseline, 'utf8')).faults };
}

const listed = ({ faults }) => faults.map(({ cause, known = false }) => [lineAt(cause).trim(), known]).sort();

test('known faults pass, also on moved lines; a new one fails; a fixed one is named and then dropped', async () => {
  const { run, write, entries } = open(game([LOOT, STAMP]));
  expect(await run({ updateBaseline: true })).toMatchObject({
    verdict: 'match',
    baseline: { updated: true },
  });
  expect(entries()).toHaveLength(2);

  write('game.mjs', `\n\n${game(['// moved', STAMP, '', LOOT])}`);
  const moved = await run({ seed: 2 });
  expect(moved).toMatchObject({ verdict: 'match', baseline: { fixed: [] } });
  expect(listed(moved)).toEqual([
    [STAMP, true],
    [LOOT, true],
  ]);
  expect(formatReport(moved, { color: false })).toMatch(
    /✓ repeat[\s\S]*2 known faults, in .*baseline\.json[\s\S]*✓ match/,
  );

  write('game.mjs', game([LOOT, RARE]));
  const changed = await run();
  expect(changed).toMatchObject({ verdict: 'diverged', baseline: { fixed: [{ at: `game.mjs: ${STAMP}` }] } });
  expect(listed(changed)).toEqual([
    [RARE, false],
    [LOOT, true],
  ]);
  expect(lineAt(changed.checks[0].cause).trim()).toBe(RARE);
  expect(entries()).toHaveLength(2);

  await run({ updateBaseline: true });
  expect(entries().map(({ at }) => at)).toEqual([`game.mjs: ${RARE}`, `game.mjs: ${LOOT}`]);
});

test('a copy of a known line is a new fault', async () => {
  const { run, write } = open(game([LOOT]));
  await run({ updateBaseline: true });
  write('game.mjs', game([LOOT, 'if (world.tick > 9)', LOOT]));
  const report = await run();
  expect([report.verdict, listed(report)]).toEqual([
    'diverged',
    [
      [LOOT, false],
      [LOOT, true],
    ],
  ]);
});

test('a check that a known fault ends is not said to match, and one that does not run keeps its entries', async () => {
  const rules = 'invariants: { short: ({ tick }) => tick < 20 },';
  const { run, entries } = open(game(['world.loot += input;'], rules));
  await run({ updateBaseline: true, checks: ['repeat', 'invariants'] });
  expect(await run({ checks: undefined })).toMatchObject({
    verdict: 'match',
    faults: [{ invariant: 'short', known: true }],
    checks: expect.arrayContaining([expect.objectContaining({ check: 'invariants', verdict: 'skipped' })]),
  });
  expect((await run({ updateBaseline: true })).baseline.fixed).toEqual([]);
  expect(entries()).toHaveLength(1);
});

test('a fault whose source is vouched for is not fixed', async () => {
  const { run, entries } = open(game([LOOT, STAMP]));
  await run({ updateBaseline: true });
  expect((await run({ updateBaseline: true, hold: ['random'] })).baseline.fixed).toEqual([]);
  expect(entries()).toHaveLength(2);
});

test('a file that is no baseline is refused and left alone, and so is one that is missing', async () => {
  const { run, write, baseline } = open(game([LOOT]));
  await expect(run()).rejects.toThrow(/does not exist. Add --update-baseline/);
  write('baseline.json', '{ "name": "mine" }');
  await expect(run({ updateBaseline: true })).rejects.toThrow(/baseline\.json is not a baseline/);
  expect(readFileSync(baseline, 'utf8')).toBe('{ "name": "mine" }');
});

test('the stored sample still knows its faults', async () => {
  const baseline = fixture('formats/baseline-1/baseline.json');
  const report = await check(fixture('formats/baseline-1/game.mjs'), {
    baseline,
    runs: 2,
    out: project().folder,
  });
  expect(report).toMatchObject({ verdict: 'match', faults: [{ known: true }, { known: true }] });
});

const SHARING = { checks: ['repeat', 'interleave', 'process'] };
const sharing = (lines) => `let nextId = 0;\nlet combo = 0;\n${game(lines)}`;
const ID = 'world.id = nextId++;';
const named = ({ faults }) => faults.map(({ cause, known = false }) => [cause.name, known]).sort();

test.each([
  ['later', 'if (world.tick === 30) world.combo = combo++;'],
  ['in the same frame', 'world.combo = combo++;'],
])('a known shared variable does not hide a new one that shows %s', async (_, line) => {
  const { run, write, entries } = open(sharing([ID]));
  expect((await run({ ...SHARING, updateBaseline: true })).verdict).toBe('match');
  write('game.mjs', sharing([ID, line]));
  const report = await run(SHARING);
  expect([report.verdict, named(report)]).toEqual([
    'diverged',
    [
      ['combo', false],
      ['nextId', true],
    ],
  ]);
  expect(JSON.stringify(report)).not.toContain('"shared":');

  await run({ ...SHARING, updateBaseline: true });
  expect(entries()).toHaveLength(2);
  expect(await run({ ...SHARING, seed: 2 })).toMatchObject({ verdict: 'match', baseline: { fixed: [] } });
});

test('a known fault that ends only its own check leaves that one skipped, and the others count', async () => {
  const { run } = open(game(['world.loot += input;'], 'view(world) { world.loot++; },'));
  const checks = undefined;
  await run({ checks, updateBaseline: true });
  const report = await run({ checks });
  expect(report).toMatchObject({ verdict: 'match', faults: [{ known: true }] });
  expect(formatReport(report, { color: false })).toMatch(/- view +skipped .*baseline/);
});

test('it holds when the simulation gets another name, as a page does in another checkout', async () => {
  const { run, write } = open(game([LOOT]));
  await run({ updateBaseline: true });
  write('game.mjs', game([LOOT]).replace('chest', 'clone'));
  expect(await run()).toMatchObject({ verdict: 'match', faults: [{ known: true }] });
});

test('an entry whose moves are no longer allowed is not called fixed while its line is there', async () => {
  const dealing = (card, line) => game([line], `input: undefined, moves: () => ['${card}'],`);
  const { run, write, entries } = open(dealing('ace', RARE));
  await run({ updateBaseline: true });
  write('game.mjs', dealing('king', RARE));
  const report = await run({ frames: 10, updateBaseline: true });
  expect([report.baseline.fixed, entries().length]).toEqual([[], 1]);
  expect(report.warnings).toContainEqual(expect.stringContaining(RARE));
  write('game.mjs', dealing('king', ''));
  expect((await run({ frames: 10 })).baseline.fixed).toHaveLength(1);
});
