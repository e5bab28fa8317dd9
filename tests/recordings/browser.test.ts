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
  return { url: line.match(/http\S+/)[0] };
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

test('the server accepts an honest score, and refuses an edited score and an edited recording', async (context) => {
  await engineOrSkip('chromium', context);
  const browser = await chromium.launch({ executablePath: (await findEngine('chromium')).path });
  onTestFinished(() => browser.close());
  const [page, { url }] = [await browser.newPage(), await serveExample()];
  await page.goto(url);
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction(() => Number(document.getElementById('score').textContent) >= 4);
  await page.keyboard.up('ArrowRight');
  await delay(600);
  const [request] = await Promise.all([page.waitForRequest(/scores/), page.click('#submit')]);
  const claimed = Number(new URL(request.url()).searchParams.get('claimed'));
  await page.waitForFunction(
    () => /^(Accepted|Refused)/.test(document.getElementById('answer').textContent),
    null,
    { timeout: 90_000 },
  );
  expect(await page.textContent('#answer')).toBe(`Accepted: ${claimed} points.`);
  await page.close();

  const submit = async (score, body) =>
    (await fetch(`${url}scores?claimed=${score}`, { method: 'POST', body })).json();
  const honest = request.postData();
  expect(await submit(claimed + 1, honest)).toBe(`Refused: the recording gives ${claimed}.`);
  expect(await submit(claimed, honest.replaceAll('ArrowRight', 'ArrowLeft'))).toBe(
    'Refused: the recording does not replay.',
  );
  expect(await submit(claimed, '{}')).toBe('Refused: that is no recording of this game.');
});
