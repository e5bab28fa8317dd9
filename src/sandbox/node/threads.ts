import threads from 'node:worker_threads';
import type { ReadKind } from '../../contract/validate.ts';
import type { Experiment, Observations } from '../../protocol/experiment.ts';
import type { CodeSpan, Holding } from '../../protocol/holding.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { wrapClass } from '../patching.ts';
import type { Outside, RunStart } from '../sources/outside.ts';

/** Names the channel between a game's threads, and what each is given when it starts. */
export const THREADS = 'helio-verify threads';

/** Goes to every thread when a run starts, or its conditions change. */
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
  readonly run: RunMessage;
}

/** Opens the channel, and gives a function that handles all that has come, without waiting for the event loop. */
export function listen(onMessage: (message: RunMessage | ReadsMessage) => void) {
  const channel = new threads.BroadcastChannel(THREADS);
  channel.onmessage = (event) => onMessage(event.data);
  channel.unref();
  const receive = () => threads.receiveMessageOnPort(channel as never);
  const drain = () => {
    for (let next = receive(); next; next = receive()) onMessage(next.message);
  };
  return { channel, drain };
}

/** Has each worker thread of the game load `program` first, which gives it the sources of the present run. */
export function shareSources(outside: Outside, program: string): void {
  const { position, holding, probe, log } = outside;
  let link: ReturnType<typeof listen> | undefined;
  let [id, started] = [0, 0];
  const describeRun = (): RunMessage => ({ ...outside.run, id, experiment: probe?.experiment });

  function take(message: RunMessage | ReadsMessage): void {
    if (!('inRun' in message) || message.inRun !== id) return;
    for (const kind of message.reads) log.note(kind);
    probe?.observations.calls.push(...message.calls);
    probe?.observations.sites.push(...message.sites);
    probe?.observations.differing.push(...message.differing);
  }

  outside.threads = {
    announce() {
      link?.drain();
      [id, started] = [id + 1, 0];
      link?.channel.postMessage(describeRun());
    },
    collect: () => link?.drain(),
  };
  wrapClass<typeof threads.Worker>(threads, 'Worker', {
    construct(Real, [file, options = {}], target) {
      link ??= listen(take);
      const setup: ThreadSetup = {
        position,
        holding,
        probes: probe?.sets,
        number: ++started,
        run: describeRun(),
      };
      threads.setEnvironmentData(THREADS, setup);
      const execArgv = [...(options.execArgv ?? []), '--require', program];
      return Reflect.construct(Real, [file, { ...options, execArgv }], target);
    },
  });
}
