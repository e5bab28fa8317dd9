import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { replay } from 'helio-verify';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { show } from '../../src/api/show.ts';
import { showCommand } from '../../src/cli/show.ts';
import { engineOrSkip, skipUnless } from '../engines/available.ts';
import { CLI, fixture, project, start } from '../verifier/project.ts';

const GOLDEN = fixture('formats/images-2/golden-0-1.replay.json');
const IS_LINUX = process.platform === 'linux';
const SLOWLY = { timeout: 90_000, interval: 100 };

/** An earlier fault, which the failure's file holds. */
const HELD_LINE = 'if (frames === 2) x += Math.random();';
const HELD = {
  kind: 'ambient-random',
  name: 'Math.random',
  at: { file: 'tile.js', function: 'frame', text: HELD_LINE },
  stream: 1,
};
const FAILURE = JSON.stringify({
  ...{ format: 'helio-verify replay', version: 2, kind: 'failure', simulation: 'tile', module: 'tile.html' },
  ...{ level: 'default', seed: 0, inputs: [{ frames: 5, input: {} }] },
  failure: {
    ...{ check: 'repeat', verdict: 'diverged', frame: 5, second: { manner: { kind: 'straight' } } },
    ...{ held: { sources: [HELD] }, fresh: false, reproduced: { failures: 3, attempts: 3 } },
  },
});
const FILES = {
  'failure.json': FAILURE,
  'tile.html': '<!doctype html><p></p><script src="tile.js"></script>',
  'short.html': readFileSync(fixture('pages/sliding-tile/index.html'), 'utf8').replace('% 56', '% 4'),
  'tile.js': `let frames = 0;
requestAnimationFrame(function frame() {
  let x = ++frames;
  ${HELD_LINE}
  if (frames === 5) x += Math.random();
  document.querySelector('p').textContent = x;
  requestAnimationFrame(frame);
});`,
};

async function openDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1700x950x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void server.kill());
  return `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
}

/** The processes of the browser whose profile is under this folder, the oldest first. */
function browsersIn(folder) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return command.includes(`--user-data-dir=${folder}`)
        ? [{ pid: Number(pid), isMain: !command.includes('--type=') }]
        : [];
    } catch {
      return [];
    }
  });
}

/** Starts the command on a display of its own, and waits until it has printed `text`. */
async function showUntil(context, text, ...args) {
  await engineOrSkip('chromium', context);
  const { folder } = project(FILES);
  const env = { DISPLAY: await openDisplay(), WAYLAND_DISPLAY: '', TMPDIR: folder, TSX_DISABLE_CACHE: '1' };
  const { child, done } = start(CLI, ['replay', ...args], { cwd: folder, env });
  onTestFinished(() => void child.kill());
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (more) => (printed += more));
  await vi.waitFor(() => expect(printed).toContain(text), SLOWLY);
  expect(browsersIn(folder)).not.toEqual([]);
  return { child, done, folder };
}

const expectNoBrowser = (folder) => vi.waitFor(() => expect(browsersIn(folder)).toEqual([]), SLOWLY);

describe.runIf(IS_LINUX)('in a window', () => {
  beforeEach((context) =>
    skipUnless(!spawnSync('Xvfb', ['-help']).error, 'Xvfb is missing: install xvfb', context),
  );

  test('record --play saves what was played, and that replays', async (context) => {
    await engineOrSkip('chromium', context);
    const { folder, path } = project({ 'tile.html': FILES['tile.html'], 'tile.js': FILES['tile.js'] });
    const env = { DISPLAY: await openDisplay(), WAYLAND_DISPLAY: '', TMPDIR: folder };
    const { child, done } = start(CLI, ['record', 'tile.html', '--play'], { cwd: folder, env });
    onTestFinished(() => void child.kill());
    await vi.waitFor(() => expect(browsersIn(folder).length).toBeGreaterThan(4), SLOWLY);
    await delay(6000);
    process.kill(browsersIn(folder).find(({ isMain }) => isMain).pid);
    const { status, stdout } = await done;
    const [file] = stdout.match(/recordings\/tile\/\S+\.replay\.json/);
    expect([status, await replay(path(file))]).toMatchObject([0, { verdict: 'match' }]);
    await expectNoBrowser(folder);
  });

  test('a case pauses at a chosen frame, and Ctrl-C leaves no browser', async (context) => {
    const { child, done, folder } = await showUntil(
      context,
      'Paused in the developer tools',
      GOLDEN,
      '--pause-at',
      '3',
    );
    child.kill('SIGINT');
    const { status, stdout, stderr } = await done;
    expect([status, stderr]).toEqual([130, '']);
    expect(stdout).toMatch(/^Showing "sliding-tile" on Chrom.*a pause before frame 3\.\nPaused .*\n$/);
    await expectNoBrowser(folder);
  });

  test('a failure plays both runs with its sources held, and ends when the browser is closed', async (context) => {
    const { done, folder } = await showUntil(context, 'Close the windows', 'failure.json', '--show');
    process.kill(browsersIn(folder).find(({ isMain }) => isMain).pid);
    const { status, stdout } = await done;
    expect(status).toBe(0);
    expect(stdout.match(/run" played to frame 5/g)).toHaveLength(2);
    expect(stdout).toContain('The states of the two runs parted at frame 5.');
    expect(stdout).not.toContain('Warning');
    await expectNoBrowser(folder);
  });

  test.for([
    ['failure.json', '--pause', 5],
    [GOLDEN, '--pause-at=0', 0],
    [GOLDEN, '--pause --simulation short.html', 4],
  ])('%s pauses with %s', async ([file, flags, frame], context) => {
    const { child, done } = await showUntil(context, 'Paused', file, ...flags.split(' '));
    child.kill('SIGINT');
    expect((await done).stdout).toMatch(new RegExp(`a pause before frame ${frame}\\.`));
  });
});

describe('it refuses', () => {
  const refusalOf = (file, options = {}) => expect(show(file, options, () => {})).rejects;

  test('a module', () => refusalOf(fixture('formats/golden-2.replay.json')).toThrow('is not a page'));

  test('a frame that the case does not have', () =>
    refusalOf(GOLDEN, { pauseAt: 13 }).toThrow('the case ends at frame 12'));

  test('to pause where a case of a corpus fails', () => {
    const file = project().write('case.json', FAILURE.replace('"kind":"failure"', '"kind":"case"'));
    return refusalOf(file, { pause: true, simulation: 'tile.html' }).toThrow('has no frame that fails');
  });

  test('several files, and flags that are about a verdict', async () => {
    await expect(showCommand([GOLDEN, GOLDEN], {})).rejects.toThrow('one file at a time, but 2 were given');
    await expect(showCommand([GOLDEN], { json: true })).rejects.toThrow('leave out --json');
  });

  test('to let a person play a definition that ends its process', async () => {
    const { folder } = project({ 'exits.mjs': 'process.exit(7);' });
    const { status, stderr } = await start(CLI, ['record', 'exits.mjs', '--play'], { cwd: folder }).done;
    expect(status).toBe(2);
    expect(stderr).toMatch(/^helio-verify: exits\.mjs cannot be played: .*exit code 7.*\n$/);
  });

  test.runIf(IS_LINUX)('to go on without a display', async (context) => {
    await engineOrSkip('chromium', context);
    for (const name of ['DISPLAY', 'WAYLAND_DISPLAY']) vi.stubEnv(name, '');
    onTestFinished(() => void vi.unstubAllEnvs());
    await refusalOf(GOLDEN).toThrow('--show needs a display');
  });
});
