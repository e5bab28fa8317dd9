import { execFile, spawnSync } from 'node:child_process';
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { CHECKOUT } from '../support/checkout.ts';
import { blocksOf, filesOf, linksOf, PAGES, read } from '../support/manual.ts';
import { CONFIGURED, linkRules } from '../verifier/packages.ts';
import { game, ROOT } from '../verifier/project.ts';
import { testAgainst } from './daily/against.ts';
import { testCommand, testVitest } from './daily/edit-loop.ts';
import { install, installOnce } from './daily/install.ts';
import { testReport } from './daily/report.ts';

const SLOW = { timeout: 300_000 };
const folder = mkdtempSync(join(tmpdir(), 'helio-package-'));
const repository = join(folder, 'repository');
const gitUrl = `git+${pathToFileURL(repository)}`;
let tarball = '';

const COMMONJS = ['kernel', 'testing', 'math', 'trace', 'properties'];

const WALL = `import { test } from 'node:test';
import * as fc from 'fast-check';
import { eachFrame, heldInputs, propertyTests } from 'helio-verify/properties';
const inputs = heldInputs(fc.record({ speed: fc.nat(3), jump: fc.boolean() }));
propertyTests(test, import.meta.url).property('the wall is far', { inputs }, ({ inputs }) =>
  eachFrame(inputs).reduce((x, { speed }) => x + speed, 0) <= 300);`;

/** With none of the settings of the npm or the vitest around this test. `tools` are folders to look in first. */
function run(cwd, command, args, tools = []) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|VITEST)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    NO_COLOR: '1',
    PATH: [...tools, dirname(process.execPath), process.env.PATH].join(delimiter),
  };
  return promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });
}

// The working tree as a repository of its own, so that what is tested is what is about to be committed.
beforeAll(async () => {
  const { stdout } = await run(CHECKOUT, 'git', [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const file of stdout.split('\0').filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(repository, file));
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
async function useAsNewcomer(name, packages, tools) {
  const cwd = join(folder, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  // As in the README: npm 12 refuses git URLs without this.
  writeFileSync(join(cwd, '.npmrc'), 'allow-git=root\n');
  await run(
    cwd,
    'npm',
    ['install', '--save-dev', '--prefer-offline', '--no-audit', '--no-fund', 'matter-js', ...packages],
    tools,
  );
  const npx = (...args) => run(cwd, 'npx', ['--no', '--', ...args], tools);
  await npx('helio-verify', 'init');
  expect((await npx('vitest', 'run')).stdout).toMatch(/7 passed \| 6 skipped/);

  const step =
    'input: fc.record({ a: fc.nat(9), b: fc.nat(9) }), step(world: { x: number }, { a }) { world.x += a > 2 ? Math.random() : sin(1); }';
  writeFileSync(join(cwd, 'game.ts'), game(step, "import { sin } from 'helio-verify/math';"));
  const failed = await npx(
    'helio-verify',
    'check',
    'game.ts',
    '--bail',
    '--json',
    '--html',
    'report.html',
  ).catch((error) => error);
  expect([failed.code, JSON.parse(failed.stdout).checks[0]]).toMatchObject([
    1,
    {
      case: { inputs: [{ frames: 1, input: { a: 3, b: 0 } }] },
      cause: { kind: 'ambient-random', file: 'game.ts' },
    },
  ]);
  expect(existsSync(join(cwd, 'report.html'))).toBe(true);

  const program = `import { check } from 'helio-verify';
    for (const entry of ['kernel', 'testing', 'isle', 'math', 'trace', 'node', 'properties']) await import('helio-verify/' + entry);
    console.log((await check('game.sim.ts', { checks: ['engines'], engines: ['quickjs'], runs: 1 })).verdict);`;
  expect((await run(cwd, 'node', ['--input-type=module', '-e', program], tools)).stdout).toBe('match\n');

  // fast-check 4 and 5 differ in how they shrink and how they give their outcome.
  writeFileSync(join(cwd, 'wall.mjs'), WALL);
  const printed = (error) => error.stdout.match(/inputs: .*|HELIO_SEED=.*/g).slice(0, 2);
  const [shrunk, again] = await run(cwd, 'node', ['wall.mjs'], tools).catch(printed);
  expect(shrunk).toBe('inputs: 101 × {speed: 3, jump: false}');
  if (process.platform !== 'win32')
    expect(await run(cwd, 'sh', ['-c', again], tools).catch(printed)).toEqual([shrunk, again]);

  const path = (file) => join(cwd, 'configured', file);
  const line = `import { verifySimulation } from 'helio-verify/vitest';
    verifySimulation(new URL('./game.ts', import.meta.url), { checks: ['repeat'], runs: 1, seed: 1 });`;
  for (const [file, text] of Object.entries({ ...CONFIGURED, 'src/game.test.ts': line })) {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), text.replace('setInterval', 'setTimeout'));
  }
  linkRules({ path });
  expect((await npx('vitest', 'run', '--root', 'configured')).stdout).toMatch(/Tests +1 passed/);
}

test('the packed recorder is one small script', () => {
  const script = readFileSync(join(repository, 'dist/recorder.js'), 'utf8');
  expect(gzipSync(script).length).toBeLessThan(15_000);
  expect(script).not.toMatch(/\brequire\(|\bimport[ (]/);
});

test('publint and attw pass on the packed package', SLOW, async () => {
  expect((await run(ROOT, 'npx', ['publint', 'run', tarball, '--strict'])).stdout).toContain('All good');
  // To a file, since attw exits before a pipe has taken all its output.
  const report = join(folder, 'attw.json');
  const output = openSync(report, 'w');
  spawnSync('npx', ['attw', tarball, '--format', 'json'], {
    cwd: ROOT,
    stdio: ['ignore', output, 'inherit'],
  });
  closeSync(output);
  const { entrypoints, problems } = JSON.parse(readFileSync(report, 'utf8')).analysis;
  // The other entry points are ES modules only.
  const isExpected = ({ entrypoint = '', resolutionKind }) =>
    ['node10', 'node16-cjs'].includes(resolutionKind) &&
    entrypoint !== '' &&
    !COMMONJS.includes(entrypoint.slice(2));
  expect(problems.filter((problem) => !isExpected(problem))).toEqual([]);
  for (const entry of COMMONJS)
    expect(entrypoints[`./${entry}`].resolutions['node16-cjs'].resolution.fileName).toMatch(
      /dist\/cjs\/.*\.d\.ts$/,
    );
});

test('the CommonJS builds export what the ES modules do, and share their classes', async () => {
  const program = `(async () => {
    const assert = require('node:assert');
    for (const entry of ${JSON.stringify(COMMONJS)}) {
      const [required, imported] = [require('helio-verify/' + entry), await import('helio-verify/' + entry)];
      assert.deepStrictEqual(Object.keys(required).sort(), Object.keys(imported));
      console.log(Object.keys(imported).every((name) => required[name] === imported[name]));
    }
    const { FakeIO } = require('helio-verify/testing');
    assert.throws(() => new FakeIO().readText('none'), require('helio-verify/kernel').IoError);
    assert.strictEqual(require('helio-verify/math').sin(1), 0.8414709848078965);
  })()`;
  const areShared = async (...flags) => (await run(repository, 'node', [...flags, '-e', program])).stdout;
  expect(await areShared('--no-experimental-require-module')).toBe('false\n'.repeat(COMMONJS.length));
  // Where `require` can load an ES module, it still gets that one.
  expect(await areShared()).toBe('true\n'.repeat(COMMONJS.length));
});

test("the manual's recipe works under Jest, and typed game code under ts-jest and jsdom", SLOW, async () => {
  const cwd = join(folder, 'jest');
  const recipes = ['pong.sim.ts', 'pong.test.cjs', 'pong-test.mjs'];
  const jest = { transform: { '\\.ts$': 'ts-jest' }, testMatch: ['**/*.test.{cjs,ts}'] };
  const files = {
    ...Object.fromEntries(recipes.map((name) => [name, read(`examples/recipes/${name}`)])),
    'package.json': JSON.stringify({ jest }),
    'tsconfig.json': JSON.stringify({
      compilerOptions: { module: 'commonjs', target: 'es2022', strict: true },
    }),
    'kernel-types.ts': readFileSync(join(ROOT, 'fixtures/kernel-types.ts')),
    'typed.test.ts': `import { sin } from 'helio-verify/math';
      import { FakeClock, FakeNetwork } from 'helio-verify/testing';
      import { createRecorder } from 'helio-verify/trace';
      import { withoutData } from './kernel-types';
      test('it loads', () => {
        const ann = new FakeNetwork<object>(new FakeClock()).endpoint('ann');
        const message = { at: [sin(1)], seen: new Set([1]), bytes: new Uint8Array(2) };
        ann.send('ann', message);
        expect(ann.receive()).toEqual([{ from: 'ann', message }]);
        expect([typeof createRecorder, typeof withoutData]).toEqual(['function', 'function']);
      });`,
  };
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const packages = [
    'jest@30',
    'jest-environment-jsdom@30',
    '@types/jest@30',
    'ts-jest@29',
    'typescript@5',
    'fast-check@4',
  ];
  await run(cwd, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', tarball, ...packages]);
  expect((await run(cwd, 'npx', ['--no', '--', 'jest'])).stderr).toMatch(/Tests: +3 passed, 3 total/);
  expect((await run(cwd, 'npx', ['--no', '--', 'jest', '--env=jsdom', 'typed'])).stderr).toMatch(
    /Tests: +1 passed/,
  );

  writeFileSync(join(cwd, 'pong.test.cjs'), files['pong.test.cjs'].replace('5, 6]', '5]'));
  const paste = (command) =>
    run(cwd, 'sh', ['-c', command]).catch(({ stderr }) => stderr.match(/HELIO_SEED=.*/)[0]);
  const again = await paste('npx jest pong -t die');
  expect(again).toContain('npx jest');
  expect(await paste(again)).toBe(again);
});

test('it works from npm pack, with fast-check 4, vitest 4 and Vite 6', SLOW, () =>
  useAsNewcomer('packed', [tarball, 'fast-check@4', 'vitest@4', 'vite@6']),
);

test(
  "the README's commands start it in a clone, and install it with a manual whose links hold",
  SLOW,
  async () => {
    const [inClone, inGame] = blocksOf('README.md').filter(({ language }) => language === 'sh');
    // Its packages are linked, and `npm test` is what runs this.
    expect(inClone.code).toMatch(/^npm ci && npm start .*\nnpm ci && npm test .*\n$/);
    expect((await run(repository, 'npm', ['start'])).stdout).toMatch(/passed.*world\.fixedStep/s);

    const cwd = join(folder, 'readme');
    mkdirSync(cwd);
    await run(cwd, 'sh', ['-ec', `npm init -y\n${inGame.code.replace('<clone>', repository)}`]);
    writeFileSync(join(cwd, 'walker.sim.ts'), filesOf('docs/start/module.md')['walker.sim.ts']);
    expect((await run(cwd, 'npx', ['helio-verify', 'check', 'walker.sim.ts'])).stdout).toContain('✓ match');
    const linked = PAGES.flatMap(linksOf).map(({ target }) => join(cwd, 'node_modules/helio-verify', target));
    expect(linked.filter((file) => !existsSync(file))).toEqual([]);
  },
);

test('it works from a git URL, with Vite 7', SLOW, () =>
  useAsNewcomer('git', [gitUrl, 'fast-check@4', 'vitest@4', 'vite@7']),
);

test('it works from a git URL with npm 12, fast-check 5 and vitest 5 on Node 24', SLOW, async (context) => {
  const { name: node24 } = await engineOrSkip('node24', context);
  await run(
    folder,
    'npm',
    ['install', '--prefix', 'npm', '--prefer-offline', '--no-audit', 'npm@12'],
    [dirname(node24)],
  );
  const tools = [join(folder, 'npm', 'node_modules', '.bin'), dirname(node24)];
  expect((await run(folder, 'npm', ['--version'], tools)).stdout).toMatch(/^12\./);
  await useAsNewcomer('newest', [gitUrl, 'fast-check@5', 'vitest@5'], tools);
});

const testTools = (major) => [
  ...['vitest', 'fast-check', '@vitest/coverage-v8'].map((name) => `${name}@${major}`),
  `@vitest/coverage-istanbul@${major}`,
  'jsdom@26',
  'happy-dom@20',
];

describe('in daily use', SLOW, () => {
  const project = installOnce(join(folder, 'daily'), () => [tarball, ...testTools(4)]);
  testVitest(project);
  testCommand(project);
  testAgainst(project);
  testReport(project);
});

describe.runIf(process.env.HELIO_NODE24)('in daily use with vitest 5', SLOW, () =>
  testVitest(
    installOnce(join(folder, 'daily-5'), () => [tarball, ...testTools(5)], process.env.HELIO_NODE24),
  ),
);

test.for([
  ['node:test', [], ['node', '--test']],
  ['Jest', ['jest@29'], ['npx', '--no', 'jest']],
])(
  'the test that `init` writes for %s passes, and fails on a fault',
  SLOW,
  async ([name, packages, command]) => {
    const project = await install(join(folder, `init-${name[0]}`), [tarball, 'fast-check@4', ...packages]);
    const made = project({ 'package.json': '{}' });
    await made.run('helio', 'init');
    expect(await made.run(...command)).toMatchObject({ status: 0 });
    made.edit('game.sim.ts', '(state.random / 2 ** 32)', 'Math.random()');
    expect(await made.run(...command)).toMatchObject({
      status: 1,
      all: expect.stringContaining('Math.random'),
    });
  },
);
