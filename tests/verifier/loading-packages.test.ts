import { describe, expect, test, vi } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { demanding, expectMatch, installed, linkRules, STALE_RULES } from './packages.ts';
import { CLI, checkFile, game, project, start } from './project.ts';

const logs = (name) => `globalThis.order.push('${name}');`;

test('modules and packages are evaluated in the order of their imports', async () => {
  const { path } = project({
    ...installed('old', `${logs('old')} module.exports = 1;`, {}),
    ...installed('new', `${logs('new')} export let count = 0; export function add() { count++; }`),
    ...installed('waits', `await null; ${logs('waits')} export default 2;`),
    ...installed('passed-on', `${logs('passed-on')} export const three = 3;`),
    ...installed('late', `${logs('late')} export const four = 4;`),
    'shim.ts': "globalThis.order = ['shim'];",
    'between.ts': `export * from 'passed-on'; ${logs('between')}`,
    'lazy.ts': "import './lazy-shim.ts'; export { four } from 'late';",
    'lazy-shim.ts': logs('lazy-shim'),
    'game.ts': demanding(
      `import './shim.ts'; import one from 'old'; import { three } from './between.ts';
      import { count, add } from 'new'; import two from 'waits';
      import * as $ from 'passed-on';
      // Bundling renames esbuild's own variable of this name.
      const mod = $.three;
      add();
      const { four } = await import('./lazy.ts');`,
      '[order, one, two, three, four, count, mod]',
      [['shim', 'old', 'passed-on', 'between', 'new', 'waits', 'lazy-shim', 'late'], 1, 2, 3, 4, 1, 3],
    ),
  });
  await expectMatch(path('game.ts'));
});

test('a package that is imported after `installPortableMath` captures the portable functions', async () => {
  const { path } = project({
    ...installed('physics', 'export const { sin } = Math;'),
    'math.ts': "import { installPortableMath } from 'helio-verify/math'; installPortableMath();",
    'game.ts': demanding(
      "import './math.ts'; import { sin } from 'physics'; import * as portable from 'helio-verify/math';",
      'sin === portable.sin',
      true,
    ),
  });
  await expectMatch(path('game.ts'));
});

test('a CommonJS package has named exports, a namespace and a default, as in vitest', async () => {
  const { path } = project({
    ...installed(
      'compiled',
      'exports.__esModule = true; exports.default = 5; exports.ticks = 0; exports.tick = () => { exports.ticks++; };',
      {},
    ),
    'game.mts': demanding(
      `import Whole, { Vector } from 'matter-js'; import * as Matter from 'matter-js';
      import five, { tick, ticks } from 'compiled';
      tick();
      const later = await import('matter-js');`,
      `[Vector.create(1, 2), Matter.Vector === Vector, Whole.Vector === Vector, later.Vector === Vector,
        Object.keys(Matter).includes('Engine'), five, ticks]`,
      [{ x: 1, y: 2 }, true, true, true, true, 5, 1],
    ),
  });
  await expectMatch(path('game.mts'));
});

describe('dynamic imports', () => {
  const MODULES = {
    ...installed('old', 'exports.n = 1;', {}),
    ...installed('new', 'export const n = 2;'),
    'plain.ts': 'export const n = Number(3);',
    'waits.ts': 'export const n = await 4;',
    'computed.mjs': 'export const n = 5;',
  };
  const NAMED = ["'old'", "'new'", "'./plain.ts'", "'./waits.ts'"];

  test('give their modules, and a string that looks like one is left alone', async () => {
    const preamble = `const all = await Promise.all([${NAMED.map((name) => `import(${name})`)}]);`;
    const text = "import('old')";
    const game = demanding(preamble, `[all.map(({ n }) => n), "${text}"]`, [[1, 2, 3, 4], text]);
    await expectMatch(project({ ...MODULES, 'game.ts': game }).path('game.ts'));
  });

  test.each([...NAMED, "'node:os'", "new URL('./computed.mjs', import.meta.url)"])(
    'of %s end in another order in a second run',
    async (name) => {
      const create = `async create() { const first = await Promise.race([0, 1].map((at) => import(${name}).then(() => at))); return { x: 0, first }; }`;
      const { path } = project({ ...MODULES, 'game.ts': game(create) });
      const { result } = await checkFile(path('game.ts'), { checks: ['repeat'], runs: 1, frames: 10 });
      expect(result).toMatchObject({ verdict: 'diverged', cause: { kind: 'async-order', confirmed: true } });
    },
  );
});

test("without Vite, tsconfig's `customConditions` lead to a workspace's source, and `?raw` gives text", async () => {
  const made = project({
    ...STALE_RULES,
    ...installed('outer', "export { flavour } from 'inner';"),
    ...installed('inner', "export const flavour = 'plain';", {
      type: 'module',
      exports: { source: './source.js', default: './index.js' },
    }),
    'node_modules/inner/source.js': "export const flavour = 'source';",
    'tsconfig.base.json':
      '\uFEFF{ // for the whole workspace\r\n "compilerOptions": { "customConditions": ["source"], } }',
    'tsconfig.json': '{ "extends": "./tsconfig.base.json" }',
    'level.json': '[1]',
    'game.ts': demanding(
      "import { built } from 'rules'; import { flavour } from 'outer'; import text from './level.json?raw';",
      '[built, flavour, text]',
      ['source', 'source', '[1]'],
    ),
  });
  linkRules(made);
  await expectMatch(made.path('game.ts'));
});

test.each([
  ["import '@/rules';", /Could not resolve "@\/rules"; install .* if it is an alias/],
  ["import './gone.ts';", /Could not resolve "\.\/gone\.ts"; correct the path/],
  ["import './sky.glsl';", /No loader .*; give the project a Vite configuration with a plugin/],
  ['document.title;', /document is not defined, at .*game\.mjs:2; check the page that the game is in/],
  ['__VERSION__.length;', /__VERSION__ is not defined.*`define`/],
  ["import.meta.glob('./*.json');", /`import\.meta\.glob` needs Vite/],
])('the error for %s says what to do', async (line, message) => {
  vi.stubEnv('HELIO_VITE_CONFIG', 'none');
  const { path } = project({ 'sky.glsl': '', 'game.mjs': game('', line) });
  await expect(checkFile(path('game.mjs')).finally(vi.unstubAllEnvs)).rejects.toThrow(message);
});

test("an engine without Node's modules says which one it lacks", async () => {
  const file = project().write('game.mjs', game('', "import 'node:fs';"));
  const { result } = await checkFile(file, {
    checks: ['engines'],
    engines: ['quickjs'],
    runs: 1,
    frames: 20,
  });
  expect(result.reason).toMatch(/does not load on QuickJS.*no module node:fs; keep that out/);
});

test('the environment is the same on every engine, and none of them reads `.env`', async (context) => {
  const engines = ['quickjs', (await engineOrSkip('bun', context)).name];
  const { folder } = project({
    '.env': 'GRAVITY=9',
    'game.mjs': demanding(
      '',
      `[process.env.NODE_ENV, process.env.GRAVITY, process.env.SPEED, globalThis.process?.env.SPEED,
        typeof process === 'object' && process && process.env.SPEED, import.meta.env.MODE]`,
      [null, null, '3', '3', '3', 'test'],
    ),
  });
  const args = [
    'check',
    'game.mjs',
    '--checks',
    'engines',
    '--engines',
    engines.join(),
    '--seed',
    '1',
    '--runs',
    '1',
    '--frames',
    '20',
  ];
  const { status, stdout } = await start(CLI, args, {
    cwd: folder,
    env: { NODE_ENV: undefined, SPEED: '3' },
  }).done;
  expect(status, stdout).toBe(0);
});
