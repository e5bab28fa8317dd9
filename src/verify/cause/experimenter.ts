import { Refusal } from '../../contract/refusal.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { type Context, startBudget, Unavailable } from '../context.ts';
import { attemptsFor, type Counterexample, isCertain, isExact } from '../trial/counterexample.ts';
import { isCutShort } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { type Attempt, type Extras, TrialRunner } from '../trial/trial-runner.ts';

export class OutOfTime extends Error {}

/** An error that ends the experiments, and not the check. */
export const endsExperiments = (error: unknown) =>
  error instanceof OutOfTime || error instanceof Refusal || error instanceof Unavailable;

/** For `catch`. Not every game can be instrumented, and a cause stands without its line. */
export function unlessUnprobed(error: unknown): undefined {
  if (!endsExperiments(error) && !(error instanceof SyntaxError)) throw error;
}

export interface Setup {
  readonly probes?: readonly ProbeSet[];
  readonly extras?: Extras;
  /** Fresh processes for every attempt, even if the fault itself does not need them. */
  readonly fresh?: boolean;
  /** It changes its processes for good, or has to be there at their import. */
  readonly needsOwnProcesses?: boolean;
  /** In place of the number that the failure's rate asks for. One settles a test in which nothing is left to chance. */
  readonly attempts?: number;
  /** Sees every attempt. */
  onAttempt?(attempt: Attempt): void;
}

/** `unclear`: the experiment itself broke the game, which is evidence of nothing. */
export type Agreement = 'agree' | 'differ' | 'unclear';

/** What a test has found, with the attempt that ended it. */
export interface Tested {
  readonly agreement: Agreement;
  readonly last: Attempt;
}

function agreementOf({ outcome, first, second }: Attempt): Agreement {
  if (outcome.verdict === 'diverged') return 'differ';
  // A throw that takes luck is a divergence, and both runs throw once that luck is held.
  const [a, b] = [first.ending, second?.ending];
  const throwAlike =
    a.kind === 'threw' && b?.kind === 'threw' && a.frame === b.frame && a.message === b.message;
  return outcome.verdict === 'match' || throwAlike ? 'agree' : 'unclear';
}

/** Makes experiments on one failure, within one budget. Starting a process is slow, so they share processes where they can. */
export class Experimenter {
  readonly context: Context;
  counterexample: Counterexample;
  /** Turned off when a game may have kept what an earlier experiment gave it. */
  sharesProcesses = true;
  private isSpent = () => false;
  private readonly shared = new Map<string, TrialRunner>();

  constructor(context: Context, counterexample: Counterexample) {
    this.context = context;
    this.counterexample = counterexample;
  }

  /** Until this is called, and after a call without a budget, time never runs out. */
  limitTo(budgetMs = Infinity): void {
    this.isSpent = budgetMs > 0 ? startBudget(this.context, budgetMs) : () => true;
  }

  /** One difference settles it. Agreement has to last for as long as luck could explain it. */
  private attempts(fresh: boolean): number {
    const { counterexample } = this;
    if (isExact(counterexample)) return 1;
    if (isCertain(counterexample.rate)) return fresh ? 2 : 4;
    return attemptsFor(counterexample.rate, 1e-4);
  }

  /** Attempts a trial until `enough` says so. `setup` is asked again for each attempt. */
  async attemptUntil(trial: Trial, setup: () => Setup, enough: (attempt: Attempt) => boolean): Promise<void> {
    const { probes, fresh = this.counterexample.fresh, needsOwnProcesses } = setup();
    const isShared = this.sharesProcesses && !fresh && !needsOwnProcesses;
    const key = String(probes);
    const trials = (isShared && this.shared.get(key)) || new TrialRunner(this.context, probes);
    if (isShared) this.shared.set(key, trials);
    try {
      for (;;) {
        if (this.isSpent()) throw new OutOfTime();
        const { extras, onAttempt } = setup();
        const attempt = await trials.run(trial, extras);
        onAttempt?.(attempt);
        if (enough(attempt)) return;
        if (fresh) await trials.reset();
      }
    } finally {
      if (!isShared) await trials.reset();
    }
  }

  async test(trial: Trial, setup: Setup = {}): Promise<Agreement> {
    return (await this.testWithAttempt(trial, setup)).agreement;
  }

  async testWithAttempt(trial: Trial, setup: Setup): Promise<Tested> {
    let left = setup.attempts ?? this.attempts(setup.fresh ?? this.counterexample.fresh);
    let agreement: Agreement = 'unclear';
    let last!: Attempt;
    await this.attemptUntil(
      trial,
      () => setup,
      (attempt) => {
        last = attempt;
        if (isCutShort(attempt.outcome)) return --left === 0;
        agreement = agreementOf(attempt);
        return agreement !== 'agree' || --left === 0;
      },
    );
    return { agreement, last };
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.shared.values(), (trials) => trials.reset()));
  }
}
