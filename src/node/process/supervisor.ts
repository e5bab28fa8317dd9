import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { scriptFile } from '../bundle/own-programs.ts';
import { watchScratch } from '../files/scratch.ts';
import { cleanUp, type ProcessRecord, removeScratch } from './clean-up.ts';

const STDERR_TAIL_CHARS = 8192;

/** How long to wait for the pipes of a dead process, which something that it started may hold open. */
const DRAIN_MS = 1000;

/** In a group of its own, so that Ctrl-C reaches only us, and one signal reaches all that it started. */
const DETACHED = { detached: true, windowsHide: true };

export interface Command extends SpawnOptions {
  readonly file: string;
  readonly args: readonly string[];
  /** Removed with the process. */
  readonly scratchDir?: string;
}

export interface ProcessExit {
  readonly code: number | null;
  readonly signal: string | null;
  /** The end of what it printed there. */
  readonly stderr: string;
}

export interface Supervised {
  readonly child: ChildProcess;
  readonly exited: Promise<ProcessExit>;
  /** Ends the process, whatever it is doing, and removes its files. */
  stop(): Promise<void>;
}

const running = new Set<ProcessRecord>();
/** One for all the processes and the folder of temporary files, for as long as there is any of them. */
let orphanGuard: ChildProcess | undefined;
let scratch: string | undefined;

process.on('exit', () => running.forEach(cleanUp));

const findGuardScript = () => scriptFile('guard');

/** With its script, the guard is started if need be. */
function updateOrphanGuard(script?: string): void {
  if (running.size === 0 && scratch === undefined) {
    orphanGuard?.kill('SIGKILL');
    orphanGuard = undefined;
    return;
  }
  if (!orphanGuard && script) {
    // The user's options and certificates would only slow its start.
    const env = { ...process.env, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined };
    orphanGuard = spawn(process.execPath, [script], {
      ...DETACHED,
      env,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    // A check can do without it, as long as this process is not killed.
    orphanGuard.on('error', () => {}).stdin?.on('error', () => {});
    orphanGuard.unref();
  }
  orphanGuard?.stdin?.write(`${JSON.stringify({ running: [...running], scratch })}\n`);
}

// vitest ends its workers with no `exit` event, so there the guard is the only one who can remove the folder.
watchScratch((folder) => {
  scratch = folder;
  updateOrphanGuard();
  // In a later turn, since the script is itself a file of that folder.
  if (folder) queueMicrotask(() => void (scratch && findGuardScript().then(updateOrphanGuard, () => {})));
});

/** Starts a process that cannot outlive this one, however this one ends. Rejects if it cannot be started. */
export async function startProcess({ file, args, scratchDir, ...options }: Command): Promise<Supervised> {
  const guardScript = await findGuardScript();
  const child = spawn(file, args, { stdio: ['ignore', 'ignore', 'pipe'], ...options, ...DETACHED });
  if (child.pid === undefined) throw (await once(child, 'error'))[0];
  const record: ProcessRecord = { pid: child.pid, scratchDir };
  running.add(record);
  updateOrphanGuard(guardScript);

  // A broken pipe means that the process is ending, which `exited` reports better.
  for (const pipe of child.stdio) pipe?.on('error', () => {});
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-STDERR_TAIL_CHARS);
  });

  function kill(): void {
    if (!running.delete(record)) return;
    cleanUp(record);
    updateOrphanGuard();
  }

  const drained = once(child, 'close');
  const exited = once(child, 'exit').then(async ([code, signal]) => {
    record.hasExited = true;
    kill();
    await Promise.race([drained, delay(DRAIN_MS, undefined, { ref: false })]);
    for (const pipe of child.stdio) pipe?.destroy();
    // Once more, for whatever was written between the signal and the end.
    removeScratch(scratchDir);
    return { code, signal, stderr: stderr.trim() };
  });

  async function stop(): Promise<void> {
    kill();
    await exited;
  }
  return { child, exited, stop };
}
