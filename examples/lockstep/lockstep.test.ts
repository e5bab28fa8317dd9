import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { engineOrSkip } from '../../tests/engines/available.ts';
import { playMatch } from './match.ts';

function run(...args: string[]) {
  const main = fileURLToPath(new URL('./main.ts', import.meta.url));
  return spawnSync(process.execPath, ['--import', 'tsx', main, ...args], { encoding: 'utf8' });
}

it('plays 10,000 frames on Node and QuickJS with no drift', () => {
  const { status, stdout } = run();
  expect(stdout).toMatch(
    /^Node .*: no drift in 10000 frames, digest (\w{16})\nQuickJS .* 10000 frames, digest \1\n$/,
  );
  expect(status).toBe(0);
});

it('stops at the frame of a planted fault', () => {
  const { status, stdout } = run('--fault', '1234');
  expect(stdout.match(/drifted at frame \d+/g)).toEqual(['drifted at frame 1234', 'drifted at frame 1234']);
  expect(status).toBe(1);
});

it('refuses a fault that the match would never reach', () => {
  expect(run('--frames', '10', '--fault', '11')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('1 to 10'),
  });
});

it.for([1, 6, 7, 20])(
  'finds a fault in frame %i of 20, at the edge of a turn or of the match',
  async (faultFrame, context) => {
    const node = await engineOrSkip('node', context);
    const drifted = { kind: 'drifted', frame: faultFrame };
    expect(await playMatch([node, node], { frames: 20, faultFrame })).toEqual([drifted, drifted]);
  },
);

it('reaches the same state on Bun and Chromium as on Node', async (context) => {
  const [node, bun, chromium] = await Promise.all(
    ['node', 'bun', 'chromium'].map((name) => engineOrSkip(name, context)),
  );
  const replies = await playMatch([bun, chromium], { frames: 600 });
  expect(replies).toEqual(await playMatch([node, node], { frames: 600 }));
  expect(replies[0]).toMatchObject({ kind: 'finished', frame: 600 });
});
