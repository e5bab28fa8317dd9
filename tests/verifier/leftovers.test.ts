import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { processesMarked } from '../engines/processes.ts';
import { CLI, game, project, start } from './project.ts';

test.runIf(process.platform === 'linux')(
  'a check that is killed before its game has a process leaves no temporary files',
  async () => {
    const { folder, path } = project({ 'tmp/.keep': '', 'game.mjs': game('', "import './endless.mjs';") });
    // Bundling waits for the end of this pipe.
    execFileSync('mkfifo', [path('endless.mjs')]);
    const { child, done } = start(CLI, ['check', 'game.mjs'], { cwd: folder, env: { TMPDIR: path('tmp') } });
    onTestFinished(() => void child.kill('SIGKILL'));
    const pipe = await open(path('endless.mjs'), 'w');
    const waiting = { timeout: 30_000 };
    try {
      await vi.waitFor(() => expect(processesMarked(path('tmp')).join()).toContain('helio-entry'), waiting);
    } finally {
      child.kill('SIGKILL');
      await pipe.close();
    }
    await done;
    await vi.waitFor(() => expect(readdirSync(path('tmp'))).toEqual(['.keep']), waiting);
  },
);
