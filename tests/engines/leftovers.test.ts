import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { engineOrSkip } from './available.ts';
import { processesMarked } from './processes.ts';

it.runIf(process.platform === 'linux').for([
  ['node', 'close'],
  ['node', 'SIGINT'],
  ['bun', 'exit'],
  ['quickjs', 'SIGKILL'],
  ['chromium', 'close'],
  ['chromium', 'SIGKILL'],
  ['firefox', 'exit'],
])('a hung %s leaves nothing after %s', async ([name, ending], context) => {
  await engineOrSkip(name, context);
  const dir = mkdtempSync(join(tmpdir(), 'helio-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  // Longer than a socket's path may be.
  const [temp, home] = [join(dir, 't'.repeat(110)), join(dir, 'home')];
  for (const made of [temp, home]) mkdirSync(made);
  writeFileSync(join(dir, 'hang.mjs'), 'helioHeartbeat({ frame: 1 }); for (;;);');

  const launcher = fork(new URL('./hang.ts', import.meta.url), [name, join(dir, 'hang.mjs'), ending], {
    execArgv: ['--import', 'tsx'],
    env: { ...process.env, TMPDIR: temp, HOME: home, TSX_DISABLE_CACHE: '1' },
  });
  onTestFinished(() => void launcher.kill('SIGKILL'));
  const exited = once(launcher, 'exit');
  expect((await Promise.race([once(launcher, 'message'), exited]))[0]).toBe('hung');
  // The launcher, the engine and the orphan guard.
  expect(
    processesMarked(dir).filter((command) => !command.includes('esbuild')).length,
  ).toBeGreaterThanOrEqual(3);
  launcher.send('end');
  await exited;

  await vi.waitFor(
    () => expect([...processesMarked(dir), ...readdirSync(temp), ...readdirSync(home)]).toEqual([]),
    { timeout: 20_000, interval: 100 },
  );
});
