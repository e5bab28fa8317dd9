import { bundleProgram, ownProgram, programFile } from '../bundle/own-programs.ts';
import { RESOLVE_AS_NODE } from '../bundle/packages.ts';

const CHILD = 'sandbox/node/child.entry.ts';

/** The sandbox as the function that `cached-script.entry.ts` calls. A cached script cannot import by itself. */
async function asScript(): Promise<string> {
  const code = await bundleProgram(CHILD, {
    ...RESOLVE_AS_NODE,
    format: 'cjs',
    define: { 'import.meta.url': '__url' },
  });
  return `(function (require, __url, __import) { 'use strict'; ${code.replaceAll('await import(', 'await __import(')}\n})`;
}

/** The files that one of our Node processes is started with. Asking early has them made while the game is bundled. */
export async function childPrograms(): Promise<Record<'loader' | 'sandbox' | 'watchdog' | 'thread', string>> {
  const [loader, sandbox, watchdog, thread] = await Promise.all([
    programFile('node/process/cached-script.entry.ts'),
    ownProgram(`${CHILD} as a script`, asScript),
    programFile('sandbox/node/watchdog.entry.ts'),
    programFile('sandbox/node/thread.entry.ts'),
  ]);
  return { loader, sandbox, watchdog, thread };
}
