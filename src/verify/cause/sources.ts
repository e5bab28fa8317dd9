import type { Cause, Failed } from '../results/report.ts';
import { type Trial, withoutSecond } from '../trial/trial.ts';
import { holdAll, narrow, narrowByReplay } from './calls.ts';
import { explainAsyncOrder, explainGarbage, explainTurn } from './conditions.ts';
import { findDecidingCall } from './deciding-call.ts';
import { listDiffering } from './differing-calls.ts';
import { explainComparator } from './engine-calls.ts';
import type { ShownPair } from './evidence.ts';
import type { Experimenter, Setup } from './experimenter.ts';
import { canReplay } from './recorded-pair.ts';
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

  /** A suspect that is known not to have parted the shown runs gets no call. */
  private async causesOf(
    blamed: readonly Suspect[],
    confirmed: boolean,
    mayHaveParted = (_: Suspect) => true,
  ): Promise<Cause[]> {
    const { experimenter, suspects, pair } = this;
    const { trial } = experimenter.counterexample;
    const causes: Cause[] = [];
    for (const suspect of blamed) {
      const { kind, name, location } = suspect;
      const call = await findDecidingCall(
        experimenter,
        suspects,
        mayHaveParted(suspect) ? pair : undefined,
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
    const { suspects, pair } = this;
    const seen = new Map<Suspect | undefined, { frame: number; count: number }>();
    for (const { calls } of pair ? listDiffering(pair, pair.outcome.frame) : []) {
      const suspect = suspects.at(calls.site);
      seen.set(suspect, { frame: calls.frame, count: (seen.get(suspect)?.count ?? 0) + 1 });
    }
    const of = (suspect: Suspect) => seen.get(suspect) ?? { frame: -1, count: 0 };
    return suspects.list().sort((a, b) => of(b).frame - of(a).frame || of(a).count - of(b).count);
  }

  /** All that has been seen to differ, for when there is no time to find out what matters. */
  async listSuspects(): Promise<Cause[]> {
    const { experimenter, suspects } = this;
    if (suspects.pureKeys.size > 0 && suspects.list().length === 0) {
      suspects.knowsPureKeys = true;
      await experimenter.test(withoutSecond(experimenter.counterexample.trial), {
        ...suspects.holding([]),
        attempts: 1,
      });
    }
    return this.causesOf(this.likeliestFirst().slice(0, MAX_UNCONFIRMED), false);
  }

  /** Nothing unless holding every call ends the divergence. */
  private async blameCalls(trial: Trial, setup: Setup = {}) {
    const { experimenter, suspects } = this;
    const agreement = await holdAll(experimenter, suspects, trial, setup);
    return agreement === 'agree' ? narrow(experimenter, suspects, trial, setup) : undefined;
  }

  /** For a check whose second run calls hooks that the first does not, with suspects that play that run twice. */
  async explainInOwnHooks(): Promise<void> {
    const { experimenter, suspects } = this;
    const { trial } = experimenter.counterexample;
    const differs = (await experimenter.test(trial, suspects.holding([]))) === 'differ';
    const blamed = differs ? await this.blameCalls(trial) : undefined;
    if (blamed?.confirmed) this.causes.push(...(await this.causesOf(blamed.needed, true)));
  }

  async explain(result: Failed): Promise<void> {
    const { experimenter, suspects, causes, pair } = this;
    const { trial, fresh } = experimenter.counterexample;
    const replayed =
      pair && canReplay(experimenter, suspects) && (await narrowByReplay(experimenter, suspects, pair));
    if (replayed) {
      const hasParted = (suspect: Suspect) => replayed.get(suspect) === pair;
      const inOrder = suspects.list().filter((suspect) => replayed.has(suspect));
      const shownFirst = [...inOrder.filter(hasParted), ...inOrder.filter((suspect) => !hasParted(suspect))];
      return void causes.push(...(await this.causesOf(shownFirst, true, hasParted)));
    }
    let blamed = await this.blameCalls(trial);
    if (!blamed?.confirmed && !fresh && suspects.pureKeys.size + suspects.list().length > 0) {
      // The game may have kept a result from its import, or from an earlier experiment.
      experimenter.sharesProcesses = false;
      blamed = await this.blameCalls(trial);
    }
    if (blamed) causes.push(...(await this.causesOf(blamed.needed, blamed.confirmed)));
    const comparator =
      !blamed && suspects.probes === 'engine' && (await explainComparator(experimenter.context, trial));
    if (comparator) causes.push(comparator);
    if (blamed || suspects.probes !== 'ambient') return;

    const condition =
      (await explainAsyncOrder(experimenter, suspects)) ??
      (await explainGarbage(experimenter, suspects, pair)) ??
      (await explainTurn(experimenter, suspects));
    if (condition) return void causes.push(condition);
    const apart = isolated(trial);
    if ((await holdAll(experimenter, suspects, apart, { fresh: true, decisive: true })) !== 'agree') return;
    causes.push(await explainSharedState(experimenter, suspects, result));
    if (suspects.list().length === 0 || (await experimenter.test(apart, { fresh: true })) !== 'differ')
      return;
    const { needed, confirmed } = await narrow(experimenter, suspects, apart, { fresh: true });
    causes.unshift(...(await this.causesOf(needed, confirmed)));
  }
}
