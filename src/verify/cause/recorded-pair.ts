import type { FirstResults, RecordedCalls } from '../../protocol/experiment.ts';
import type { Trace } from '../../protocol/trace.ts';
import { effortFor } from '../effort.ts';
import { cutAfter, type Trial } from '../trial/trial.ts';
import type { DifferingCall } from './differing-calls.ts';
import type { ShownPair } from './evidence.ts';
import type { Agreement, Experimenter, Setup, Tested } from './experimenter.ts';
import type { Suspect, Suspects } from './suspects.ts';

/** Whether experiments on this failure go by a recorded pair. The other probes watch pure calls, which need no luck. */
export const canReplay = ({ context, counterexample }: Experimenter, { probes }: Suspects) =>
  effortFor(context.info).replaysPairs && probes === 'ambient' && !counterexample.fresh;

/**
 * Two runs that diverged, played again from the results that their calls gave. That leaves nothing to luck, so one
 * attempt settles an experiment, and the first run is played only once.
 */
export class RecordedPair {
  readonly trial: Trial;
  private readonly experimenter: Experimenter;
  private readonly suspects: Suspects;
  private readonly pair: ShownPair;
  private readonly calls: RecordedCalls[];
  private firstTrace: Trace | undefined;

  /** With `keys`, the other calls give new results each time. */
  constructor(experimenter: Experimenter, suspects: Suspects, pair: ShownPair, keys?: ReadonlySet<string>) {
    this.experimenter = experimenter;
    this.suspects = suspects;
    this.pair = pair;
    this.trial = cutAfter(pair.trial, pair.outcome.frame);
    this.calls = (pair.first.observations?.calls ?? []).filter(({ key }) => keys?.has(key) !== false);
  }

  private resultsWith(own: readonly DifferingCall[]): FirstResults[] {
    const changed = new Map<readonly unknown[], unknown[]>();
    for (const { calls, offset, actual } of own) {
      const results = changed.get(calls.results) ?? [...calls.results];
      results[offset] = actual;
      changed.set(calls.results, results);
    }
    return this.calls.map(({ key, results }) => ({ key, results: changed.get(results) ?? results }));
  }

  /** Both runs get the first run's results, except that the second gets its own for these calls. */
  setupWith(own: readonly DifferingCall[]): Setup {
    return {
      probes: [this.suspects.probes],
      extras: {
        first: { experiment: { calls: this.resultsWith([]) } },
        second: { experiment: { calls: this.resultsWith(own) } },
      },
    };
  }

  private async test(setup: Setup): Promise<Tested> {
    const { firstTrace, pair } = this;
    const extras = { ...setup.extras, ...(firstTrace && { firstTrace }) };
    const tested = await this.experimenter.testWithAttempt(this.trial, { ...setup, extras });
    this.firstTrace ??= withCallsOf(pair.first, tested.last.first);
    return tested;
  }

  async replay(own: readonly DifferingCall[]): Promise<Agreement> {
    return (await this.test({ ...this.setupWith(own), attempts: 1 })).agreement;
  }

  /** Plays new second runs in which only these suspects are held, until one differs or luck is ruled out. */
  retry(held: readonly Suspect[]): Promise<Tested> {
    return this.test({ ...this.suspects.holding(held), decisive: true });
  }
}

/** A run that is given its results records none, so it takes those of the run that it repeats. */
export const withCallsOf = ({ observations }: Trace, repeated: Trace): Trace => ({
  ...repeated,
  ...(observations && { observations }),
});
