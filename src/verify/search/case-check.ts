import type { CheckName } from '../../contract/simulation.ts';
import type { RunTime } from '../../protocol/script.ts';
import { isOutOfTime, lastFrameOf, type Trace } from '../../protocol/trace.ts';
import { type Context, Unavailable } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import type { GetterComparison } from '../trial/getters.ts';
import { focusedOn, type Outcome } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { type Attempt, bothRuns, type TrialRunner, withTrialRunner } from '../trial/trial-runner.ts';
import type { CaseRuns, QueuedTrial } from './case-runs.ts';
import type { SearchState } from './state.ts';
import type { Planned } from './two-runs.ts';

/** What a worker lends to the check of each of its cases. */
export interface CaseWorker {
  readonly context: Context;
  readonly settings: SearchSettings;
  readonly state: SearchState;
  readonly runner: TrialRunner;
  readonly getters: GetterComparison;
  /** A fault leaves some checks nothing to find, so their queued runs need not be played. */
  cancelUnwanted(): void;
}

/** Runs that follow up on a source take no more than this share of the time that is left. */
const FOLLOW_UP_SHARE = 1 / 3;
export const FEW_DAYS = 'the game reads the date, and there was time to try only some days';

/** Plays and judges the second runs of one case whose first run went well. */
export class CaseCheck {
  readonly worker: CaseWorker;
  readonly runs: CaseRuns;
  readonly first: Trace;
  readonly matched = new Set<CheckName>();
  /** The second runs that have matched. */
  readonly seconds: { readonly check: CheckName; readonly trace: Trace }[] = [];
  /** The last frame that all the runs which carry the case have got to. */
  comparedTo: number;

  constructor(worker: CaseWorker, runs: CaseRuns, first: Trace) {
    this.worker = worker;
    this.runs = runs;
    this.first = first;
    this.comparedTo = lastFrameOf(first);
    if (worker.settings.checks.includes('invariants')) this.matched.add('invariants');
  }

  get openChecks(): CheckName[] {
    const { settings, state } = this.worker;
    const { ordinal, isLate } = this.runs.drawn;
    const isWorthIt = (check: CheckName) =>
      !(isLate && state.cost.isSlow) || state.findings.failedChecks.has(check);
    return settings.checks.filter((check) => state.findings.isOpen(check, ordinal) && isWorthIt(check));
  }

  wants(trial: Pick<Trial, 'check' | 'second'>): boolean {
    return this.worker.state.wants(trial, this.runs.drawn.ordinal);
  }

  /** For a run that may take this share of the time that is left. */
  timeFor(share = 1, isNeeded = true): RunTime | undefined {
    return this.worker.state.cost.runTime(this.runs.drawn.endMs, share, isNeeded);
  }

  /** For the sources that this run has come to first in its process, and that guard code which it has not. */
  private drawsWanted(): number[] {
    const { context, state } = this.worker;
    const ran = new Set(this.first.newBlocks);
    return (context.code?.sources ?? []).flatMap(({ block, guards = [], draws = [] }) =>
      ran.has(block) && guards.some((guarded) => !ran.has(guarded))
        ? draws.filter((draw) => state.isFirst(`draw ${draw} in ${block}`))
        : [],
    );
  }

  /** `isFirst` says whether what is tried only once for some key is due. */
  planFollowUps(isFirst: (key: string) => boolean): Planned[] {
    const { info, todayMs, code, holding } = this.worker.context;
    const { reads = {} } = this.first;
    if (Object.keys({ ...reads, ...info.importReads }).length === 0) return [];
    const seen = {
      ...{ reads, todayMs, isFirst },
      named: { dates: code?.dates ?? [], draws: this.drawsWanted() },
      holdsSomeClocks: holding.sources.some(({ kind, at }) => kind === 'wall-clock' && at !== undefined),
    };
    return this.openChecks.flatMap((check) => this.runs.planFollowUp(check, seen));
  }

  /** Gives nothing if the second run's place cannot be had. */
  async attempt({ trial, runs, time, plan }: QueuedTrial): Promise<Attempt | undefined> {
    const { context, state, runner } = this.worker;
    const second = runs.at(-1);
    try {
      const attempt = await (second
        ? runner.run(trial, bothRuns({ time }), [this.runs.first, second])
        : withTrialRunner(context, (fresh) => fresh.run(trial, bothRuns({ time }))));
      state.noteWireLosses(attempt.second?.wireLosses);
      return attempt;
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      state.unavailable.set(JSON.stringify(plan.place), { check: trial.check, reason: error.message });
      return undefined;
    }
  }

  /** Puts what a trial has shown into the search's state. */
  settle(queued: QueuedTrial, outcome: Outcome, second: Trace | undefined, checks = [queued.check]): void {
    const { state } = this.worker;
    const trial = () => focusedOn(this.runs.withHistory(queued), outcome);
    state.addOutcome(queued.check, outcome, this.runs.drawn.ordinal, trial);
    if (outcome.verdict !== 'match') this.worker.cancelUnwanted();
    for (const check of outcome.verdict === 'match' ? checks : []) {
      this.matched.add(check);
      if (second) this.seconds.push({ check, trace: second });
    }
  }

  /** For a run that the case is not checked without. */
  noteReach(second: Trace | undefined): void {
    if (second && isOutOfTime(second)) this.comparedTo = Math.min(this.comparedTo, lastFrameOf(second));
  }

  async compareGetters(plain: Trial): Promise<void> {
    const { state, getters } = this.worker;
    const { ordinal } = this.runs.drawn;
    const found = await getters.compare(plain, ordinal, this.timeFor(FOLLOW_UP_SHARE));
    state.noteUnmatched(getters.latest?.getters?.unmatchedIgnores);
    state.gettersFail ||= getters.isImpossible;
    if (!found) return;
    state.findings.add('repeat', found.fault, ordinal, () => focusedOn(found.trial, found.fault));
    this.worker.cancelUnwanted();
  }

  /** Plays one check's trial, if that could still show something. */
  async play(queued: QueuedTrial): Promise<Attempt | undefined> {
    const { state, runner } = this.worker;
    const { check, plan, time } = queued;
    const attempt = this.wants(queued.trial) ? await this.attempt(queued) : undefined;
    if (attempt) this.settle(queued, attempt.outcome, attempt.second);
    else for (const run of queued.runs) run.runner.cancel(run);
    if (plan.once && plan.place) await runner.close(plan.place);
    if (!plan.fallback || state.isAvailable(plan.place)) return attempt;
    return this.play(this.runs.queue({ check, plan: { mode: plan.mode, place: plan.fallback } }, time));
  }

  /** For a game that is quick to play: each of these trials alone, and then all that follow up on its sources. */
  async playEach(trials: readonly QueuedTrial[]): Promise<void> {
    const { state } = this.worker;
    const play = async (queued: QueuedTrial) => {
      const { outcome, second } = (await this.play(queued)) ?? {};
      if (!queued.isFollowUp) this.noteReach(second);
      else if (queued.plan.sweep === 'days' && second && isOutOfTime(second))
        state.notes.set('repeat', FEW_DAYS);
      // Not in a run that is cut short: there are hundreds of those.
      const hasGetters = this.first.hasGetters && queued.plan.frames === undefined;
      if (queued.check === 'repeat' && outcome?.verdict === 'match' && hasGetters)
        await this.compareGetters(queued.trial);
    };
    for (const queued of trials) await play(queued);
    // Only now, so that a fault that plain second runs show costs no more, and is reported as theirs.
    const time = this.timeFor(FOLLOW_UP_SHARE, false);
    const followUps = this.planFollowUps((key) => state.isFirst(key));
    for (const queued of followUps.map((planned) => this.runs.queue(planned, time))) await play(queued);
  }
}
