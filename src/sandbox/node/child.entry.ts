/** The process in which a game runs. */

import './heap-flag.entry.ts';
import { writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../../contract/refusal.ts';
import { answer, type Message, type Request } from '../../protocol/messages.ts';
import { HOOK_CODES, IDLE, POSITION, readBatchPosition } from '../../protocol/position.ts';
import { loadAccelerator } from '../../state/fast/simd-hash.ts';
import { Coverage } from '../coverage.ts';
import { answerExploreRequest } from '../explore/requests.ts';
import { createSampler } from '../sampler.ts';
import { Sandbox } from '../sandbox.ts';
import { packSave, unpackSave } from './packed-saves.ts';
import { collectGarbage, patchNode } from './sources.ts';
import { writeMessage } from './write-line.ts';

/** Well short of the limits that end a process. */
const REPLACE_AT_BYTES = 2 ** 30;

/** V8 lets garbage grow to several times what is alive. An explorer collects it once it has grown by this much. */
const COLLECT_AFTER_BYTES = 48 * 2 ** 20;

const [watchdog = '', thread = '', game = '', hangMs] = process.argv.splice(2);
const { DateTimeFormat } = Intl;
const { exit } = process;
const send = process.send?.bind(process) as (message: Message) => void;
const realSetImmediate = setImmediate;
// The channel is ours: a game that finds `process.send` takes itself for somebody's worker.
Reflect.deleteProperty(process, 'send');

const position = new Int32Array(new SharedArrayBuffer(4 * POSITION.words));
position[POSITION.hook] = IDLE;
const watching = new Worker(watchdog, { workerData: { position, hangMs: Number(hangMs) }, execArgv: [] });
watching.unref();
// Taken now, or it would count as the game's own async work.
const tellWatchdog = watching.postMessage.bind(watching);
let hits: Uint8Array | undefined;

let stray: { error: unknown } | undefined;
const noteStray = (error: unknown) => {
  stray ??= { error };
};
process.on('uncaughtException', noteStray).on('unhandledRejection', noteStray);
process.on('exit', () =>
  writeMessage({
    type: 'heartbeat',
    position: readBatchPosition(position),
    newBlocks: new Coverage(hits).takeNew(),
  }),
);
process.on('disconnect', () => exit(0));

let aliveBytes = 0;

function isShortOfMemory(): boolean {
  if (process.memoryUsage().heapUsed > 1.25 * aliveBytes + COLLECT_AFTER_BYTES) {
    collectGarbage();
    aliveBytes = process.memoryUsage().heapUsed;
  }
  return process.memoryUsage.rss() > REPLACE_AT_BYTES;
}

let loaded: { default?: unknown; fastCheck(): Promise<typeof import('fast-check')> };
const sandbox = loadAccelerator().then(
  (accelerator) =>
    new Sandbox({
      position,
      accelerator,
      packSave,
      unpackSave,
      patch: (outside) => patchNode(outside, thread),
      isShortOfMemory,
      nextTurn: () => new Promise((resolve) => realSetImmediate(resolve)),
      rethrowStray() {
        const thrown = stray;
        stray = undefined;
        if (thrown) throw thrown.error;
      },
      async importHits() {
        hits = (await import(game)).getHits?.();
        tellWatchdog(hits);
        return hits;
      },
      async importGame() {
        loaded = await (await import(game)).importGame();
        return loaded;
      },
    }),
);

/** Arbitraries are the user's code too, so the watchdog covers them. */
async function sample({ method, argument }: Extract<Request, { type: 'sample' }>): Promise<unknown> {
  position.set([(position[POSITION.count] as number) + 1, HOOK_CODES.import, 0]);
  try {
    const { simulation, coverage, loaded: played } = await sandbox;
    const sampler = createSampler(await loaded.fastCheck(), simulation);
    // The first process is loaded before that is known.
    if (method === 'usualLocal')
      return Object.assign(played, { usualLocal: await sampler.usualLocal() }).usualLocal;
    if (method !== 'sample') return await sampler[method](argument as never);
    return { ...(await sampler.sample(argument as number)), newBlocks: coverage.takeNew() };
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal(`generating \`input\`, \`levels\` or \`local\` failed: ${error}`);
  } finally {
    position[POSITION.hook] = IDLE;
  }
}

async function handle(request: Request): Promise<unknown> {
  switch (request.type) {
    case 'load':
      return (await sandbox).load(request);
    case 'play':
      return (await sandbox).play(request);
    case 'explore':
    case 'survey':
    case 'shortcut':
      return answerExploreRequest((await sandbox).loaded, request);
    case 'sample':
      return sample(request);
    case 'locale':
      return new DateTimeFormat().resolvedOptions();
  }
}

process.on('message', async (request: Request) => {
  try {
    send(await answer(() => handle(request)));
  } catch (error) {
    writeSync(2, `${(error as Error).stack}\n`);
    exit(70);
  }
});
