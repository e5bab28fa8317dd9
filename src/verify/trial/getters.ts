import type { RunTime } from '../../protocol/script.ts';
import type { Trace } from '../../protocol/trace.ts';
import { ALL_COMPUTING } from '../../state/strict/getter-reader.ts';
import type { Context } from '../context.ts';
import { type Fault, isFault } from './judge.ts';
import { type Trial, withoutHistory } from './trial.ts';
import { type Attempt, bothRuns, TrialRunner, withTrialRunner } from './trial-runner.ts';

/** The work that a run may spend on getters: `first` in the first case, and less in each later one. */
const BUDGET = { first: 200_000, least: 3000 };

/** A getter is given up after it has differed this often in one process, and never in two fresh ones. */
const MAX_UNCONFIRMED = 3;

/** The computing getters that gave the two runs different results. */
function differingGetters({ first, second }: Attempt): string[] {
  const [a, b] = [first, second].map((trace) => new Map(trace?.getters?.computed));
  return [...new Set([...(a?.keys() ?? []), ...(b?.keys() ?? [])])].filter(
    (name) => a?.get(name) !== b?.get(name),
  );
}

const differsInState = (attempt: Attempt): attempt is Attempt & { outcome: Fault } =>
  attempt.outcome.verdict === 'diverged' && attempt.outcome.how === 'state';

/**
 * Plays trials of `repeat` again with getters called in both runs. It has a process of its own, so that what a
 * getter does cannot reach any other run.
 */
export class GetterComparison {
  /** The first run of the latest trial. */
  latest: Trace | undefined;
  /** Set once the game has failed whenever its getters were called. */
  isImpossible = false;
  private readonly context: Context;
  private readonly trials: TrialRunner;
  private readonly skipped = new Set<string>();
  private readonly unconfirmed = new Map<string, number>();

  constructor(context: Context) {
    this.context = context;
    this.trials = new TrialRunner(context);
  }

  /** For a trial that has matched without getters. `ordinal` is its case's place in the search. */
  async compare(
    plain: Trial,
    ordinal = 0,
    time?: RunTime,
  ): Promise<{ trial: Trial; fault: Fault } | undefined> {
    const budget = Math.max(BUDGET.least, Math.floor(BUDGET.first / (ordinal + 1)));
    const suspects: string[] = [];
    const skipping = (more: string[]): Trial => ({
      ...withoutHistory(plain),
      getters: { skip: [...this.skipped, ...more], budget },
    });
    let found: Fault | undefined;
    // First without the computing getters that differ, since a stored value that differs needs no more proof.
    while (!this.isImpossible) {
      const attempt = await this.trials.run(skipping(suspects), bothRuns({ time }));
      this.latest = attempt.first;
      for (const name of attempt.impureGetters ?? []) this.skipped.add(name);
      if (!isFault(attempt.outcome)) break;
      if (!differsInState(attempt)) {
        // The same case has just been played through without getters.
        this.isImpossible = this.skipped.has(ALL_COMPUTING);
        this.skipped.add(ALL_COMPUTING);
        await this.trials.reset();
        continue;
      }
      const differing = differingGetters(attempt);
      if (differing.length === 0) return { trial: skipping(suspects), fault: attempt.outcome };
      suspects.push(...differing);
      found ??= attempt.outcome;
    }
    const confirmed = found ? await this.confirm(skipping([]), suspects) : [];
    if (!found || confirmed.length === 0) return undefined;
    return { trial: skipping(suspects.filter((name) => !confirmed.includes(name))), fault: found };
  }

  /** A getter may compute from a module's counter, for drawing only. Then it agrees when each run has a fresh process. */
  private async confirm(trial: Trial, suspects: string[]): Promise<string[]> {
    const place = this.context.firstPlace ?? { kind: 'process' };
    const apart = { ...trial, ...(trial.second && { second: { ...trial.second, place } }) };
    const attempt = await withTrialRunner(this.context, (fresh) => fresh.run(apart));
    const differing = differsInState(attempt) ? differingGetters(attempt) : [];
    for (const name of suspects.filter((suspect) => !differing.includes(suspect))) {
      const count = (this.unconfirmed.get(name) ?? 0) + 1;
      this.unconfirmed.set(name, count);
      if (count >= MAX_UNCONFIRMED) this.skipped.add(name);
    }
    return suspects.filter((name) => differing.includes(name));
  }

  close(): Promise<void> {
    return this.trials.reset();
  }
}
