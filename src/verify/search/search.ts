import type { Context } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import type { CaseProvider } from './provider.ts';
import type { SearchState } from './state.ts';
import { SearchWorker } from './worker.ts';

/** A short search would be over before more processes had started, so unasked workers join only after this long. */
const JOIN_AFTER_MS = 3000;
/** While no case ends, progress is told the frame this often. */
const LONG_CASE_MS = 1000;

/** The workers of one round. They keep their processes from one provider of cases to the next. */
export class Search {
  private readonly context: Context;
  private readonly settings: SearchSettings;
  private readonly state: SearchState;
  private readonly workers: SearchWorker[];
  private readonly joining: Promise<void>;
  private join = () => {};
  private readonly timer = setTimeout(() => this.join(), JOIN_AFTER_MS);

  constructor(context: Context, settings: SearchSettings, state: SearchState) {
    this.context = context;
    this.settings = settings;
    this.state = state;
    this.joining = new Promise((resolve) => {
      this.join = resolve;
    });
    const onFirstRun = () => (settings.joinsLate && !state.cost.isSlow ? undefined : this.join());
    this.workers = Array.from(
      { length: settings.workers },
      () => new SearchWorker(context, settings, state, onFirstRun),
    );
    onFirstRun();
  }

  /** Plays cases until they, or the checks that have not failed, run out. */
  async play(cases: CaseProvider, onProgress: (frame?: number) => void): Promise<void> {
    const { settings, state } = this;
    const errors: unknown[] = [];
    const isWanted = (ordinal?: number) =>
      errors.length === 0 && settings.checks.some((check) => state.findings.isOpen(check, ordinal));
    const ticking = setInterval(() => onProgress(this.context.furthestFrame?.()), LONG_CASE_MS);
    const work = async (lane: number) => {
      const worker = this.workers[lane] as SearchWorker;
      const next = () => cases.next(worker.batchSize, isWanted, lane);
      for (let batch = await next(); batch.length > 0; batch = await next()) {
        for await (const checked of worker.play(batch)) {
          cases.observe?.(checked);
          onProgress();
          ticking.refresh();
        }
        await Promise.all(this.workers.map((other) => other.abandonUnwanted()));
      }
    };
    const start = (lane: number) => work(lane).catch((error) => void errors.push(error));
    const first = start(0).then(() => false);
    const joins = await Promise.race([first, this.joining.then(() => true)]);
    await Promise.all([first, ...this.workers.slice(joins ? 1 : Infinity).map((_, at) => start(at + 1))]);
    clearInterval(ticking);
    if (errors.length > 0) throw errors[0];
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await Promise.all(this.workers.map((worker) => worker.close()));
  }
}
