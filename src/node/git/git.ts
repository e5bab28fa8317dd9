import { execFile } from 'node:child_process';
import { Refusal } from '../../contract/refusal.ts';

/** A hook that runs the verifier sets these, and they would lead git away from the folder that it is given. */
const LEFT_OUT = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** A partial clone would fetch what it lacks, which runs programs and writes into the repository. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

/** git ended with an error. The message is what it printed. */
export class GitFailure extends Error {
  override readonly name = 'GitFailure';
}

/** Gives what git prints, without the last line break. No shell sees the arguments. */
export function git(
  folder: string,
  args: readonly string[],
  { env, signal, input }: { env?: NodeJS.ProcessEnv; signal?: AbortSignal | undefined; input?: string } = {},
): Promise<string> {
  const options = {
    env: { ...process.env, ...LEFT_OUT, ...OFFLINE, ...env },
    maxBuffer: 2 ** 28,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(
      'git',
      ['-C', folder, '-c', 'core.fsmonitor=', ...args],
      { ...options, ...(signal && { signal }) },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout.replace(/\r?\n$/, ''));
        else if (signal?.aborted) reject(signal.reason);
        else if (error.code === 'ENOENT')
          reject(new Refusal('git was not found. Install it, or give a module.'));
        else reject(new GitFailure(stderr.trim().replace(/^fatal: /, '') || error.message));
      },
    );
    // If git ends before it has read all, its own error says why.
    stdin?.on('error', () => {}).end(input);
  });
}
