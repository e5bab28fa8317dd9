import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { processesMarked } from '../engines/processes.ts';
import { CLI, project, start } from '../verifier/project.ts';
import { html, needChromium } from './pages.ts';

needChromium();

test.runIf(process.platform === 'linux').each(['SIGINT', 'SIGKILL'])(
  'no browser outlives a check of a hung page after %s',
  async (signal) => {
    const temp = mkdtempSync(join(tmpdir(), 'helio-test-'));
    onTestFinished(() => rmSync(temp, { recursive: true }));
    const { folder } = project({ 'index.html': html('for (;;);') });
    const env = { TMPDIR: temp, TSX_DISABLE_CACHE: '1' };
    const { child, done } = start(CLI, ['check', 'index.html', '--hang-seconds', '60'], { cwd: folder, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    const waiting = { timeout: 60_000, interval: 100 };
    await vi.waitFor(() => expect(processesMarked(temp).join()).toContain('--type=renderer'), waiting);
    child.kill(signal);
    expect((await done).status).toBe(signal === 'SIGINT' ? 130 : null);
    await vi.waitFor(
      () =>
        expect([
          ...processesMarked(temp),
          ...readdirSync(temp).filter((name) => name.includes('chromium')),
        ]).toEqual([]),
      waiting,
    );
  },
);
