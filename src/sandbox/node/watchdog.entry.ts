/** A thread beside the game that sends its heartbeats, and ends the process if it hangs or takes too much memory. */
import { parentPort, workerData } from 'node:worker_threads';
import { type Message, noAnswerIn } from '../../protocol/messages.ts';
import { HOOK_CODES, IDLE, POSITION, readBatchPosition } from '../../protocol/position.ts';
import { Coverage } from '../coverage.ts';
import { stuckStack } from './stuck-stack.ts';
import { writeMessage } from './write-line.ts';

const POLL_MS = 100;
const MAX_MEMORY_GIB = 4;

/** An import may take this long whatever `--hang-seconds` says: it can be compiling a physics engine. */
const MIN_IMPORT_MS = 10_000;

const { position, hangMs } = workerData as { position: Int32Array; hangMs: number };
let lastCount = -1;
let isEnding = false;
// Counted in polls rather than read off a clock, so that a suspended laptop is no hang.
let stillMs = 0;

let coverage = new Coverage();
parentPort?.once('message', (hits?: Uint8Array) => {
  coverage = new Coverage(hits);
});

function sendHeartbeat(newBlocks = coverage.takeNew()): void {
  writeMessage({ type: 'heartbeat', position: readBatchPosition(position), newBlocks });
}

function end(reason: Message): void {
  sendHeartbeat();
  writeMessage(reason);
  process.kill(process.pid, 'SIGKILL');
}

async function endHang(text: string): Promise<void> {
  isEnding = true;
  sendHeartbeat();
  // A Node that was built without the inspector still has to report the hang.
  writeMessage({ type: 'hung', text, stack: await stuckStack().catch(() => undefined) });
  process.kill(process.pid, 'SIGKILL');
}

setInterval(() => {
  if (isEnding) return;
  const count = Atomics.load(position, POSITION.count) + Atomics.load(position, POSITION.waits);
  const hook = Atomics.load(position, POSITION.hook);
  const moved = count !== lastCount;
  lastCount = count;
  stillMs = moved || hook === IDLE ? 0 : stillMs + POLL_MS;
  const hookMs = Math.min(hangMs, Atomics.load(position, POSITION.hangMs) || Infinity);
  const limitMs = hook === HOOK_CODES.import ? Math.max(hangMs, MIN_IMPORT_MS) : hookMs;
  if (stillMs >= limitMs) void endHang(noAnswerIn(Math.max(hangMs, limitMs)));
  else if (process.memoryUsage.rss() > MAX_MEMORY_GIB * 2 ** 30)
    end({ type: 'fatal', text: `out of memory, past ${MAX_MEMORY_GIB} GiB` });
  else {
    const newBlocks = coverage.takeNew();
    if (moved || newBlocks.length > 0) sendHeartbeat(newBlocks);
  }
}, POLL_MS);
