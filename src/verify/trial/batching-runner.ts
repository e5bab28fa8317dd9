import type { Runner } from '../../protocol/runner.ts';
import type { Script } from '../../protocol/script.ts';
import { isLost, isOutOfTime, type Trace } from '../../protocol/trace.ts';
import type { Play } from '../checks/check.ts';

/** Generates a run again. It is kept instead of the script, being far smaller. */
export type Regenerate = () => Play;

export interface QueuedRun {
  readonly runner: BatchingRunner;
  readonly script: Script;
  /** Without it, the run is left out of the process's history. */
  readonly regenerate: Regenerate | undefined;
  /** Once played: its trace, and how much of its process's history came before it. */
  played?: { readonly trace: Trace; readonly history: readonly Regenerate[]; readonly index: number };
}

/** What the process had played before this run. */
export function historyOf({ played }: QueuedRun): Play[] {
  return played?.history.slice(0, played.index).map((regenerate) => regenerate()) ?? [];
}

/**
 * Sends queued runs to one process together, since waking it takes longer than a small game takes over a case.
 * It remembers what the process has played, as a failure may need that.
 */
export class BatchingRunner {
  private readonly runner: Runner;
  private history: Regenerate[] = [];
  private readonly waiting = new Set<QueuedRun>();

  constructor(runner: Runner) {
    this.runner = runner;
  }

  queue(script: Script, regenerate?: Regenerate): QueuedRun {
    // No digest of a trial is ever stored.
    const run = { runner: this, script: { ...script, isCompared: true }, regenerate };
    this.waiting.add(run);
    return run;
  }

  /** The run is not played, unless its trace is asked for after all. */
  cancel(run: QueuedRun): void {
    this.waiting.delete(run);
  }

  /** Plays all that is queued, if this run has not been played yet. */
  async traceOf(run: QueuedRun): Promise<Trace> {
    while (!run.played) {
      const batch = [...this.waiting.add(run)];
      const traces = await this.runner.playAll(batch.map(({ script }) => script));
      const { history } = this;
      for (const [at, sent] of batch.entries()) {
        const trace = traces[at];
        if (trace) {
          sent.played = { trace, history, index: history.length };
          this.waiting.delete(sent);
          // The runner goes on in a new process when the game has taken one down.
          if (isLost(trace)) this.history = [];
        }
        const wasLeftOut = trace !== undefined && isOutOfTime(trace) && trace.digests.length === 0;
        if (sent.regenerate && !wasLeftOut) history.push(sent.regenerate);
      }
    }
    return run.played.trace;
  }

  close(): Promise<void> {
    return this.runner.close();
  }
}
