import { expect, test } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { demanding, expectMatch, installed } from './packages.ts';
import { checkFile, game, lineAt, project } from './project.ts';

const QUICK = { runs: 1, frames: 20 };

async function expectSound(files, checks = ['repeat']) {
  const { report } = await checkFile(project(files).path('game.mjs'), { ...QUICK, checks });
  expect([report.verdict, report.reason, report.warnings]).toEqual(['match', undefined, []]);
}

const SLOPPY = `#!/usr/bin/env node
var package = 010, frozen = Object.freeze({ x: 1 });
for (i = 0; i < 2; i++) frozen.x++;
with (Math) var three = floor(PI);
if (three) { function hoisted(a) { arguments[0] = 5; return a; } }
this.seen = [package, i, frozen.x, three, hoisted(1), (function () { return this; })() === globalThis, require('./two.cjs')];
try { require('./not-there.cjs'); } catch { return; }
throw new Error('it went on');`;

test("CommonJS without 'use strict' is sloppy on every engine and when minified, and nothing else is", async () => {
  const seen = [8, 2, 1, 3, 5, true, 2];
  const two = 'module.exports = 2;';
  const isStrict = '(function () { return this; })() === undefined';
  const files = {
    ...installed('old', SLOPPY, {}),
    'node_modules/old/two.cjs': two,
    'old.cjs': SLOPPY,
    'two.cjs': two,
    'strict.cjs': `'use strict'; module.exports = ${isStrict};`,
    'game.mjs': demanding(
      "import { seen as own } from './old.cjs'; import old from 'old'; import strict from './strict.cjs';",
      `[own, old.seen, strict, ${isStrict}]`,
      [seen, seen, true, true],
    ),
  };
  await expectMatch(project(files).path('game.mjs'));
  await expectSound(files, ['build']);
});

test('a fault in sloppy CommonJS has its line, and the search goes on past it', async () => {
  const { path } = project({
    'rules.cjs': `var turns = 0;\nexports.step = function (world) {\n  roll = Math.random();\n  world.x += roll;\n  world.y = ++turns;\n};`,
    'game.mjs': game('step: rules.step', "import rules from './rules.cjs';").replace(
      / {2}step\(world, input.*/,
      '',
    ),
  });
  const { report } = await checkFile(path('game.mjs'), { ...QUICK, checks: ['repeat'], bail: false });
  const lines = report.faults.flatMap(({ cause, otherCauses = [] }) => [cause, ...otherCauses].map(lineAt));
  expect(lines.sort()).toEqual(['  roll = Math.random();', 'var turns = 0;']);
});

test('a function and a class have the text that was written, and work when compiled from it', async () => {
  const kernel =
    'function kernel(Vector) { /* twice */ const twice = (n) => n * 2 ** 1; return twice(Vector); }';
  const vector = 'class Vector { static zero = new Vector(); size() { return 3; } }';
  const { path } = project({
    'typed.ts': 'export function typed(x: number) { const kernel = (n: number) => n + 1; return kernel(x); }',
    'rules.mjs': `export ${kernel}\nexport ${vector}`,
    'game.mjs': demanding(
      "import { kernel, Vector } from './rules.mjs'; import { typed } from './typed.ts';",
      "[String(kernel), String(Vector), new Function([kernel, Vector, typed, 'return typed(kernel(Vector.zero.size()))'].join(';'))()]",
      [kernel, vector, 7],
    ),
  });
  await expectMatch(path('game.mjs'));
});

test('text that speaks of `import.meta`, `eval` or `__dirname` stays as it is', async () => {
  const text = 'Read import.meta.url, eval(it), __dirname or require.resolve("./it") first';
  const found = `['${text}', \`a ${text}\`, / import.meta /.source].map((one) => [...one].reverse().join(''))`;
  const reversed = [text, `a ${text}`, ' import.meta '].map((one) => [...one].reverse().join(''));
  await expectSound({ 'game.mjs': demanding('', found, reversed) }, ['repeat', 'build']);
});

test("a direct `eval` sees its own module's variables, also when minified", async () => {
  const files = {
    'other.mjs': 'export let gold = 100; export const bonus = 3;',
    'game.mjs': demanding(
      `import { gold as theirs, bonus as extra } from './other.mjs';
      let gold = 1;
      class Shop { static pay(price) { return eval('gold += price + extra'); } }`,
      '[Shop.pay(2), gold, theirs]',
      [6, 6, 100],
    ),
  };
  await expectSound(files, ['repeat', 'build']);
});

test('a module may declare `__filename`, `__dirname` and `require`, or only shadow them', async () => {
  await expectSound({
    'deep/declares.mjs': `import { createRequire } from 'node:module';
      const __filename = import.meta.url, __dirname = __filename.split('/').at(-2), require = createRequire(__filename);
      export default [__dirname, require.resolve('./shadows.cjs').endsWith('shadows.cjs')];`,
    'deep/shadows.cjs': `'use strict';
      function other() { const __dirname = 'other'; return __dirname; }
      const name = './three.json';
      module.exports = [other(), require('node:path').basename(__dirname), require(name), !module.parent, require.main === module];`,
    'deep/three.json': '3',
    'game.mjs': demanding(
      "import declares from './deep/declares.mjs'; import shadows from './deep/shadows.cjs';",
      '[declares, shadows]',
      [
        ['deep', true],
        ['other', 'deep', 3, false, false],
      ],
    ),
  });
});

test('`import.meta.resolve` and a computed `import()` resolve as Node does, from their own module', async (context) => {
  const { path } = project({
    ...installed('only-import', 'export default 1;', { type: 'module', exports: { import: './index.js' } }),
    'deep/level.mjs': 'export default 2;',
    'deep/find.mjs': `const names = ['only-import', './level.mjs'];
      export const urls = [...names, 'node:fs'].map((name) => import.meta.resolve(name).split('/').slice(-2).join('/'));
      export const values = (await Promise.all(names.map((name) => import(name)))).map((one) => one.default);`,
    'game.mjs': demanding("import { urls, values } from './deep/find.mjs';", '[urls, values]', [
      ['only-import/index.js', 'deep/level.mjs', 'node:fs'],
      [1, 2],
    ]),
  });
  expect((await checkFile(path('game.mjs'), { ...QUICK, checks: ['repeat'] })).report.verdict).toBe('match');
  await expectMatch(path('game.mjs'), [(await engineOrSkip('bun', context)).name]);
});

test('TypeScript follows its tsconfig.json, may export a type as a value, and keeps its names', async () => {
  await expectSound({
    'tsconfig.json':
      '{ "compilerOptions": { "experimentalDecorators": true, "useDefineForClassFields": false } }',
    'types.ts': 'export interface Shape {} export const enum Side { Left = 4 }',
    'rules.ts': `import { Shape, Side } from './types.ts'; export { Shape };
      const mark = (type: any) => { type.marked = true; };
      @mark export class Unit { static first = new Unit(); unset?: number; side = Side.Left; }`,
    'game.mjs': demanding(
      "import { Unit } from './rules.ts';",
      '[Unit.name, Unit.marked, Object.entries(Unit.first)]',
      ['Unit', true, [['side', 4]]],
    ),
  });
});

test('in TypeScript a cause, a write and an error keep their lines, which compiling does not', async () => {
  const rules = `interface World { x: number }

    // A comment.
    export function step(world: World, input: number): void {
      const push = input > 5 ? (input && 1) || 2 : 0 +
        Math.random() +
        1;
      world.x += push;
    }`;
  const { path, write } = project({
    'rules.ts': rules,
    'game.mjs': game('step', "import { step } from './rules.ts';").replace(/ {2}step\(world, input.*/, ''),
  });
  const { result } = await checkFile(path('game.mjs'), { ...QUICK, checks: ['repeat'] });
  expect(result.cause.line).toBe(6);
  write(
    'rules.ts',
    rules
      .replace('Math.random()', 'globalThis.odd++ % 7')
      .replace('const push', 'globalThis.odd ??= 0; const push'),
  );
  expect((await checkFile(path('game.mjs'), { ...QUICK, checks: ['repeat'] })).result.write.line).toBe(8);
  write('rules.ts', `${rules}\nimport './gone.ts';`);
  await expect(checkFile(path('game.mjs'))).rejects.toThrow(/rules\.ts:10: Could not resolve/);
});
