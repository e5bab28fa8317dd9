import { expect, test } from 'vitest';
import { withSimulation } from '../../src/api/with-simulation.ts';
import { checkFile, game, lineAt, project, reproduces } from './project.ts';

const PREAMBLE = `import fs from 'node:fs'; import os from 'node:os'; import { promisify } from 'node:util';
const MODS = new URL('./mods/', import.meta.url);`;

function check(fields, name = 'repeat', preamble = '', files = {}) {
  const { write } = project({ 'mods/a.json': '', 'mods/b.json': '', ...files });
  return checkFile(write('game.mjs', game(fields, `${PREAMBLE}\n${preamble}`)), {
    runs: 3,
    frames: 20,
    checks: [name],
  });
}

const reading = (expression) => `async create() {\nconst read = ${expression};\nreturn { x: 0, read };\n},`;

test.each([
  ['fs.readdirSync(MODS)', 'listing-order'],
  ['(await fs.promises.readdir(MODS, { withFileTypes: true }))[0].name', 'listing-order'],
  ['await new Promise((done) => fs.readdir(MODS, (_, names) => done(names)))', 'listing-order'],
  ['os.availableParallelism()', 'machine'],
  ['os.cpus().length', 'machine'],
  ['os.totalmem() > 3e9', 'machine'],
  ['os.hostname()', 'machine'],
  ["process.platform === 'win32'", 'machine'],
  ['os.uptime()', 'wall-clock'],
  ["performance.mark('start').startTime", 'wall-clock'],
  ["performance.measure('so far').duration > 1e5", 'wall-clock'],
])('%s is a fault of kind %s', async (expression, kind) => {
  const { result } = await check(reading(expression));
  expect(result).toMatchObject({ verdict: 'diverged', frame: 0, cause: { kind, confirmed: true } });
  expect(lineAt(result.cause)).toContain(expression);
  expect(await reproduces(result.replay)).toMatchObject({ verdict: 'diverged', frame: 0 });
});

test('a folder that is listed at import is listed otherwise in another process', async () => {
  const { result } = await check(
    'create: () => ({ x: 0, first }),',
    'process',
    'const [first] = fs.readdirSync(MODS);',
  );
  expect(result).toMatchObject({
    differences: [{ path: 'first' }],
    cause: { kind: 'listing-order', confirmed: true },
  });
});

test.each([
  'fs.readdirSync(MODS).sort()',
  '(await promisify(fs.readdir)(MODS)).length',
  "performance.measure('given', { start: 2, end: 5 }).duration",
  "performance.mark('given', { startTime: 7, detail: 1 }).startTime",
])('%s is sound', async (expression) => {
  expect((await check(reading(expression))).report.verdict).toBe('match');
});

test('a package that picks its binary is told the true platform', async () => {
  const files = {
    'node_modules/native/index.js': `exports.load = () => require('./' + process.platform + '.js');`,
    [`node_modules/native/${process.platform}.js`]: 'module.exports = 1;',
  };
  const { report } = await check(reading('load()'), 'repeat', "import { load } from 'native';", files);
  expect(report.verdict).toBe('match');
});

test("the verifier's own work in a game's process is no source", async () => {
  const file = project().write('game.mjs', game());
  expect(await withSimulation(file, { counts: true }, async ({ info }) => info.importReads)).toEqual({});
});
