import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { countFrames } from '../../src/contract/case.ts';
import { findEngine } from '../../src/node/engines/find.ts';
import { readReplay } from '../../src/node/files/replay-files.ts';
import { engineOrSkip } from '../engines/available.ts';
import { project, start } from '../verifier/project.ts';

/** Starts what `npm run example` starts, on a free port. `closed` waits for its esbuild too, which shares its stderr. */
async function serveExample() {
  const server = spawn(process.execPath, ['--import', 'tsx', 'examples/browser/serve.ts'], {
    cwd: fileURLToPath(new URL('../..', import.meta.url)),
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  server.stderr.pipe(process.stderr);
  const closed = once(server, 'close');
  onTestFinished(async () => {
    server.kill();
    await closed;
  });
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), once(server, 'exit')]);
  expect(line).toMatch(/http:\/\/127\.0\.0\.1:\d+\//);
  return { server, closed, url: line.match(/http\S+/)[0] };
}

/** Where the cube's colour is on the canvas, as fractions of its size. Runs in the page. */
function findCube() {
  const canvas = document.querySelector('canvas');
  const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const at = new Uint32Array(data.buffer).indexOf(0xff33c2ff);
  return { x: (at % width) / width, y: Math.floor(at / width) / height };
}

test('a match played in Chromium replays on Node, frame for frame', async (context) => {
  await engineOrSkip('chromium', context);
  const browser = await chromium.launch({ executablePath: (await findEngine('chromium')).path });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  await page.goto((await serveExample()).url);

  const playFrames = async (frames) => {
    const until = Number(await page.textContent('#frame')) + frames;
    await page.waitForFunction(
      (frame) => Number(document.getElementById('frame').textContent) >= frame,
      until,
    );
  };
  await playFrames(5);
  const before = await page.evaluate(findCube);
  for (const [action, key] of [
    ['down', 'ArrowRight'],
    ['down', 'KeyW'],
    ['up', 'ArrowRight'],
    ['up', 'KeyW'],
  ]) {
    await page.keyboard[action](key);
    await playFrames(20);
  }
  const after = await page.evaluate(findCube);
  expect([Math.sign(after.x - before.x), Math.sign(after.y - before.y)]).toEqual([1, -1]);

  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  const recording = await readReplay(await download.path());
  const directions = recording.case.inputs.map(({ input }) => `${input.dx},${input.dz}`);
  expect(directions).toEqual(['0,0', '1,0', '1,-1', '0,-1', '0,0']);
  expect(recording.engine).toContain('Chrome');

  // The page's own command, with the file where a browser puts it.
  const { folder: home, path } = project();
  await download.saveAs(path(`Downloads/${download.suggestedFilename()}`));
  const [, , program, ...args] = (await page.textContent('pre')).split(' ');
  const env = { HOME: home, USERPROFILE: home };
  const { status, stdout } = await start(program, [...args, '--json'], { env }).done;
  const frames = countFrames(recording.case.inputs);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { verdict: 'match', frames, notes: [] }]);
  expect(complaints).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'the example leaves no esbuild behind when it is ended while busy',
  async () => {
    const { server, closed, url } = await serveExample();
    server.kill('SIGSTOP');
    // Long enough to miss a ping, which esbuild sends every second.
    await delay(1500);
    server.kill('SIGTERM');
    server.kill('SIGCONT');
    await closed;
    await expect(fetch(url)).rejects.toThrow();
  },
);
