import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { MESSAGE_FD } from '../../protocol/messages.ts';
import { toLine } from '../../protocol/wire.ts';
import { bundleProgram, ownProgram, programFile } from '../bundle/own-programs.ts';
import { readMessages } from '../process/connection.ts';
import { startProcess } from '../process/supervisor.ts';
import { describeEngineExit, type Engine } from './engine.ts';

/** Runs `file` with the flags, our own programs and the bundle as its arguments, and talks to it over pipes. */
function overPipes(
  file: string,
  flags: readonly string[],
  programs: () => Promise<string>[],
): Engine['open'] {
  return async (bundleFile, receive, env) => {
    const scripts = await Promise.all(programs());
    const { child, exited, stop } = await startProcess({
      file,
      args: [...flags, ...scripts, pathToFileURL(bundleFile).href],
      // Otherwise Bun keeps a copy of each large file that it runs.
      env: { ...env, BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0' },
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    });
    (child.stdio[MESSAGE_FD] as Readable).setEncoding('utf8').on('data', readMessages(receive));
    return {
      send: (request) => child.stdin?.write(toLine(request)),
      ended: exited.then(describeEngineExit),
      stop,
    };
  };
}

/** A Node or Bun binary. */
export function runtimeEngine(name: string, file: string, runtime: 'Node' | 'Bun', version: string): Engine {
  return {
    name,
    label: `${runtime} ${version}`,
    family: runtime === 'Bun' ? 'JavaScriptCore' : 'V8',
    platform: 'node',
    // Otherwise Bun fetches any package that it misses, and reads `.env` files.
    open: overPipes(
      file,
      runtime === 'Bun' ? ['--no-install', '--no-env-file'] : ['--experimental-import-meta-resolve'],
      () => [programFile('sandbox/engines/runtime.entry.ts')],
    ),
  };
}

const GLOBALS = 'sandbox/engines/quickjs/globals.entry.ts';

/** QuickJS compiled to WebAssembly, in a Node process. */
export function quickJsEngine(): Engine {
  const { version } = createRequire(import.meta.url)('@jitl/quickjs-wasmfile-release-sync/package.json');
  return {
    name: 'quickjs',
    label: `QuickJS (quickjs-emscripten ${version})`,
    family: 'QuickJS',
    platform: 'browser',
    open: overPipes(process.execPath, [], () => [
      programFile('sandbox/engines/quickjs/process.entry.ts'),
      // With its packages, since nothing is installed in there.
      ownProgram(GLOBALS, () => bundleProgram(GLOBALS, { platform: 'neutral' })),
    ]),
  };
}
