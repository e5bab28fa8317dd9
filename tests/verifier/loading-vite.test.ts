import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findConfiguredVite } from '../../src/node/bundle/vite/find.ts';
import { engineOrSkip } from '../engines/available.ts';
import { CONFIGURED, demanding, expectMatch, linkRules, STALE_RULES } from './packages.ts';
import { checkFile, fixture, game, helio, lineAt, project } from './project.ts';

afterEach(() => vi.unstubAllEnvs());

test('the whole configuration is followed inside vitest, also on another engine', async () => {
  const made = project(CONFIGURED);
  linkRules(made);
  await expectMatch(made.path('src/game.ts'));
});

test('and by the command, from any folder, whatever the configuration prints', async () => {
  const made = project(CONFIGURED);
  linkRules(made);
  for (const name of ['VITEST', 'NODE_ENV', 'MODE']) vi.stubEnv(name, undefined);
  const args = ['--checks', 'repeat', '--runs', '1', '--frames', '20', '--seed', '1', '--json'];
  const { stdout, stderr } = await helio(made.path('packages'), 'check', '../src/game.ts', ...args);
  expect([stderr, JSON.parse(stdout).verdict]).toEqual(['', 'match']);
});

test("an inline project's settings count for the simulations among its tests", async () => {
  const { path } = project({
    'vitest.config.mjs': `export default { define: { ALL: 1 }, test: { projects: [
      { extends: true, define: { SIDE: '"server"' }, test: { include: ['server/**/*.test.ts'] } },
      { extends: true, define: { SIDE: '"client"' }, test: { include: ['client/**/*.test.ts'] } },
    ] } };`,
    'client/game.ts': demanding('', '[ALL, SIDE]', [1, 'client']),
  });
  await expectMatch(path('client/game.ts'));
});

test("a game that uses Vite's features gets them without a configuration", async () => {
  const { path } = project({
    'package.json': '{}',
    '.env': 'VITE_GRAVITY=9',
    'game.ts': demanding('', 'import.meta.env.VITE_GRAVITY', '9'),
  });
  await expectMatch(path('game.ts'));
});

test('so does a game whose workspace package exports its source for `development`', async () => {
  const manifest = 'packages/rules/package.json';
  const made = project({
    ...STALE_RULES,
    [manifest]: STALE_RULES[manifest].replace('"source"', '"development"'),
    'game.ts': demanding("import { built } from 'rules';", 'built', 'source'),
  });
  linkRules(made);
  await expectMatch(made.path('game.ts'));
});

/** Its plugin moves every line of the rules down by three. */
function withRules(rules) {
  return project({
    'vite.config.mjs': `export default { plugins: [{ name: 'banner', enforce: 'pre', transform(code, id) {
      if (!id.endsWith('rules.ts')) return null;
      const mappings = ';;;AAAA' + ';AACA'.repeat(code.split('\\n').length - 1);
      return { code: 'globalThis.a = 1;\\nglobalThis.b = 1;\\nglobalThis.c = 1;\\n' + code, map: { version: 3, sources: [id], names: [], mappings } };
    } }] };`,
    'rules.ts': `interface World {\n  x: number;\n}\n\n${rules}`,
    'game.ts': game('step,', "import { step } from './rules';"),
  }).path('game.ts');
}

test.for([
  ['ambient-random', 'Math.random', '', 'Math.random()'],
  ['shared-state', 'let made', 'let made: number = 0;', 'made++'],
  ['engine-math', '**', '', '0.37 + input;\n  world.y = world.x ** 1.7'],
])('a cause of the kind %s names the line of the source', async ([kind, text, before, value], context) => {
  const file = withRules(
    `${before}\nexport function step(world: World, input: number) {\n  world.x += ${value};\n}`,
  );
  const engines = kind === 'engine-math' && [(await engineOrSkip('bun', context)).name];
  const { result } = await checkFile(file, {
    runs: 10,
    ...(engines ? { checks: ['engines'], engines } : { checks: ['repeat'] }),
  });
  expect(result.cause).toMatchObject({ kind, confirmed: true, file: expect.stringMatching(/rules\.ts$/) });
  expect(lineAt(result.cause)).toContain(text);
});

test.each([
  [
    "throw new Error('no key');",
    '',
    /vite\.config\.mjs does not load: no key; correct that, or set HELIO_VITE_CONFIG/,
  ],
  ['process.exit(4);', '', /vite\.config\.mjs does not load: Vite ended with exit code 4/],
  ['export default {};', 'let a: = 1;', /does not build: .*game\.ts/],
  [
    'export default {};',
    "import 'nowhere';",
    /does not build: .*game\.ts:2: Could not resolve "nowhere"; install/,
  ],
])('the configuration `%s` with `%s` is refused', async (config, line, message) => {
  const { path } = project({ 'vite.config.mjs': config, 'game.ts': game('', line) });
  await expect(checkFile(path('game.ts'))).rejects.toThrow(message);
});

test('a configuration without Vite is refused', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'helio-no-vite-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ['vite.config.js', 'game.js']) writeFileSync(join(folder, name), 'export default {};');
  vi.stubEnv('NODE_PATH', undefined);
  const { status, stderr } = await helio(folder, 'check', 'game.js');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Vite is not installed')]);
});

test('the configuration is the nearest one of the same repository', () => {
  const { path } = project({
    'package.json': '{}',
    'vitest.config.js': '',
    'other.config.js': '',
    'games/vite.config.js': '',
    'games/pong/package.json': '{}',
    'games/maze/vite.config.ts': '',
    'games/clone/.git': '',
  });
  const configOf = (file) => findConfiguredVite(file)?.configFile;
  expect(configOf(path('games/maze/src/game.ts'))).toBe(path('games/maze/vite.config.ts'));
  expect(configOf(path('games/pong/game.ts'))).toBe(path('vitest.config.js'));
  expect(configOf(path('games/clone/game.ts'))).toBeUndefined();
  expect(configOf(fixture('games/far-wall.mjs'))).toBeUndefined();
  vi.stubEnv('HELIO_VITE_CONFIG', path('other.config.js'));
  expect(configOf(path('game.ts'))).toBe(path('other.config.js'));
  vi.stubEnv('HELIO_VITE_CONFIG', path('gone.js'));
  expect(() => configOf(path('game.ts'))).toThrow('does not exist');
});
