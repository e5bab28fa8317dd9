import type { CheckName } from '../../contract/simulation.ts';
import type { Holding } from '../../protocol/holding.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { CHECKS, controlsOf } from '../checks/all.ts';
import { DEFAULT_ENGINE } from '../checks/engines.ts';
import { type Context, heldContext, Unavailable } from '../context.ts';
import type { DeepSearch } from '../explore/deep-search.ts';
import { Cases } from '../generate/cases.ts';
import { inWholeKinds, withoutEngineKinds } from '../holding/causes.ts';
import { newFaults } from '../results/faults.ts';
import type { Progress } from '../results/report.ts';
import type { Finding } from '../search/findings.ts';
import { OverallLimit } from '../search/overall-limit.ts';
import { Phases } from '../search/phases.ts';
import type { SearchState } from '../search/state.ts';
import type { SearchSettings } from '../settings.ts';
import { isCutShort } from '../trial/judge.ts';
import { reproduce } from '../trial/reproduce.ts';
import type { FaultList } from './fault-list.ts';
import type { Investigation } from './investigate.ts';
import type { FailureStore } from './store.ts';

/** What is the same for every investigation of a search. */
export interface Reporting
  extends Omit<Investigation, 'context' | 'cases' | 'shard' | 'playedCases' | 'isSlow'> {
  isInterrupted(): boolean;
  onSaved?: ((file: string, outcome: 'fails' | 'passes' | 'undecided') => void) | undefined;
  onSearch(phase: Extract<Progress['phase'], 'searching' | 'exploring'>, frame?: number): void;
}

/** Some checks, from the case with this ordinal on. */
interface Round {
  readonly checks: readonly CheckName[];
  readonly from: number;
}

const NOT_TRIED_AGAIN =
  'it failed beside another fault, and the time ran out before it could be tried with that one held';

/** The checks that show what worlds share. */
const OF_SHARED_STATE: readonly CheckName[] = ['repeat', 'interleave', 'process'];

/** The second runs that rest on more controls than their check does. */
const IN_ANOTHER_PROCESS = { mode: STRAIGHT, place: { kind: 'process' } } as const;
const AS_LATE_JOINER = { mode: { kind: 'rolled-back', rollbacks: [], local: null } } as const;

const mayWaitFor = (check: CheckName) => [
  ...controlsOf(check, IN_ANOTHER_PROCESS),
  ...(check === 'restore' ? controlsOf(check, AS_LATE_JOINER) : []),
];

/** Searches, explains what it finds, holds that, and goes on from the case that showed it, until nothing new shows. */
export class Rounds {
  readonly phases: Phases;
  readonly limit: OverallLimit;
  /** Those of the latest round. */
  context: Context;
  cases: Cases;
  private readonly settings: SearchSettings;
  private readonly state: SearchState;
  private readonly list: FaultList;
  private readonly reporting: Reporting;
  /** The latest findings whose cases were to be played again. */
  private putOff: readonly Finding[] = [];

  constructor(
    { context, cases }: Pick<Rounds, 'context' | 'cases'>,
    { state, list, deep }: { state: SearchState; list: FaultList; deep: DeepSearch },
    settings: SearchSettings,
    reporting: Reporting,
  ) {
    this.context = context;
    this.cases = cases;
    this.state = state;
    this.list = list;
    this.settings = settings;
    this.reporting = reporting;
    const applies = () => newFaults(list).length > 0 && state.cost.isSlow;
    this.limit = new OverallLimit(context, settings.overallMs ?? Infinity, applies);
    this.phases = new Phases(context, settings, deep, state, this.limit);
  }

  /** Gives the findings whose cases have to be played again. */
  settle(): Promise<Finding[]> {
    const { context, cases, state } = this;
    const given = {
      ...this.reporting,
      context,
      cases,
      shard: this.settings.shard,
      isSlow: state.cost.isSlow,
      playedCases: Math.max(1, state.cases),
    };
    return state.effort.explaining(context.nowMs, () => this.list.settle(given));
  }

  /** Plays the failures that earlier searches saved, and holds those that are still there. Gives warnings. */
  async retrySaved(store: FailureStore, triesDefaultEngine: boolean): Promise<string[]> {
    const { context, state, settings } = this;
    const warnings: string[] = [];
    for (const { file, saved, onNoVerdict } of await store.failures()) {
      const { check, second } = saved.trial;
      const isOnDefaultEngine = second?.place?.kind === 'engine' && second.place.engine === DEFAULT_ENGINE;
      const isChecked = settings.checks.includes(check) || (triesDefaultEngine && isOnDefaultEngine);
      if (!isChecked || !state.wants(saved.trial, 0)) continue;
      const result = await reproduce(context, saved).catch(
        // The search itself will say that the engine is missing, if it is still asked for.
        (error) => (error instanceof Unavailable ? undefined : Promise.reject(error)),
      );
      const { last, counterexample, doubt } = result ?? {};
      const why =
        last?.outcome.verdict === 'inconclusive' && isCutShort(last.outcome) ? last.outcome.reason : doubt;
      const usual = `the saved failure ${file} has no verdict: ${why}; delete it if its fault is fixed`;
      if (why) warnings.push(...(onNoVerdict?.(why) ?? [usual]));
      this.reporting.onSaved?.(
        file,
        counterexample ? 'fails' : last?.outcome.verdict === 'match' && !doubt ? 'passes' : 'undecided',
      );
      if (!result || !counterexample) continue;
      const { fault, trial } = counterexample;
      const origin = fault.verdict === 'crashed' && !second ? 'first run' : check;
      state.findings.add(origin, fault, 0, () => trial, { file, counterexample, context: result.context });
      await this.settle();
      if (!this.reporting.bail) state.goOnFrom(0);
    }
    return warnings;
  }

  /** From now on, every process holds this. */
  async hold(holding: Holding): Promise<void> {
    if (JSON.stringify(holding) === JSON.stringify(this.context.holding)) return;
    await this.cases.close();
    this.context = heldContext(this.context, holding);
    // A game's moves are chosen by playing it.
    this.cases = await Cases.open(this.context.sampler, this.settings, this.context);
  }

  /** Plays one round, and gives the next. */
  private async play({ checks, from }: Round, holding: Holding): Promise<Round | undefined> {
    const { state, reporting, settings } = this;
    await this.hold(holding);
    state.goOnFrom(from);
    if (this.list.faults.length > 0) reporting.onSearch('searching');
    await this.phases.run(this.context, this.cases, { ...settings, checks }, from, reporting.onSearch);
    const { stopsAt } = state.findings;
    const again = await this.settle();
    if (again.length > 0) this.putOff = again;
    const next = Math.min(stopsAt, ...again.map(({ ordinal }) => ordinal));
    if (next === Infinity || reporting.bail || reporting.isInterrupted() || this.limit.isOver())
      return undefined;
    // A check that has got to the end of its round is done, unless a finding had stopped some of its runs.
    const wasStopped = (check: CheckName) =>
      again.some(({ origin }) => [check, ...mayWaitFor(check)].some((one) => one === origin));
    const isLeft = (check: CheckName) => (stopsAt < Infinity && checks.includes(check)) || wasStopped(check);
    return { checks: settings.checks.filter(isLeft), from: next };
  }

  /** Plays rounds of just these checks. Each holds what `adapt` makes of all that is held by then. */
  private async playApart(
    checks: readonly CheckName[],
    first: number,
    adapt: (holding: Holding) => Holding,
  ): Promise<void> {
    for (let from = first; from < Infinity && !this.reporting.isInterrupted(); )
      from = (await this.play({ checks, from }, adapt(this.list.holding)))?.from ?? Infinity;
  }

  /** Fresh modules for each world also hide the variables that a baseline does not have, so this holds only those found. */
  private async findOtherSharedState(): Promise<void> {
    const checks = this.settings.checks.filter((check) => OF_SHARED_STATE.includes(check));
    this.phases.renewTime(this.context);
    await this.playApart(checks, 0, (holding) => ({ ...withoutEngineKinds(holding), modules: false }));
    await this.hold(withoutEngineKinds(this.list.holding));
  }

  async run(): Promise<void> {
    const { list, settings, reporting } = this;
    if (reporting.bail && list.faults.length > 0) return;
    const apartFrom = new Map<CheckName, number>();
    for (let round: Round | undefined = { checks: settings.checks, from: 0 }; round; ) {
      // A check that has to hold other things than the rest gets rounds of its own.
      const isApart = (check: CheckName) => list.holding.sources.length > 0 && CHECKS[check].holdsWholeKinds;
      for (const check of round.checks.filter(isApart))
        apartFrom.set(check, Math.min(apartFrom.get(check) ?? Infinity, round.from));
      const checks: CheckName[] = round.checks.filter((check) => !isApart(check));
      round = await this.play({ checks, from: round.from }, withoutEngineKinds(list.holding));
    }
    for (const [check, first] of apartFrom) await this.playApart([check], first, inWholeKinds);
    if (settings.known && list.holding.modules) await this.findOtherSharedState();
    for (const { trial } of this.limit.hasCut ? this.putOff : [])
      this.state.inconclusive.set(trial.check, NOT_TRIED_AGAIN);
  }
}
