// The Node process around QuickJS. Its arguments are the script that sets up the globals, and the bundle's URL.
import { readFileSync } from 'node:fs';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, type QuickJSSyncVariant } from 'quickjs-emscripten-core';
import { writeLine } from '../../node/write-line.ts';

/** What this process does for the code inside QuickJS. */
export type Service = 'now' | 'startTimer' | 'atob' | 'btoa';

/** The global through which Node and QuickJS call each other. It is removed before the bundle loads. */
export interface Bridge {
  readonly bundleUrl: string;
  write(line: string): void;
  /** From a service's name and arguments to its result, both as JSON, since a plain string would end at its first NUL. */
  call(request: string): string;
  /** These two are set inside QuickJS. */
  receive(chunk: string): void;
  fireTimer(id: string): void;
}

// A call in QuickJS uses both its own stack, 5 MB of WebAssembly memory, and the thread's. Only the first
// overflows into an error that the game can catch, so the second is made far larger.
const QUICKJS_STACK_BYTES = 4.5 * 2 ** 20;
const THREAD_STACK_MB = 256;

async function runQuickJs([globalsFile, bundleUrl]: [string, string]): Promise<void> {
  // The package's types describe its CommonJS form, where the variant is one level down.
  const quickJs = await newQuickJSWASMModuleFromVariant(variant as unknown as QuickJSSyncVariant);
  const runtime = quickJs.newRuntime();
  runtime.setMaxStackSize(QUICKJS_STACK_BYTES);
  runtime.setModuleLoader((name) =>
    name === bundleUrl
      ? readFileSync(new URL(name), 'utf8')
      : { error: new Error(`there is no module ${name} on QuickJS`) },
  );
  const context = runtime.newContext();
  const bridge = context.newObject();

  function enter(method: 'receive' | 'fireTimer', text: string): void {
    const argument = context.newString(text);
    context.callMethod(bridge, method, [argument]).unwrap().dispose();
    argument.dispose();
    runtime.executePendingJobs().unwrap();
  }

  const services = {
    now: () => performance.now(),
    startTimer: (id: number, delayMs: number) => void setTimeout(enter, delayMs, 'fireTimer', String(id)),
    atob,
    btoa,
  };
  const call = ([name, ...args]: [Service, ...unknown[]]) =>
    JSON.stringify(Reflect.apply(services[name], undefined, args) ?? null);
  const members = {
    bundleUrl: context.newString(bundleUrl),
    write: context.newFunction('write', (line) => writeLine(context.getString(line))),
    call: context.newFunction('call', (request) =>
      context.newString(call(JSON.parse(context.getString(request)))),
    ),
  };
  for (const [key, member] of Object.entries(members)) context.setProp(bridge, key, member);
  context.setProp(context.global, 'helioBridge', bridge);

  // Wrapped, so that its variables do not become the game's globals.
  context
    .evalCode(`(() => {'use strict';${readFileSync(globalsFile, 'utf8')}})()`, 'helio-globals.js')
    .unwrap();
  runtime.executePendingJobs().unwrap();
  process.stdin.setEncoding('utf8').on('data', (chunk: string) => enter('receive', chunk));
}

if (isMainThread) {
  const worker = new Worker(process.argv[1] as string, {
    workerData: process.argv.slice(2),
    stdin: true,
    resourceLimits: { stackSizeMb: THREAD_STACK_MB },
  });
  process.stdin.pipe(worker.stdin as NodeJS.WritableStream);
} else {
  await runQuickJs(workerData);
}
