import type { Cause, Failed } from '../results/report.ts';
import { isExact } from '../trial/counterexample.ts';
import { type Trial, withoutSecond } from '../trial/trial.ts';
import { blameCalls } from './calls.ts';
import { explainAsyncOrder, explainGarbage, explainTurn } from './conditions.ts';
import { findDecidingCall } from './deciding-call.ts';
import { explainComparator } from './engine-calls.ts';
import type { ShownPair } from './evidence.ts';
import type { Experimenter, Setup } from './experimenter.ts';
import { explainSharedState, isolated } from './shared-state.ts';
import { wordsFor } from './source-words.ts';
import type { Suspect, Suspects } from './suspects.ts';

const MAX_UNCONFIRMED = 10;

/** Finds what reaches the game from outside it: calls, timers, or what other worlds left behind. */
export class SourceExplainer {
  /** Filled in as experiments settle things, so that it holds whatever was known when time ran out. */
  readonly causes: Cause[] = [];
  private readonly experimenter: Experimenter;
  private readonly suspects: Suspects;
  private readonly pair: ShownPair | undefined;

  constructor(experimenter: Experimenter, suspects: Suspects, pair: ShownPair | undefined) {
    this.experimenter = experimenter;
    this.suspects = suspects;
    this.pair = pair;
  }

  private get lastFrame(): number {
    return (this.pair?.outcome ?? this.experimenter.counterexample.fault).frame;
  }

  private async causesOf(blamed: readonly Suspect[], confirmed: boolean): Promise<Cause[]> {
    const { experimenter, suspects, pair } = this;
    const { trial } = experimenter.counterexample;
    const causes: Cause[] = [];
    for (const suspect of blamed) {
      const { kind, name, location } = suspect;
      const call = await findDecidingCall(
        experimenter,
        suspects,
        this.lastFrame,
        suspect,
        confirmed && blamed.length === 1,
      );
      const words = wordsFor(suspect, trial, pair?.second?.observations?.changedAfterFrame);
      causes.push({ kind, confirmed, ...location, name, ...words, ...(call && { call }) });
    }
    return causes;
  }

  /** Those that differed shortly before the shown runs parted come first, and of those the ones with the fewest calls. */
  private likeliestFirst(): Suspect[] {
    const { suspects, lastFrame } = this;
    return suspects
      .list()
      .map((suspect) => ({ suspect, own: suspects.callsOf(suspect, lastFrame) }))
      .map(({ suspect, own }) => ({ suspect, frame: own.at(-1)?.calls.frame ?? -1, count: own.length }))
      .sort((a, b) => b.frame - a.frame || a.count - b.count)
      .map(({ suspect }) => suspect);
  }

  /** All that has been seen to differ, for when there is no time to find out what matters. */
  async listSuspects(): Promise<Cause[]> {
    const { experimenter, suspects } = this;
    if (suspects.pureKeys.size > 0 && suspects.list().length === 0) {
      suspects.knowsPureKeys = true;
      await experimenter.test(withoutSecond(experimenter.counterexample.trial), {
        ...suspects.watching(),
        attempts: 1,
      });
    }
    return this.causesOf(this.likeliestFirst().slice(0, MAX_UNCONFIRMED), false);
  }

  /** The same as `blameCalls`, for a trial that has not been watched yet. Nothing if it does not diverge. */
  private async watchAndBlame(trial: Trial, setup: Setup = {}) {
    const { experimenter, suspects } = this;
    const agreement = await experimenter.test(trial, { ...suspects.watching(), ...setup });
    return agreement === 'differ' ? blameCalls(experimenter, suspects, trial, setup) : undefined;
  }

  /** For a check whose second run calls hooks that the first does not, with suspects that play that run twice. */
  async explainInOwnHooks(): Promise<void> {
    const blamed = await this.watchAndBlame(this.experimenter.counterexample.trial);
    if (blamed?.confirmed) this.causes.push(...(await this.causesOf(blamed.needed, true)));
  }

  async explain(result: Failed): Promise<void> {
    const { experimenter, suspects, causes, pair } = this;
    const { trial, fresh } = experimenter.counterexample;
    // Holding leaves the first run as it is, unless it has timers to hold.
    const isFirstKnown =
      !experimenter.context.traits.worldsShareState && isExact(experimenter.counterexample);
    if (
      isFirstKnown &&
      pair?.first.observations &&
      pair.trial.case === trial.case &&
      suspects.probes === 'ambient'
    )
      suspects.firstTrace = pair.first;
    let blamed = await (pair?.first.observations
      ? blameCalls(experimenter, suspects, trial)
      : this.watchAndBlame(trial));
    if (!blamed?.confirmed && !fresh && suspects.hasAny) {
      // The game may have kept a result from its import, or from an earlier experiment.
      experimenter.sharesProcesses = false;
      blamed = await this.watchAndBlame(trial);
    }
    if (blamed) causes.push(...(await this.causesOf(blamed.needed, blamed.confirmed)));
    const comparator =
      !blamed && suspects.probes === 'engine' && (await explainComparator(experimenter.context, trial));
    if (comparator) causes.push(comparator);
    if (blamed || suspects.probes !== 'ambient') return;

    // The experiments from here on change the first run too.
    suspects.firstTrace = undefined;
    const condition =
      (await explainAsyncOrder(experimenter, suspects)) ??
      (await explainGarbage(experimenter, suspects, pair)) ??
      (await explainTurn(experimenter, suspects));
    if (condition) return void causes.push(condition);
    const shared = await explainSharedState(experimenter, suspects, result);
    if (!shared) return;
    causes.push(shared);
    const also = suspects.list().length > 0 && (await this.watchAndBlame(isolated(trial), { fresh: true }));
    if (also) causes.unshift(...(await this.causesOf(also.needed, also.confirmed)));
  }
}
