import type { CheckName } from '../../contract/simulation.ts';
import { hasDigest, isOutOfTime, lastFrameOf, type Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import { GetterComparison } from '../trial/getters.ts';
import { type Fault, focusedOn, hasExactFrame, isFatal, judgeEnding } from '../trial/judge.ts';
import { cutAfter, type Trial, withoutHistory } from '../trial/trial.ts';
import { TrialRunner, withTrialRunner } from '../trial/trial-runner.ts';
import { CaseCheck, type CaseWorker } from './case-check.ts';
import { CaseRuns } from './case-runs.ts';
import { checkProperties } from './property-runs.ts';
import type { CheckedCase, DrawnCase } from './provider.ts';
import { checkSlowCase } from './slow-case.ts';
import type { SearchState } from './state.ts';

/** Processes are replaced after this long or this many cases, so that neither a leak nor their history grows. */
const RECYCLE_AFTER = { ms: 30_000, slowGameMs: 90_000, cases: 50_000 };
/** Quick cases are taken several at a time, as many as take about this long. */
const BATCH = { ms: 40, cases: 64 };

/** Takes cases through every check, with one of its processes playing at a time. */
export class SearchWorker implements CaseWorker {
  /** How many cases it would like next. */
  batchSize = 1;
  readonly context: Context;
  readonly settings: SearchSettings;
  readonly state: SearchState;
  readonly runner: TrialRunner;
  readonly getters: GetterComparison;
  /** Starts no process until it is used. What a property leaves in its modules can then fail no other check. */
  private readonly propertyRunner: TrialRunner;
  private batch: CaseRuns[] = [];
  private played = 0;
  private startedMs = 0;
  private isAbandoned = false;

  constructor(context: Context, settings: SearchSettings, state: SearchState) {
    this.context = context;
    this.settings = settings;
    this.state = state;
    this.runner = new TrialRunner(context);
    this.propertyRunner = new TrialRunner(context);
    this.getters = new GetterComparison(context);
  }

  /** Puts what the cases show into the search's state, and yields each one that was still worth playing. */
  async *play(cases: readonly DrawnCase[], onFirstRun: () => void): AsyncGenerator<CheckedCase> {
    const { context, settings, state } = this;
    const startedMs = context.nowMs();
    const lifeMs = state.cost.isSlow ? RECYCLE_AFTER.slowGameMs : RECYCLE_AFTER.ms;
    if (this.played >= RECYCLE_AFTER.cases || (this.played > 0 && startedMs > this.startedMs + lifeMs))
      await this.close();
    if (this.played === 0) this.startedMs = startedMs;
    this.batch = cases.map((drawn) => {
      const time = state.cost.firstRunTime(drawn);
      const runs = new CaseRuns(drawn, this.runner, context, settings, this.played++, time);
      // A case that comes alone may be a slow one, and its second runs wait for what its first shows.
      if (cases.length > 1) this.queueAll(runs);
      return runs;
    });
    this.cancelUnwanted();
    this.isAbandoned = false;
    try {
      for (const runs of this.batch)
        if (this.wantsCase(runs)) yield await this.playCase(runs, cases.length > 1, onFirstRun);
    } catch (error) {
      if (!this.isAbandoned) throw error;
    }
    this.cancelUnwanted(true);
    this.batch = [];
    await this.runner.closeReplaced();
    const fitting = Math.floor((cases.length * BATCH.ms) / Math.max(1, context.nowMs() - startedMs));
    const most = context.info.hooks.includes('canSave') || state.cost.isSlow ? 1 : BATCH.cases;
    this.batchSize = Math.max(1, Math.min(fitting, 2 * cases.length, most));
  }

  /** Ends its processes if it is in the middle of a slow case that another worker's fault has made needless. */
  async abandonUnwanted(): Promise<void> {
    if (!this.state.cost.isSlow || this.batch.length === 0 || this.batch.some((runs) => this.wantsCase(runs)))
      return;
    this.isAbandoned = true;
    await this.close();
  }

  private queueAll(runs: CaseRuns): void {
    const { settings, state } = this;
    const time = state.cost.runTime(runs.drawn.endMs);
    const open = settings.checks.filter((check) => state.findings.isOpen(check, runs.drawn.ordinal));
    for (const planned of open
      .flatMap((check) => runs.plan(check))
      .flatMap((one) => runs.withSavesFitted(one)))
      runs.queue(planned, time);
  }

  private wantsCase({ drawn }: CaseRuns): boolean {
    return this.settings.checks.some((check) => this.state.findings.isOpen(check, drawn.ordinal));
  }

  cancelUnwanted(all = false): void {
    for (const runs of this.batch) {
      if (all || !this.wantsCase(runs)) runs.first.runner.cancel(runs.first);
      for (const queued of runs.trials) {
        if (all || !this.state.wants(queued.trial, runs.drawn.ordinal))
          for (const run of queued.runs) run.runner.cancel(run);
      }
    }
  }

  private async playCase(runs: CaseRuns, isQueued: boolean, onFirstRun: () => void): Promise<CheckedCase> {
    const { state } = this;
    const { ordinal, kind, draw } = runs.drawn;
    const wanted = runs.frames;
    const first = await runs.playFirst();
    state.noteFirstRun(first, this.context.traits);
    onFirstRun();
    this.addViolations(first, ordinal, () => runs.alone('invariants'));
    const checking = new CaseCheck(this, runs, first);
    const crash = judgeEnding(first);
    if (crash && isFatal(crash)) await this.checkRulesBefore(runs, crash);
    if (crash) await this.addCrash(checking, crash);
    else if (state.cost.isSlow && !isQueued) await checkSlowCase(checking);
    else {
      if (!isQueued) this.queueAll(runs);
      this.cancelUnwanted();
      await checking.playEach([...runs.trials]);
    }
    if (!crash && this.settings.checks.includes('properties'))
      await checkProperties(checking, this.propertyRunner);
    const { comparedTo } = checking;
    const isCut =
      Boolean(draw.notes?.isCut) ||
      isOutOfTime(first) ||
      runs.frames < wanted ||
      comparedTo < lastFrameOf(first);
    if (!crash) this.noteChecked(checking);
    state.notePlayed(runs.drawn, isCut ? comparedTo : Infinity);
    if (kind === 'generated') state.cases++;
    if (kind === 'explored') state.exploredCases++;
    return { drawn: runs.drawn, isCut };
  }

  private noteChecked({ runs, first, matched, seconds, comparedTo }: CaseCheck): void {
    const { state } = this;
    const { drawn } = runs;
    this.addNotes(runs, first);
    if (drawn.kind === 'generated') for (const check of matched) state.count(check);
    const hasMatched = (check: CheckName) =>
      matched.has(check) && state.findings.isOpen(check, drawn.ordinal);
    const traces = seconds.flatMap(({ check, trace }) => (hasMatched(check) ? trace : []));
    const isWhole = comparedTo === lastFrameOf(first);
    state.tested.note(drawn.case, drawn.ordinal, [first, ...traces], (check) => isWhole && hasMatched(check));
    if (!isWhole) state.tested.noteUncompared(first, comparedTo);
    if (![...matched].some(hasMatched) || comparedTo <= 0 || !state.isNewlyCompared(drawn.ordinal)) return;
    let digested = first.moments ? 0 : comparedTo;
    for (let frame = 1; first.moments && frame <= comparedTo; frame++)
      digested += Number(hasDigest(first, frame));
    state.effort.noteCompared(comparedTo, digested);
  }

  private addViolations({ violations }: Trace, ordinal: number, trial: () => Trial): void {
    for (const violation of violations ?? [])
      this.state.findings.add('invariants', { verdict: 'violated', ...violation }, ordinal, trial);
    if (violations) this.cancelUnwanted();
  }

  /** A process that is lost takes with it the invariants that had broken by then. */
  private async checkRulesBefore(runs: CaseRuns, crash: Fault): Promise<void> {
    if (!this.settings.checks.includes('invariants') || !hasExactFrame(crash) || crash.frame === 0) return;
    const trial = withoutHistory(cutAfter(runs.alone('invariants'), crash.frame - 1));
    const { first } = await withTrialRunner(this.context, (fresh) => fresh.run(trial));
    this.addViolations(first, runs.drawn.ordinal, () => trial);
  }

  /** What preparing showed counts once the case has been checked. No compared run calls `goals` or `progress`. */
  private addNotes(runs: CaseRuns, first: Trace): void {
    const { state, settings } = this;
    const { goals = [], crash } = runs.drawn.draw.notes ?? {};
    state.noteGoals(goals, first);
    if (!crash || runs.frames < crash.frame) return;
    const callsGoals = ['goals', 'progress', 'input'].includes(crash.hook);
    state.findings.add(
      'first run',
      { verdict: 'crashed', frame: crash.frame, crash },
      runs.drawn.ordinal,
      () => ({
        ...runs.alone(settings.checks[0] as CheckName),
        ...(callsGoals && { callsGoals }),
      }),
    );
    this.cancelUnwanted();
  }

  /** A throw is a crash only if a second run throws too, whether or not `repeat` was asked for. */
  private async addCrash(checking: CaseCheck, crash: Fault): Promise<void> {
    const { state, settings, context } = this;
    const { runs } = checking;
    const { ordinal, kind } = runs.drawn;
    const repeats = !isFatal(crash) && state.findings.isOpen('repeat', ordinal);
    const again =
      repeats &&
      (runs.trials.find(({ check }) => check === 'repeat') ??
        runs.plan('repeat').map((planned) => runs.queue(planned, undefined))[0]);
    const outcome = again && (await checking.attempt(again))?.outcome;
    // An explorer that has only the examples' inputs gives them to states that they were not meant for.
    const isMisfit = kind === 'explored' && context.info.hasOnlyExamples && !isFatal(crash);
    if (again && outcome && outcome.verdict === 'diverged')
      state.findings.add('repeat', outcome, ordinal, () => focusedOn(runs.withHistory(again), outcome));
    else if (!isMisfit)
      state.findings.add('first run', crash, ordinal, () => runs.alone(settings.checks[0] as CheckName));
    // The next round can play past it.
    if (context.traits.playsPastThrows && !context.holding.throws) state.findings.endRoundAt(ordinal);
    this.cancelUnwanted();
  }

  async close(): Promise<void> {
    this.played = 0;
    await Promise.all([this.runner.reset(), this.propertyRunner.reset(), this.getters.close()]);
  }
}
