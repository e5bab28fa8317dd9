import type { Context } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import type { CaseProvider } from './provider.ts';
import type { SearchState } from './state.ts';
import { SearchWorker } from './worker.ts';

/** More workers mean more processes to start. Unasked, they join only after `afterMs`, with `leftMs` of cases to go. */
const JOINING = { afterMs: 2000, leftMs: 6000 };
/** While no case ends, progress is told the frame this often. */
const LONG_CASE_MS = 1000;

/** The workers of one round. They keep their processes from one provider of cases to the next. */
export class Search {
  private readonly context: Context;
  private readonly settings: SearchSettings;
  private readonly state: SearchState;
  private readonly workers: SearchWorker[];
  private hasJoined: boolean;

  constructor(context: Context, settings: SearchSettings, state: SearchState) {
    this.context = context;
    this.settings = settings;
    this.state = state;
    this.hasJoined = !settings.joinsLate;
    this.workers = Array.from({ length: settings.workers }, () => new SearchWorker(context, settings, state));
  }

  /** Plays cases until they, or the checks that have not failed, run out. */
  async play(cases: CaseProvider, onProgress: (frame?: number) => void): Promise<void> {
    const { context, settings, state, workers } = this;
    const startedMs = context.nowMs();
    const errors: unknown[] = [];
    const working: Promise<unknown>[] = [];
    let played = 0;
    const isWanted = (ordinal?: number) =>
      errors.length === 0 && settings.checks.some((check) => state.findings.isOpen(check, ordinal));
    const work = async (lane: number) => {
      const worker = workers[lane] as SearchWorker;
      const next = () => cases.next(worker.batchSize, isWanted, lane);
      for (let batch = await next(); batch.length > 0; batch = await next()) {
        for await (const checked of worker.play(batch, startWorkers)) {
          cases.observe?.(checked);
          played++;
          onProgress();
          ticking.refresh();
        }
        await Promise.all(workers.map((other) => other.abandonUnwanted()));
      }
    };
    const startWorkers = () => {
      const elapsedMs = context.nowMs() - startedMs;
      const leftMs = (cases.left * elapsedMs) / Math.max(1, played);
      this.hasJoined ||= state.cost.isSlow || (elapsedMs > JOINING.afterMs && leftMs > JOINING.leftMs);
      while (working.length < (this.hasJoined ? workers.length : 1))
        working.push(work(working.length).catch((error) => errors.push(error)));
    };
    const ticking = setInterval(() => {
      startWorkers();
      onProgress(context.furthestFrame?.());
    }, LONG_CASE_MS);
    startWorkers();
    // The list may grow meanwhile.
    for (const done of working) await done;
    clearInterval(ticking);
    if (errors.length > 0) throw errors[0];
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }
}
