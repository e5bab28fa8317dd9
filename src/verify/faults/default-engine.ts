import { countFrames } from '../../contract/case.ts';
import type { Holding } from '../../protocol/holding.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { agreesWhenHeld, type EngineCall, findEngineCalls, withCallsHeld } from '../cause/engine-calls.ts';
import { unlessUnprobed } from '../cause/experimenter.ts';
import { DEFAULT_ENGINE } from '../checks/engines.ts';
import { type Context, startBudget, Unavailable } from '../context.ts';
import { inWholeKinds, withoutEngineKinds } from '../holding/causes.ts';
import type { CheckResult, Report } from '../results/report.ts';
import { describeCalls, listed } from '../results/wording.ts';
import type { SearchState } from '../search/state.ts';
import { cutAtFault, isCutShort } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { withTrialRunner } from '../trial/trial-runner.ts';
import type { FaultList } from './fault-list.ts';
import type { Rounds } from './rounds.ts';

/** QuickJS is many times slower than Node, so it gets no new case after this long. */
const SEARCH_MS = 5000;
const NAME_ANOTHER = 'name an engine with --engines';

/** What `engines` has to say when nobody asked for it. */
export interface DefaultEngineResult extends Pick<Report, 'engineCalls'> {
  /** Unless it has failed, or found nothing to try. */
  readonly result?: CheckResult;
}

/** A `local` that is only a window says nothing of other machines. */
const runsOnSeveralMachines = ({ info, traits }: Context) =>
  !traits.localIsWindow && (info.hooks.includes('local') || info.hooks.includes('wire'));

/**
 * Looks for the calls in which engines differ, and plays on QuickJS where they would be faults: a comparator that is
 * not consistent in any game, and approximated maths in one that runs on several machines.
 */
export class DefaultEngine {
  private readonly rounds: Rounds;
  private readonly state: SearchState;
  private readonly list: FaultList;
  private readonly limit: (context: Context) => Context;
  private runs = 0;
  /** Why some case could not be compared there. */
  private obstacle: string | undefined;

  /** `limit` bounds the runs of a context. */
  constructor(rounds: Rounds, state: SearchState, list: FaultList, limit: (context: Context) => Context) {
    this.limit = limit;
    this.rounds = rounds;
    this.state = state;
    this.list = list;
  }

  /** The cases that reached new code, and then the generated ones. */
  private async *cases(): AsyncGenerator<Pick<Trial, 'case'> & { ordinal: number }> {
    const { covering } = this.state.tested;
    yield* covering;
    for (let ordinal = 0; ordinal < (this.state.cost.isSlow ? 0 : this.state.counts.cases); ordinal++)
      if (!covering.some((known) => known.ordinal === ordinal))
        yield { case: (await this.rounds.cases.draw(ordinal)).case(), ordinal };
  }

  /** QuickJS lacks much that real engines have, so a divergence counts only if holding the suspects ends it. */
  private findDivergence(suspects: readonly EngineCall[]): Promise<boolean> {
    const context = this.limit(this.rounds.context);
    const second = { mode: STRAIGHT, place: { kind: 'engine', engine: DEFAULT_ENGINE } } as const;
    return withTrialRunner(context, async (trials) => {
      let isSpent: (() => boolean) | undefined;
      for await (const { case: played, ordinal } of this.cases()) {
        if (isSpent?.()) break;
        const trial: Trial = { check: 'engines', case: played, second, before: [], beforeSecond: [] };
        const { outcome } = await trials.run(trial);
        isSpent ??= startBudget(context, Math.min(SEARCH_MS, context.surveyMs ?? Infinity));
        // Rounding its maths may have made a stored move one that is not allowed.
        if (isCutShort(outcome)) continue;
        if (outcome.verdict === 'match') this.runs++;
        else if (
          outcome.verdict === 'diverged' &&
          (await agreesWhenHeld(context, cutAtFault(trial, outcome), suspects))
        ) {
          this.state.findings.add('engines', outcome, ordinal, () => trial);
          return true;
        } else
          this.obstacle ??= `the game plays otherwise on ${context.runners.engineLabel(DEFAULT_ENGINE)} for some other reason`;
      }
      return false;
    });
  }

  /** Goes on past each fault that can be held. */
  private async search(suspects: readonly EngineCall[], tolerated: readonly EngineCall[]): Promise<void> {
    const { rounds, list } = this;
    for (let held: Holding | undefined; held !== list.holding; ) {
      held = list.holding;
      await rounds.hold(withCallsHeld(inWholeKinds(held), tolerated));
      if (!(await this.findDivergence(suspects)) || (await rounds.settle()).length === 0) return;
    }
  }

  private resultFor(suspects: readonly EngineCall[]): CheckResult {
    const { runs, obstacle = runs > 0 ? undefined : 'no case could be compared' } = this;
    const check = 'engines';
    const label = this.rounds.context.runners.engineLabel(DEFAULT_ENGINE);
    if (!obstacle) return { check, verdict: 'match', runs, note: label };
    const reason = `engines differ in ${describeCalls(suspects)}, but ${obstacle}; ${NAME_ANOTHER}`;
    // Many comparators give -1 for equal items, and most of those never meet two that can be told apart.
    const isHarmless = suspects.every(({ flaw }) => flaw === 'one-sided');
    return { check, verdict: isHarmless ? 'skipped' : 'inconclusive', runs, reason };
  }

  async findCalls(): Promise<EngineCall[]> {
    const { tested, cost } = this.state;
    const cases = tested.covering.map((known) => known.case);
    // A slow game may have time for only one, and the longest runs the most code.
    if (cost.isSlow) cases.sort((a, b) => countFrames(b.inputs) - countFrames(a.inputs));
    return (await findEngineCalls(this.limit(this.rounds.context), cases).catch(unlessUnprobed)) ?? [];
  }

  async run(calls: readonly EngineCall[]): Promise<DefaultEngineResult> {
    const { rounds, list } = this;
    const { context } = rounds;
    const isFault = ({ kind }: EngineCall) => kind === 'sort-order' || runsOnSeveralMachines(context);
    const [suspects, tolerated] = [calls.filter(isFault), calls.filter((call) => !isFault(call))];
    const engineCalls = tolerated.map(({ name, file = '', line = 0 }) => ({ name, file, line }));
    const tied = engineCalls.length > 0 && { engineCalls };
    if (suspects.length === 0) {
      const reason = `${listed([...new Set(tolerated.map(({ name }) => `\`${name}\``))])} may differ on another engine; to try that, ${NAME_ANOTHER}`;
      const result = { check: 'engines', verdict: 'skipped', runs: 0, reason, unasked: true } as const;
      return tied ? { ...tied, result } : {};
    }
    if (context.traits.whyNoDefaultEngine) this.obstacle = context.traits.whyNoDefaultEngine;
    else
      await this.search(suspects, tolerated).catch((error) => {
        if (!(error instanceof Unavailable)) throw error;
        this.obstacle = error.message;
      });
    await rounds.hold(withoutEngineKinds(list.holding));
    return { ...tied, result: this.resultFor(suspects) };
  }
}
