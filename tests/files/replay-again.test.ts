import { readFileSync } from 'node:fs';
import { createRecorder } from 'helio-verify/trace';
import { expect, test } from 'vitest';
import { game, helio, project } from '../verifier/project.ts';
import { QUICK } from './folders.ts';

const wait = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms})`;

test('a hang that was found with --hang-seconds still hangs, by the printed commands and by its file alone', async () => {
  const { folder, path } = project({
    'game.mjs': game(`step(world) { if (++world.x === 2) ${wait(2500)}; }`),
  });
  const flags = [...QUICK, '--checks', 'repeat', '--hang-seconds', '0.5', '--bail', '--html', 'report.html'];
  const { stdout } = await helio(folder, 'check', 'game.mjs', ...flags);
  const [, file, more] = /npx helio-verify replay (\S+)(.*)/.exec(stdout);
  expect(more).toBe(' --hang-seconds 0.5');
  const html = readFileSync(path('report.html'), 'utf8');
  expect(html).toContain('--simulation game.mjs --hang-seconds 0.5<');
  expect(html).toMatch(
    /helio-verify check game\.mjs --seed 1 [^<]*--hang-seconds 0\.5 --bail --workers \d+</,
  );
  expect(await helio(folder, 'replay', file)).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('hung'),
  });
});

test('a rare fault has no verdict if the time for its retries runs out, and is ruled out if it does not', async () => {
  const failure = (attempts) =>
    JSON.stringify({
      ...{
        format: 'helio-verify replay',
        version: 1,
        kind: 'failure',
        simulation: 'game',
        module: 'game.mjs',
      },
      ...{ level: 'default', seed: 1, inputs: [{ frames: 2, input: 1 }] },
      failure: {
        ...{ check: 'repeat', verdict: 'diverged', frame: 2, second: { manner: { kind: 'straight' } } },
        ...{ fresh: false, reproduced: { failures: 5, attempts } },
      },
    });
  const { folder } = project({ 'game.mjs': game(), 'rare.json': failure(1e6), 'often.json': failure(10) });
  expect(await helio(folder, 'replay', 'rare.json', '--time', '0.3')).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(
      /failed in 5 of 1000000 attempts .* the time ran out after \d+ of the 4998\d{3} /,
    ),
  });
  expect(await helio(folder, 'replay', 'often.json')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('did not show in 48 attempts'),
  });
});

test('the command that compare prints keeps --hang-seconds', async () => {
  const recording = (x) => {
    const recorder = createRecorder({ simulation: 'game', level: 'default', seed: 5, state: { x: 0 } });
    recorder.beforeStep(1);
    recorder.afterStep({ x });
    return recorder.text();
  };
  const { folder } = project({ 'game.mjs': game(), 'a.json': recording(1), 'b.json': recording(2) });
  const flags = ['--simulation', 'game.mjs', '--hang-seconds', '40'];
  const { stdout } = await helio(folder, 'compare', 'a.json', 'b.json', ...flags);
  expect(stdout).toContain('check game.mjs --from b.json --hang-seconds 40\n');
});
