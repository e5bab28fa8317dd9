import type { Serializable } from 'node:child_process';
import type { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { MESSAGE_FD } from '../../protocol/messages.ts';
import { scriptFile } from '../bundle/own-programs.ts';
import { Connection, readMessages } from './connection.ts';
import { type ProcessExit, startProcess } from './supervisor.ts';

const OUT_OF_MEMORY = /out of memory|invalid (array|table) (size|length)|invalid size error/i;
/** Windows has no signals, and Node aborts there with this status. */
const ABORTED = 134;
/** Node takes dashes and underscores alike. */
const HEAP_OPTION = /--max[-_]old[-_]space[-_]size/;

/** The first starts the others in threads. */
const CHILD_SCRIPTS = ['sandbox', 'watchdog', 'thread'] as const;

export function describeExit({ code, signal, stderr }: ProcessExit): string {
  const wasAborted = signal !== null || code === ABORTED;
  if (wasAborted && OUT_OF_MEMORY.test(stderr)) return 'out of memory';
  if (signal) return `killed by ${signal}`;
  return `exit code ${code}${stderr && `, after printing: ${stderr.slice(-500)}`}`;
}

/** Starts one of our own Node processes. Requests and answers go over IPC, which is quick and carries saves. */
export function startOwnChild(
  bundleFile: string,
  hangMs: number,
  env: NodeJS.ProcessEnv,
  conditions: readonly string[],
): Connection {
  return new Connection(async (receive) => {
    const scripts = await Promise.all(CHILD_SCRIPTS.map(scriptFile));
    const heap = HEAP_OPTION.test(env.NODE_OPTIONS ?? '') ? [] : ['--max-old-space-size=2048'];
    // With it, `import.meta.resolve` can resolve for another module than the bundle.
    const flags = [
      ...heap,
      '--experimental-import-meta-resolve',
      ...conditions.map((name) => `--conditions=${name}`),
    ];
    const { child, exited, stop } = await startProcess({
      file: process.execPath,
      args: [...flags, ...scripts, pathToFileURL(bundleFile).href, String(hangMs)],
      env,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'ipc'],
    });
    child.on('message', receive);
    // The watchdog thread cannot use IPC.
    (child.stdio[MESSAGE_FD] as Readable).setEncoding('utf8').on('data', readMessages(receive));
    // A channel that has closed shows as the end of the process.
    const send = (request: Serializable) => child.send(request, () => {});
    return { send, ended: exited.then(describeExit), stop };
  });
}
