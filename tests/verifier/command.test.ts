import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, game, helio, project, start } from './project.ts';

const GAMES = {
  'sound.mjs': game(),
  'random.mjs': game("name: 'random', step(world) { world.x += Math.random(); }"),
  'still.mjs': game("name: 'still', step() {}"),
  'broken.mjs': game('save() {}'),
};
const QUICK = ['--checks', 'repeat', '--runs', '2', '--frames', '20', '--seed', '7'];

test.each([
  [['sound.mjs', 'still.mjs'], 3],
  [['random.mjs', 'still.mjs'], 1],
  [['broken.mjs', 'random.mjs'], 2],
])('checking %j exits %i, with a line of JSON for each that could be checked', async (files, expected) => {
  const { status, stdout } = await helio(project(GAMES).folder, 'check', ...files, ...QUICK, '--json');
  expect(status).toBe(expected);
  const lines = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject(
    files.filter((file) => file !== 'broken.mjs').map((file) => ({ format: 1, file, seed: 7 })),
  );
});

test.each([
  [[]],
  [['check']],
  [['check', 'missing.ts']],
  [['check', 'sound.mjs', '--runs', 'many']],
  [['check', 'sound.mjs', '--shard', '0/2']],
  [['replay', '.']],
])('wrong usage exits 2 and says why: %j', async (args) => {
  expect(await helio(project(GAMES).folder, ...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/\w/),
  });
});

test('the command that a failure prints reproduces it, and the report files are written', async () => {
  const { folder, path } = project(GAMES);
  const { stdout } = await helio(
    folder,
    'check',
    'random.mjs',
    'broken.mjs',
    ...QUICK,
    '--html',
    'out/r.html',
    '--junit',
    'out/r.xml',
  );
  expect((await helio(folder, ...stdout.match(/npx helio-verify (.*)/)[1].split(' '))).status).toBe(1);
  expect(readFileSync(path('out/r.html'), 'utf8')).toContain('Math.random');
  expect(readFileSync(path('out/r.xml'), 'utf8')).toMatch(/<failure[\s\S]*<error/);
});

test.runIf(existsSync('/dev/full'))('a result that cannot be written is an error, not a pass', () => {
  const full = openSync('/dev/full', 'w');
  const args = [CLI, 'check', 'sound.mjs', ...QUICK];
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: project(GAMES).folder,
    stdio: ['ignore', full, 'pipe'],
    encoding: 'utf8',
  });
  closeSync(full);
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringContaining('standard output cannot be written: ENOSPC'),
  });
});

test('a reader that closes the pipe changes no verdict', async () => {
  const { child, done } = start(CLI, ['check', 'sound.mjs', ...QUICK], { cwd: project(GAMES).folder });
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 0, stderr: '' });
});

test('NO_COLOR overrides FORCE_COLOR', async () => {
  const run = (NO_COLOR) =>
    start(CLI, ['check', 'sound.mjs', ...QUICK], {
      cwd: project(GAMES).folder,
      env: { FORCE_COLOR: '1', NO_COLOR },
    }).done;
  expect((await run('')).stdout).toContain('\u001b[');
  expect((await run('1')).stdout).not.toContain('\u001b[');
});
