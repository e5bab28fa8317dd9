import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cleanUp } from './clean-up.ts';

test('on Windows a process is ended without `taskkill` too, and a number that has been given up is left alone', async () => {
  const child = spawn(process.execPath, ['-e', 'process.stdin.pipe(process.stdout)']);
  const pid = child.pid as number;
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.stubEnv('PATH', '');
  onTestFinished(() => {
    platform.mockRestore();
    vi.unstubAllEnvs();
    child.kill();
  });
  cleanUp({ pid, hasExited: true });
  child.stdin.write('alive');
  expect(String(await once(child.stdout, 'data'))).toBe('alive');
  cleanUp({ pid });
  expect(await once(child, 'exit')).not.toEqual([0, null]);
});
