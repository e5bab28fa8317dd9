import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

export interface ProcessRecord {
  /** Of a process that leads its own group. */
  readonly pid: number;
  readonly scratchDir?: string | undefined;
  hasExited?: boolean;
}

/** Where `taskkill` is missing or refuses, the process itself still has to end, as its end is waited for. */
function killTree(pid: number): void {
  const { status } = spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  if (status !== 0) process.kill(pid, 'SIGKILL');
}

/** Kills the process and all that it started, and removes its files. Synchronous, for `exit` handlers. */
export function cleanUp({ pid, scratchDir, hasExited }: ProcessRecord): void {
  try {
    if (process.platform !== 'win32') process.kill(-pid, 'SIGKILL');
    // Windows has no groups, and soon gives the number of a process that has ended to another.
    else if (!hasExited) killTree(pid);
  } catch {
    // They have all gone already.
  }
  removeScratch(scratchDir);
}

/** Starts again when it fails, since a dying browser can still add a file or hold one open. */
export function removeScratch(scratchDir: string | undefined): void {
  for (let attempt = 0; scratchDir && attempt < 20; attempt++) {
    try {
      rmSync(scratchDir, { recursive: true, force: true });
      return;
    } catch {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    }
  }
}
