import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { game, ROOT } from '../verifier/project.ts';

const SLOW = { timeout: 300_000 };
const folder = mkdtempSync(join(tmpdir(), 'helio-package-'));
const repository = join(folder, 'repository');
let tarball = '';

/** With none of the settings that the npm or the vitest around this test put in the environment. */
function run(cwd, command, args, node = process.execPath) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|VITEST)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    NO_COLOR: '1',
    PATH: dirname(node) + delimiter + process.env.PATH,
  };
  return promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });
}

// The working tree as a repository of its own, so that what is tested is what is about to be committed.
beforeAll(async () => {
  const { stdout } = await run(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of stdout.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'test']])
    await run(repository, 'git', args);
  symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'), 'junction');
  await run(repository, 'npm', ['pack', '--pack-destination', folder]);
  tarball = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}, SLOW.timeout);

afterAll(() => rmSync(folder, { recursive: true, force: true }), SLOW.timeout);

/** Installs the package in an empty folder, and uses the command, the library and the vitest line there. */
async function useAsNewcomer(name, packages, node) {
  const cwd = join(folder, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  await run(
    cwd,
    'npm',
    ['install', '--save-dev', '--prefer-offline', '--no-audit', '--no-fund', ...packages],
    node,
  );
  const npx = (...args) => run(cwd, 'npx', ['--no', '--', ...args], node);
  await npx('helio-verify', 'init');
  expect((await npx('vitest', 'run')).stdout).toMatch(/7 passed \| 1 skipped/);

  const step =
    'input: fc.record({ a: fc.nat(9), b: fc.nat(9) }), step(world: { x: number }, { a }) { world.x += a > 2 ? Math.random() : sin(1); }';
  writeFileSync(join(cwd, 'game.ts'), game(step, "import { sin } from 'helio-verify/math';"));
  const failed = await npx('helio-verify', 'check', 'game.ts', '--json', '--html', 'report.html').catch(
    (error) => error,
  );
  expect([failed.code, JSON.parse(failed.stdout).checks[0]]).toMatchObject([
    1,
    {
      case: { inputs: [{ frames: 1, input: { a: 3, b: 0 } }] },
      cause: { kind: 'ambient-random', file: 'game.ts' },
    },
  ]);
  expect(existsSync(join(cwd, 'report.html'))).toBe(true);

  const program = `import { check } from 'helio-verify';
    for (const entry of ['kernel', 'testing', 'isle', 'math', 'trace', 'node']) await import('helio-verify/' + entry);
    console.log((await check('game.sim.ts', { checks: ['engines'], engines: ['quickjs'], runs: 1 })).verdict);`;
  expect((await run(cwd, 'node', ['--input-type=module', '-e', program], node)).stdout).toBe('match\n');
}

test('publint and attw pass on the packed package', SLOW, async () => {
  expect((await run(ROOT, 'npx', ['publint', 'run', tarball, '--strict'])).stdout).toContain('All good');
  await run(ROOT, 'npx', ['attw', tarball, '--profile', 'esm-only']);
});

test('it works from npm pack, with fast-check 4 and vitest 4', SLOW, () =>
  useAsNewcomer('packed', [tarball, 'fast-check@4', 'vitest@4']),
);

test('it works from a git URL', SLOW, () =>
  useAsNewcomer('git', [`git+${pathToFileURL(repository)}`, 'fast-check@4', 'vitest@4']),
);

test('it works with fast-check 5 and vitest 5 on Node 24', SLOW, async (context) => {
  const { name: node24 } = await engineOrSkip('node24', context);
  await useAsNewcomer('newest', [tarball, 'fast-check@5', 'vitest@5'], node24);
});
