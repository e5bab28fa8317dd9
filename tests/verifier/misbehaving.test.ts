import { existsSync, readFileSync } from 'node:fs';
import { replay } from 'helio-verify';
import { expect, test, vi } from 'vitest';
import { CLI, checkFile, checkSource, fixture, game, helio, lineAt, project, start } from './project.ts';

const REPEAT = { checks: ['repeat'], frames: 100 };
const atFive = (deed) => game(`step(world, input) {\nif (input === 1 && ++world.x === 5) ${deed};\n}`);

test('a throw is shrunk, located and saved', async () => {
  const { result } = await checkSource(atFive("throw new RangeError('no more')"), REPEAT);
  expect(result).toMatchObject({
    verdict: 'crashed',
    frame: 5,
    inputFrames: 5,
    reason: '`step` threw RangeError: no more',
  });
  expect(lineAt(result.thrownAt)).toContain('no more');
  expect((await replay(result.replay)).verdict).toBe('crashed');
});

test('a throw in only one of the two runs is a divergence', async () => {
  const { result } = await checkSource(
    game("create() { if (made++ % 2) throw new Error('again'); return { x: 0 }; }", 'let made = 0;'),
    REPEAT,
  );
  expect(result).toMatchObject({
    verdict: 'diverged',
    frame: 0,
    reason: expect.stringContaining('only one run'),
  });
});

test('a divergence in a later case goes before a throw in an earlier one', async () => {
  const step =
    "levels: ['a', 'b'], create: ({ level }) => ({ level }), step(world) { if (world.level === 'a') throw 1; world.x = Math.random(); }";
  expect((await checkSource(game(step), { ...REPEAT, bail: false })).report.verdict).toBe('diverged');
});

test('process.exit(0) is no pass', async () => {
  const { result } = await checkSource(atFive('process.exit(0)'), REPEAT);
  expect(result).toMatchObject({
    verdict: 'crashed',
    frame: 5,
    inputFrames: 5,
    reason: expect.stringContaining('exit code 0'),
  });
});

test('an endless loop is reported with its case and frame', async () => {
  const { result } = await checkFile(fixture('games/stuck-search.mjs'), { ...REPEAT, hangSeconds: 1 });
  expect(result).toMatchObject({
    verdict: 'crashed',
    reason: expect.stringContaining('`step` hung'),
    frame: result.inputFrames,
  });
  const built = result.case.inputs.reduce((sum, { frames, input }) => sum + (input.build ? frames : 0), 0);
  expect(built).toBe(9);
  expect((await replay(result.replay, { hangSeconds: 1 })).verdict).toBe('crashed');
});

test('a promise that never settles is a hang', async () => {
  const { result } = await checkSource(game('create: () => new Promise(() => {})'), {
    ...REPEAT,
    hangSeconds: 1,
  });
  expect(result).toMatchObject({
    verdict: 'crashed',
    frame: 0,
    reason: expect.stringContaining('`create` hung'),
  });
});

test('a hang late in a search, among cases that are sent together, is put down to its own case', async () => {
  const source = game(
    "levels: Array.from({ length: 50 }, (_, n) => String(n)), create({ level }) { while (level === '40'); return { x: 0 }; }",
  );
  const { result } = await checkSource(source, { ...REPEAT, hangSeconds: 1 });
  expect(result).toMatchObject({ verdict: 'crashed', runs: 41, case: { level: '40' } });
});

test('a rejection that nobody handles is a crash', async () => {
  const { result } = await checkSource(atFive("Promise.reject(new Error('lost'))"), REPEAT);
  expect(result).toMatchObject({
    verdict: 'crashed',
    inputFrames: 5,
    otherWorlds: [],
    reason: expect.stringContaining('lost'),
  });
});

test('a timer that throws is put down to the case that set it', async () => {
  const { result } = await checkSource(atFive("setTimeout(() => { throw new Error('late'); }, 50)"), REPEAT);
  expect(result).toMatchObject({ verdict: 'crashed', inputFrames: 5, otherWorlds: [] });
});

test('an endless chain of promises is a hang that its replay reproduces', async () => {
  const { result } = await checkSource(atFive('(function spin() { Promise.resolve().then(spin); })()'), {
    ...REPEAT,
    hangSeconds: 1,
  });
  expect((await replay(result.replay, { hangSeconds: 1 })).verdict).toBe('crashed');
});

test('a hang on another engine has its hook and its frame', async () => {
  const source = game(
    "step(world, input) { world.x += input; if ((world.n = (world.n ?? 0) + 1) === 3) while (typeof process === 'undefined'); }",
  );
  const { result } = await checkSource(source, {
    checks: ['engines'],
    engines: ['quickjs'],
    frames: 10,
    hangSeconds: 1,
  });
  expect(result).toMatchObject({
    verdict: 'crashed',
    frame: 3,
    inputFrames: 3,
    reason: expect.stringContaining('`step` hung'),
  });
});

test('running out of memory is exit 3', async () => {
  const { folder } = project({
    'game.mjs': game('create() { for (const hoard = []; ; ) hoard.push(new Array(1e5).fill(0.5)); }'),
  });
  const env = { NODE_OPTIONS: '--max-old-space-size=150' };
  const { status, stdout } = await start(CLI, ['check', 'game.mjs', '--checks', 'repeat'], {
    cwd: folder,
    env,
  }).done;
  expect([status, stdout]).toEqual([3, expect.stringContaining('out of memory')]);
});

test('exiting during the import is exit 3', async () => {
  const { folder } = project({ 'game.mjs': game('', 'process.exit(0);') });
  expect((await helio(folder, 'check', 'game.mjs')).status).toBe(3);
});

test('timers left running keep nothing alive, and --json stays pure whatever the game prints', async () => {
  const { folder } = project({
    'game.mjs': game('', "setInterval(() => {}, 10); console.log('noise'); console.error('noise');"),
  });
  const { status, stdout } = await helio(
    folder,
    'check',
    'game.mjs',
    '--json',
    '--checks',
    'repeat',
    '--runs',
    '3',
  );
  expect([status, JSON.parse(stdout).verdict]).toEqual([0, 'match']);
});

function isRunning(pid) {
  try {
    return (
      process.kill(pid, 0) &&
      !/\) Z /.test(existsSync('/proc') ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '')
    );
  } catch {
    return false;
  }
}

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGKILL'])(
  '%s leaves no process behind, even one that is stuck',
  async (signal) => {
    const { folder, path } = project({
      'game.mjs': game(
        "invariants: { low: ({ x }) => x < 9 }, create() { if (++made > 5) { appendFileSync('stuck', ''); for (;;); } return { x: 0 }; }",
        "import { appendFileSync } from 'node:fs'; let made = 0; appendFileSync('pids', ' ' + process.pid);",
      ),
    });
    const args = [
      'check',
      'game.mjs',
      '--json',
      '--checks',
      'repeat,invariants',
      '--seed',
      '1',
      '--hang-seconds',
      '100',
    ];
    const { child, done } = start(CLI, args, { cwd: folder, env: { TMPDIR: folder } });
    await vi.waitUntil(() => existsSync(path('stuck')), { timeout: 60_000 });
    child.kill(signal);
    const { status, stdout } = await done;
    const pids = readFileSync(path('pids'), 'utf8').trim().split(' ').map(Number);
    await vi.waitUntil(() => !pids.some(isRunning), { timeout: 10_000 });
    if (signal === 'SIGKILL') return;
    const report = JSON.parse(stdout);
    expect([status, report]).toMatchObject([1, { verdict: 'violated', stopped: 'interrupted' }]);
    expect(existsSync(path(report.checks[1].replay))).toBe(true);
  },
);

test('a failure to copy a save is reported as ours, and neither skipped nor blamed on the game', async () => {
  const source = game(
    'save: ({ x }) => ({ x }), load: ({ x }) => ({ x })',
    "import { Serializer } from 'node:v8'; const { writeValue } = Serializer.prototype;\n" +
      "Serializer.prototype.writeValue = function (value) { if ('x' in value) throw new Error('no room'); return writeValue.call(this, value); };",
  );
  await expect(checkSource(source, { checks: ['restore'], frames: 20 })).rejects.toThrow(
    'helio-verify failed to copy a save, through no fault of the simulation: Error: no room',
  );
});

test.skipIf(process.platform === 'win32')(
  'Ctrl-C, which reaches the whole process group, still leaves the HTML report',
  async () => {
    const { folder, path } = project({
      'game.mjs': game(
        "create() { appendFileSync('playing', ''); return { x: 0 }; }",
        "import { appendFileSync } from 'node:fs';",
      ),
    });
    const args = ['check', 'game.mjs', '--checks', 'repeat', '--time', '60', '--html', 'report.html'];
    const { child, done } = start(CLI, args, { cwd: folder, detached: true });
    await vi.waitUntil(() => existsSync(path('playing')), { timeout: 60_000 });
    process.kill(-child.pid, 'SIGINT');
    expect(await done).toMatchObject({ status: 130, stderr: expect.not.stringContaining('internal error') });
    expect(readFileSync(path('report.html'), 'utf8')).toContain('interrupted');
  },
);
