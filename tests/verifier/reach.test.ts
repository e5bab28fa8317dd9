import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { checkFile, checkSource, game, helio, project } from './project.ts';

const QUICK = { runs: 1, frames: 20, checks: ['repeat'] };
const place = ({ file, line, name }) => `${basename(file)}:${line} ${name}`;

const RULES = `\uFEFF${[
  'export enum Kind { A, B }',
  'export function unused(): number {',
  '  return Math.random();',
  '}',
  'export const next = (x: number) => x + Kind.B;',
].join('\r\n')}`;
const OLD = `'use strict';
exports.roll = function (x) {
  if (x < 0) return require('node:crypto').randomInt(2);
  return x;
};`;

test.each([
  ['as it is', '', {}],
  ['with isolate', 'isolate: true,', {}],
  ['through Vite', '', { 'vite.config.mjs': 'export default {};', 'package.json': '{}' }],
])("only the user's own code is counted, in second runs too: %s", async (_, fields, files) => {
  const { path } = project({
    ...files,
    'rules.ts': RULES,
    'old.cjs': OLD,
    'lazy.mjs': 'export const started = Date.now();',
    'node_modules/dice/package.json': '{}',
    'node_modules/dice/index.js': 'exports.dice = () => Math.random();',
    'game.mjs': game(
      `${fields} levels: ['a', 'b'], save: (world) => world.x, load: (x) => ({ x }),
      step(world) { world.x = abs(roll(next(world.x))); if (world.x < 0) import('./lazy.mjs').then(dice); },`,
      "import { next } from './rules.ts'; import { roll } from './old.cjs'; import { dice } from 'dice'; import 'helio-verify/math'; const { abs } = Math;",
    ).replace(/ {2}step\(world, input.*/, ''),
  });
  const { report } = await checkFile(path('game.mjs'), { ...QUICK, checks: ['restore'], level: 'a' });
  expect(report).toMatchObject({
    verdict: 'match',
    reach: { longestFrames: 20, levels: { played: 1, of: 2 } },
  });
  expect(report.reach.lines).toEqual({ ran: 8, of: 12 });
  expect(report.reach.neverRan.map(place).sort()).toEqual([
    'game.mjs:9 step',
    'lazy.mjs:1 (top level)',
    'old.cjs:3 roll',
    'rules.ts:2 unused',
  ]);
  expect(report.sources.map(place)).toEqual([
    'lazy.mjs:1 Date.now',
    'old.cjs:3 crypto.randomInt',
    'rules.ts:3 Math.random',
  ]);
});

test('a function keeps its text, and a throw its line and its message', async () => {
  const source = game(`step(world) {
    if (String((a) => a ? 1 : 2) !== '(a) => a ? 1 : 2') return;
    world.x = (world.a || world.b || world.c || world.d || [1])
      .map(structuredClone.bind(null, () => 1, {}))
      .concat(2)
      .concat(3)
      .concat(4);
  }`);
  const { report, result } = await checkSource(source, QUICK);
  expect(result.reason).toContain('() => 1 could not be cloned');
  expect(result.thrownAt.line).toBe(11);
  expect(report.reach.lines.ran).toBeGreaterThan(0);
});

test('a module that cannot be instrumented is checked as it is, with a warning', async () => {
  const { path } = project({
    'deep.mjs': `export const sum = (x) => ${'x + '.repeat(20_000)}x;`,
    'game.mjs': game('create: () => ({ x: sum.length })', "import { sum } from './deep.mjs';"),
  });
  const { report } = await checkFile(path('game.mjs'), QUICK);
  expect(report).toMatchObject({ verdict: 'match', reach: { longestFrames: 20 } });
  expect(report.warnings.join()).toMatch(/it is not known which lines of \S*deep.mjs ran/);
});

test('--coverage writes one file for several simulations', async () => {
  const using = (sign) => game(`create: () => ({ x: side(${sign}) })`, "import { side } from './side.mjs';");
  const { folder, path } = project({
    'side.mjs': 'export function side(x) {\n  if (x > 0) return 1;\n  return 2;\n}',
    'a.mjs': using(1),
    'b.mjs': using(-1),
  });
  const flags = ['--seed', '1', '--runs', '1', '--checks', 'repeat', '--coverage', 'out/lcov.info'];
  const { status, stdout } = await helio(folder, 'check', 'a.mjs', 'b.mjs', ...flags);
  expect(status).toBe(0);
  expect(stdout).toMatch(/side.mjs:3 +the rest[\s\S]*side.mjs:2 +an `if`/);
  const lcov = readFileSync(path('out/lcov.info'), 'utf8');
  expect(lcov.match(/^SF:.*/gm)).toEqual(['SF:a.mjs', 'SF:b.mjs', 'SF:side.mjs']);
  expect(lcov).toMatch(/DA:2,1\nDA:3,1\nLF:3\nLH:3\nend_of_record\n$/);
});
