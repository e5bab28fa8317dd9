import type { CheckName } from '../../contract/simulation.ts';
import type { Trace } from '../../protocol/trace.ts';
import { type Context, startBudget, Unavailable } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import { GetterComparison } from '../trial/getters.ts';
import { type Fault, hasExactFrame, isFatal, judgeEnding, type Outcome } from '../trial/judge.ts';
import { cutAfter, type Trial, withoutHistory } from '../trial/trial.ts';
import { TrialRunner, withTrialRunner } from '../trial/trial-runner.ts';
import { CaseRuns, type QueuedTrial } from './case-runs.ts';
import type { DrawnCase } from './provider.ts';
import type { SearchState } from './state.ts';

/** Processes are replaced after this long or this many cases, so that neither a leak nor their history grows. */
const RECYCLE_AFTER = { ms: 30_000, cases: 50_000 };
/** Quick cases are taken several at a time, as many as take about this long. */
const BATCH = { ms: 40, cases: 64 };

/** Takes cases through every check, with one of its processes playing at a time. */
export class SearchWorker {
  /** How many cases it would like next. */
  batchSize = 1;
  private readonly context: Context;
  private readonly settings: SearchSettings;
  private readonly state: SearchState;
  private readonly runner: TrialRunner;
  private readonly getters: GetterComparison;
  private batch: CaseRuns[] = [];
  private played = 0;
  private isOld = () => false;

  constructor(context: Context, settings: SearchSettings, state: SearchState) {
    this.context = context;
    this.settings = settings;
    this.state = state;
    this.runner = new TrialRunner(context);
    this.getters = new GetterComparison(context);
  }

  /** Puts what the cases show into the search's state, and yields each one that was still worth playing. */
  async *play(cases: readonly DrawnCase[]): AsyncGenerator<{ drawn: DrawnCase; first: Trace }> {
    const { context, settings, state } = this;
    const startedMs = context.nowMs();
    if (this.played >= RECYCLE_AFTER.cases || this.isOld()) await this.close();
    if (this.played === 0) this.isOld = startBudget(context, RECYCLE_AFTER.ms);
    this.batch = cases.map((drawn) => {
      const runs = new CaseRuns(drawn, this.runner, context, settings, this.played++);
      for (const check of settings.checks) if (state.findings.isOpen(check, drawn.ordinal)) runs.add(check);
      return runs;
    });
    this.cancelUnwanted();
    for (const runs of this.batch)
      if (this.wantsCase(runs)) yield { drawn: runs.drawn, first: await this.playCase(runs) };
    this.cancelUnwanted(true);
    await this.runner.closeReplaced();
    const fitting = Math.floor((cases.length * BATCH.ms) / Math.max(1, context.nowMs() - startedMs));
    this.batchSize = Math.max(1, Math.min(fitting, 2 * cases.length, BATCH.cases));
  }

  private wantsCase({ drawn }: CaseRuns): boolean {
    return this.settings.checks.some((check) => this.state.findings.isOpen(check, drawn.ordinal));
  }

  /** A fault leaves some checks nothing to find, so their queued runs need not be played. */
  private cancelUnwanted(all = false): void {
    for (const runs of this.batch) {
      if (all || !this.wantsCase(runs)) runs.first.runner.cancel(runs.first);
      for (const queued of runs.trials) {
        if (all || !this.state.wants(queued.trial, runs.drawn.ordinal))
          for (const run of queued.runs) run.runner.cancel(run);
      }
    }
  }

  private async playCase(runs: CaseRuns): Promise<Trace> {
    const { state } = this;
    const { ordinal } = runs.drawn;
    const first = await runs.first.runner.traceOf(runs.first);
    state.noteFirstRun(first, this.context.traits);
    this.addViolations(first, ordinal, () => runs.alone('invariants'));
    const crash = judgeEnding(first);
    if (crash && isFatal(crash)) await this.checkRulesBefore(runs, crash);
    if (crash) await this.addCrash(runs, crash);
    else {
      const matched = new Set<CheckName>(this.settings.checks.filter((check) => check === 'invariants'));
      await this.playTrials(runs, 0, matched);
      // Only now, so that a fault that plain second runs show costs no more, and is reported as theirs.
      const planned = runs.trials.length;
      const { reads = {} } = first;
      if (this.readsAtImport || Object.keys(reads).length > 0) {
        const seen = {
          reads,
          todayMs: this.context.todayMs,
          named: { dates: this.context.code?.dates ?? [], draws: this.drawsWantedIn(first) },
          holdsSomeClocks: this.context.holding.sources.some(
            ({ kind, at }) => kind === 'wall-clock' && at !== undefined,
          ),
          isFirst: (key: string) => state.isFirst(key),
        };
        for (const check of this.settings.checks)
          if (state.findings.isOpen(check, ordinal)) runs.addFollowUp(check, seen);
        await this.playTrials(runs, planned, matched);
      }
      this.addNotes(runs, first);
      if (runs.drawn.kind === 'generated') for (const check of matched) state.count(check);
      const hasMatched = (check: CheckName) => matched.has(check) && state.findings.isOpen(check, ordinal);
      const seconds = runs.trials.flatMap(({ trial, runs: queued }) =>
        hasMatched(trial.check) ? (queued.at(-1)?.played?.trace ?? []) : [],
      );
      state.tested.note(runs.drawn.case, ordinal, [first, ...seconds], hasMatched);
    }
    if (runs.drawn.kind === 'generated') state.cases++;
    if (runs.drawn.kind === 'explored') state.exploredCases++;
    return first;
  }

  /** For the sources that this run has come to first in its process, and that guard code which it has not. */
  private drawsWantedIn({ newBlocks }: Trace): number[] {
    const ran = new Set(newBlocks);
    const sources = this.context.code?.sources ?? [];
    return sources.flatMap(({ block, guards = [], draws = [] }) =>
      ran.has(block) && guards.some((guarded) => !ran.has(guarded))
        ? draws.filter((draw) => this.state.isFirst(`draw ${draw} in ${block}`))
        : [],
    );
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
    if (!crash) return;
    const callsGoals = crash.hook === 'goals' || crash.hook === 'progress';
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

  private async playTrials(runs: CaseRuns, from: number, matched: Set<CheckName>): Promise<void> {
    const { state } = this;
    const { ordinal } = runs.drawn;
    // The list grows when a trial falls back on another place.
    for (let at = from; at < runs.trials.length; at++) {
      const queued = runs.trials[at] as QueuedTrial;
      const { check } = queued.trial;
      const { mode, place, once, fallback, frames } = queued.plan;
      if (state.wants(queued.trial, ordinal)) {
        const outcome = await this.attempt(runs, queued);
        if (outcome) state.addOutcome(check, outcome, ordinal, () => runs.withHistory(queued));
        if (outcome?.verdict === 'match') matched.add(check);
        else this.cancelUnwanted();
        // Not in a run that is cut short: there are hundreds of those.
        const hasGetters = runs.first.played?.trace.hasGetters && frames === undefined;
        if (check === 'repeat' && outcome?.verdict === 'match' && hasGetters)
          await this.compareGetters(queued.trial, ordinal);
      }
      if (once && place) await this.runner.close(place);
      if (fallback && !state.isAvailable(place)) runs.queue(check, { mode, place: fallback });
    }
  }

  private get readsAtImport(): boolean {
    return Object.keys(this.context.info.importReads ?? {}).length > 0;
  }

  private async compareGetters(plain: Trial, ordinal: number): Promise<void> {
    const { state, getters } = this;
    const found = await getters.compare(plain, ordinal);
    state.noteUnmatched(getters.latest?.getters?.unmatchedIgnores);
    state.gettersFail ||= getters.isImpossible;
    if (!found) return;
    state.findings.add('repeat', found.fault, ordinal, () => found.trial);
    this.cancelUnwanted();
  }

  /** Gives nothing if the second run's place cannot be had. */
  private async attempt({ first }: CaseRuns, { trial, runs }: QueuedTrial): Promise<Outcome | undefined> {
    const second = runs.at(-1);
    try {
      const attempt = await (second
        ? this.runner.run(trial, {}, [first, second])
        : withTrialRunner(this.context, (fresh) => fresh.run(trial)));
      this.state.noteWireLosses(attempt.second?.wireLosses);
      return attempt.outcome;
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      this.state.unavailable.set(JSON.stringify(trial.second?.place), {
        check: trial.check,
        reason: error.message,
      });
      return undefined;
    }
  }

  /** A throw is a crash only if a second run throws too, whether or not `repeat` was asked for. */
  private async addCrash(runs: CaseRuns, crash: Fault): Promise<void> {
    const { state, settings } = this;
    const { ordinal } = runs.drawn;
    const repeats = !isFatal(crash) && state.findings.isOpen('repeat', ordinal);
    if (repeats && !settings.checks.includes('repeat')) runs.add('repeat');
    const again = repeats ? runs.trials.find(({ trial }) => trial.check === 'repeat') : undefined;
    const outcome = again && (await this.attempt(runs, again));
    if (again && outcome?.verdict === 'diverged')
      state.findings.add('repeat', outcome, ordinal, () => runs.withHistory(again));
    else state.findings.add('first run', crash, ordinal, () => runs.alone(settings.checks[0] as CheckName));
    // The next round can play past it.
    if (this.context.traits.playsPastThrows && !this.context.holding.throws)
      state.findings.endRoundAt(ordinal);
    this.cancelUnwanted();
  }

  async close(): Promise<void> {
    this.played = 0;
    await Promise.all([this.runner.reset(), this.getters.close()]);
  }
}
