import { existsSync } from 'node:fs';
import { check, record } from 'helio-verify';
import { expect, test, vi } from 'vitest';
import { findConfiguredVite } from '../../src/node/bundle/vite/find.ts';
import { runVite } from '../../src/node/bundle/vite/run.ts';
import { demanding } from './packages.ts';
import { checkSource, game, project } from './project.ts';

const STUCK = 'await new Promise(() => {});';

test('a slow import is no verdict and saves nothing, in whichever process it is', async () => {
  const { path } = project({
    'first.mjs': game('', STUCK),
    // Only a process that starts after the first step is slow.
    'later.mjs': game(
      '',
      `import { existsSync, writeFileSync } from 'node:fs';
      const played = new URL('./played', import.meta.url);
      if (existsSync(played)) ${STUCK}`,
    ).replace('step(world, input) {', "$& writeFileSync(played, '');"),
    'copy.mjs': game('isolate: true', `if (globalThis.seen) ${STUCK} globalThis.seen = true;`),
  });
  const options = { hangSeconds: 1, runs: 2, frames: 5, out: path('out') };
  const [recorded, ...reports] = await Promise.all([
    record(path('first.mjs'), options),
    ...['first', 'later', 'copy'].map((name) =>
      check(path(`${name}.mjs`), { ...options, checks: ['locale'] }),
    ),
  ]);
  const undecided = { verdict: 'inconclusive', reason: expect.stringMatching(/10 s.*--hang-seconds/) };
  expect([...recorded.replays, ...reports]).toMatchObject(Array(4).fill(undecided));
  expect(existsSync(path('out'))).toBe(false);
});

test('nor is a Vite configuration that never answers', async () => {
  const file = project({ 'vite.config.mjs': `${STUCK} export default {};` }).path('game.mjs');
  const running = runVite({ setup: findConfiguredVite(file), file }, 100, new AbortController().signal);
  await expect(running).rejects.toMatchObject({
    name: 'SlowImport',
    message: expect.stringContaining('--hang-seconds'),
  });
});

test('a heap size in NODE_OPTIONS counts with underscores too', async () => {
  vi.stubEnv('NODE_OPTIONS', '--max_old_space_size=3000');
  const source = demanding(
    "import { getHeapStatistics } from 'node:v8';",
    'getHeapStatistics().heap_size_limit >= 3000 * 2 ** 20',
    true,
  );
  const checking = checkSource(source, { checks: ['repeat'], runs: 1, frames: 20 }).finally(vi.unstubAllEnvs);
  expect((await checking).report.verdict).toBe('match');
});

test("without one, a game's process has a heap of 2 GiB", async () => {
  const source = demanding(
    "import { getHeapStatistics } from 'node:v8';",
    'Math.floor(getHeapStatistics().heap_size_limit / 2 ** 29)',
    4,
  );
  const { report } = await checkSource(source, { checks: ['repeat'], runs: 1, frames: 20 });
  expect(report.verdict).toBe('match');
});
