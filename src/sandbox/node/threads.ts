import { deserialize, serialize } from 'node:v8';
import threads from 'node:worker_threads';
import type { ReadKind } from '../../contract/validate.ts';
import type { Experiment, Observations } from '../../protocol/experiment.ts';
import type { CodeSpan, Holding } from '../../protocol/holding.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { wrapClass } from '../patching.ts';
import type { Outside, RunStart } from '../sources/outside.ts';

/** Names the channel between a game's threads, and what each is given when it starts. */
export const THREADS = 'helio-verify threads';

/** What threads are told when a run starts, or its conditions change. */
export interface RunMessage extends RunStart {
  readonly id: number;
  readonly experiment: Experiment | undefined;
}

/** What a thread has read in one run since its last message. */
export interface ReadsMessage extends Pick<Observations, 'calls' | 'sites' | 'differing'> {
  readonly inRun: number;
  readonly reads: readonly ReadKind[];
}

export interface ThreadSetup {
  readonly position: Int32Array;
  readonly holding: Holding<CodeSpan[]>;
  readonly probes: readonly ProbeSet[] | undefined;
  /** Tells it from the other threads that its run has started, so that each draws other numbers. */
  readonly number: number;
  readonly board: SharedArrayBuffer;
}

/** More than the results that a run may record. Only what is written to takes memory. */
const BOARD_BYTES = 2 ** 28;
const HEADER = { id: 0, length: 1, bytes: 8 };

/** The present run, in shared memory: a message would be lost on a thread that is still starting. */
export class RunBoard {
  readonly buffer: SharedArrayBuffer;
  private readonly header: Int32Array;

  constructor(buffer = new SharedArrayBuffer(BOARD_BYTES)) {
    this.buffer = buffer;
    this.header = new Int32Array(buffer, 0, 2);
  }

  write(run: RunMessage): void {
    const bytes = serialize(run);
    Atomics.store(this.header, HEADER.id, 0);
    new Uint8Array(this.buffer, HEADER.bytes).set(bytes);
    this.header[HEADER.length] = bytes.length;
    Atomics.store(this.header, HEADER.id, run.id);
  }

  /** Nothing if it is still the run with this id. */
  readAfter(known: number): RunMessage | undefined {
    for (
      let id = Atomics.load(this.header, HEADER.id);
      id !== known;
      id = Atomics.load(this.header, HEADER.id)
    ) {
      const bytes = new Uint8Array(this.buffer, HEADER.bytes, this.header[HEADER.length]).slice();
      if (id !== 0 && id === Atomics.load(this.header, HEADER.id)) return deserialize(bytes);
    }
    return undefined;
  }
}

export function openChannel(): threads.BroadcastChannel {
  const channel = new threads.BroadcastChannel(THREADS);
  channel.unref();
  return channel;
}

/** Has each worker thread of the game load `program` first, which gives it the sources of the present run. */
export function shareSources(outside: Outside, program: string): void {
  const { position, holding, probe, log } = outside;
  let link: { board: RunBoard; channel: threads.BroadcastChannel } | undefined;
  let [id, started] = [1, 0];
  const post = () => link?.board.write({ ...outside.run, id, experiment: probe?.experiment });

  function take({ inRun, reads, calls, sites, differing }: ReadsMessage): void {
    if (inRun !== id) return;
    for (const kind of reads) log.note(kind);
    probe?.observations.calls.push(...calls);
    probe?.observations.sites.push(...sites);
    probe?.observations.differing.push(...differing);
  }

  function collect(): void {
    const receive = () => link && threads.receiveMessageOnPort(link.channel as never);
    for (let next = receive(); next; next = receive()) take(next.message);
  }

  outside.threads = {
    announce() {
      [id, started] = [id + 1, 0];
      post();
    },
    collect,
  };
  wrapClass<typeof threads.Worker>(threads, 'Worker', {
    construct(Real, [file, options = {}], target) {
      if (!link) {
        link = { board: new RunBoard(), channel: openChannel() };
        link.channel.onmessage = (event) => take(event.data);
        post();
      }
      const setup: ThreadSetup = {
        position,
        holding,
        probes: probe?.sets,
        number: ++started,
        board: link.board.buffer,
      };
      threads.setEnvironmentData(THREADS, setup);
      // A thread that is given flags inherits none, and may not be given those of V8.
      const inherited = process.execArgv.filter((flag) => flag.startsWith('--conditions='));
      const execArgv = [...(options.execArgv ?? inherited), '--require', program];
      return Reflect.construct(Real, [file, { ...options, execArgv }], target);
    },
  });
}
