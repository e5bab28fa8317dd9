import type { FieldPath } from '../../protocol/experiment.ts';
import type { Place } from '../../protocol/places.ts';
import { IN_ORDER, steadyClock } from '../../protocol/play-modes.ts';
import { type GetterSettings, type Script, STRAIGHT } from '../../protocol/script.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { isLost, type Trace } from '../../protocol/trace.ts';
import { CHECKS } from '../checks/all.ts';
import type { Play } from '../checks/check.ts';
import type { Context } from '../context.ts';
import { BatchingRunner, type QueuedRun } from './batching-runner.ts';
import { knownByValue, suspectLayout } from './by-value.ts';
import { isFatal, isFault, judge, type Outcome } from './judge.ts';
import { knownOfObserve, suspectObserve } from './observe.ts';
import {
  cutAfter,
  hasHistory,
  modeOf,
  rulesAskedIn,
  samplingOf,
  sendsSaves,
  type Trial,
  withoutSecond,
} from './trial.ts';

/** What to add to the scripts of a trial's two runs. */
export interface Extras {
  readonly first?: Partial<Script>;
  /** A function if it depends on the first run, which the second then has to wait for. */
  readonly second?: Partial<Script> | ((first: Trace) => Partial<Script>);
  /** Stands for the first run, which is then not played. */
  readonly firstTrace?: Trace;
}

export interface Attempt {
  readonly trial: Trial;
  readonly outcome: Outcome;
  readonly first: Trace;
  readonly second?: Trace | undefined;
  /** Getters that turned out to have side effects, and were left out besides those that the trial skips. */
  readonly impureGetters?: readonly string[];
}

export const bothRuns = (extra: Partial<Script>): Extras => ({ first: extra, second: extra });

/** The same extras, with more in both scripts. */
export function withInBoth({ first, second }: Extras, more: Partial<Script>): Extras {
  return {
    first: { ...first, ...more },
    second:
      typeof second === 'function' ? (trace) => ({ ...second(trace), ...more }) : { ...second, ...more },
  };
}

/** The same extras, with these fields carried past every save of the second run as well. */
function carrying(fields: readonly FieldPath[], { second, ...rest }: Extras): Extras {
  const add = ({ experiment, ...script }: Partial<Script> = {}) => ({
    ...script,
    experiment: { ...experiment, carry: [...fields, ...(experiment?.carry ?? [])] },
  });
  return { ...rest, second: typeof second === 'function' ? (first) => add(second(first)) : add(second) };
}

/** Plays trials and has them judged. Its processes start fresh, and serve one trial after another until `reset`. */
export class TrialRunner {
  private readonly context: Context;
  private readonly probes: readonly ProbeSet[] | undefined;
  private readonly runners = new Map<string, BatchingRunner>();
  private readonly replaced: BatchingRunner[] = [];

  constructor(context: Context, probes?: readonly ProbeSet[]) {
    this.context = context;
    this.probes = probes;
  }

  /** The process for a place, or for first runs. It starts now if there is none, or if `renew` says so. */
  runner(place?: Place, renew = false): BatchingRunner {
    const key = place ? JSON.stringify(place) : '';
    const known = this.runners.get(key);
    if (known && !renew) return known;
    if (known) this.replaced.push(known);
    const runner = new BatchingRunner(
      this.context.runners.open(place ?? this.context.firstPlace, this.probes),
    );
    this.runners.set(key, runner);
    return runner;
  }

  /** A search queues runs ahead, so that they are sent in batches and its trials share their first run. */
  async run(trial: Trial, extras: Extras = {}, queued: readonly QueuedRun[] = []): Promise<Attempt> {
    if (trial.getters) return this.runWithGetters(trial, trial.getters, extras);
    if (trial.check === 'restore') return this.runRestored(trial, extras, queued);
    return this.play(trial, extras, queued, CHECKS[trial.check].comparesTypes ? { typeDigests: true } : {});
  }

  /** The first failure may show that this game's states have to be observed or compared in another way. */
  private async runRestored(trial: Trial, extras: Extras, queued: readonly QueuedRun[]): Promise<Attempt> {
    const { context } = this;
    // A loaded world is observed at once, which is one call more than the first run makes.
    const observesOnce = await knownOfObserve(context);
    const byValue = await knownByValue(context);
    const { carried } = context.holding;
    // A field cannot be carried to another process.
    if (carried && sendsSaves(trial)) return this.play(withoutSecond(trial), extras, [], {});
    const usable = queued.slice(0, byValue ? 0 : observesOnce || carried ? 1 : 2);
    for (const unused of queued.slice(Math.max(1, usable.length))) unused.runner.cancel(unused);
    const attempt = await this.play(trial, carried ? carrying(carried, extras) : extras, usable, {
      ...(observesOnce && { observesOnce }),
      ...(byValue && { byValue }),
    });
    const { outcome, second } = attempt;
    if (!second || !isFault(outcome) || isFatal(outcome)) return attempt;
    if (
      !observesOnce &&
      context.info.hooks.includes('observe') &&
      (await suspectObserve(context, trial.case, samplingOf(trial)))
    )
      return this.runRestored(trial, extras, queued);
    if (byValue || !(await suspectLayout(context, trial.case, outcome, samplingOf(trial)))) return attempt;
    return withTrialRunner(context, (fresh) => fresh.run(trial, extras), this.probes);
  }

  /** A getter with a side effect spoils the runs and perhaps their processes, so the trial starts again without it. */
  private async runWithGetters(
    trial: Trial,
    { skip, budget }: GetterSettings,
    extras: Extras,
  ): Promise<Attempt> {
    const impureGetters: string[] = [];
    for (;;) {
      const getters = { skip: [...skip, ...impureGetters], budget };
      const attempt = await this.play(trial, extras, [], { typeDigests: true, getters });
      const found = new Set([attempt.first, attempt.second].flatMap((trace) => trace?.getters?.impure ?? []));
      if (found.size === 0) return { ...attempt, impureGetters };
      impureGetters.push(...found);
      await this.reset();
    }
  }

  /** `given` goes into both scripts. */
  private async play(
    trial: Trial,
    extras: Extras,
    queued: readonly QueuedRun[],
    given: Partial<Script>,
  ): Promise<Attempt> {
    const shared = { ...given, ...(trial.comparesAt && { sampling: samplingOf(trial) }) };
    // Both processes are asked for now, so that they start side by side.
    const [here, there] = [this.runner(), queued[1]?.runner ?? this.runner(trial.second?.place)];
    const [firstSeed, seed] = trial.seeds ?? [];
    const ofSecond =
      trial.secondEndsAt === undefined || sendsSaves(trial) ? trial : cutAfter(trial, trial.secondEndsAt);
    const play = { case: ofSecond.case, mode: modeOf(ofSecond), ...(seed && { seed }) };
    // Left to itself, the first run's async work may finish in the very order that the second is given.
    const isOrdered = play.mode.kind === 'hostile' && play.mode.asyncOrder !== undefined;
    const firstMode = sendsSaves(trial) ? play.mode : STRAIGHT;
    const firstScript = {
      case: trial.case,
      mode: firstMode,
      ...(firstSeed && { seed: firstSeed }),
      ...(firstSeed &&
        isOrdered && { conditions: { clock: steadyClock(firstSeed.startMs), asyncOrder: IN_ORDER } }),
      ...rulesAskedIn(trial),
      ...(trial.callsGoals && !trial.second && { callsGoals: true }),
      ...shared,
      ...extras.first,
    };
    const { firstTrace, second: added } = extras;
    const firstRun = firstTrace ?? queued[0] ?? (await queueAfter(here, trial.before, firstScript));
    const needsFirst = typeof added === 'function' || sendsSaves(trial) || hasHistory(trial);
    const goesAlong = trial.second && !needsFirst && !this.context.traits.worldsShareState;
    const early = goesAlong && !queued[1] ? there.queue({ ...play, ...shared, ...added }) : undefined;
    const first = 'runner' in firstRun ? await traceOf(firstRun) : firstRun;
    if (!trial.second || isLost(first) || (sendsSaves(trial) && !first.saves)) {
      if (early) there.cancel(early);
      return { trial, outcome: judge(trial, first), first };
    }
    const secondScript = () => ({
      ...play,
      ...shared,
      ...(first.saves && { saves: first.saves }),
      ...(typeof added === 'function' ? added(first) : added),
    });
    const second = await traceOf(
      early ?? queued[1] ?? (await queueAfter(there, trial.beforeSecond, secondScript())),
    );
    return { trial, outcome: judge(trial, first, second), first, second };
  }

  /** Ends the process of a place. The next run there gets a fresh one. */
  async close(place: Place): Promise<void> {
    const runner = this.runners.get(JSON.stringify(place));
    this.runners.delete(JSON.stringify(place));
    await runner?.close();
  }

  /** Ends the processes that `renew` has replaced. */
  async closeReplaced(): Promise<void> {
    await Promise.all(this.replaced.splice(0).map((runner) => runner.close()));
  }

  reset(): Promise<void> {
    this.replaced.push(...this.runners.values());
    this.runners.clear();
    return this.closeReplaced();
  }
}

const traceOf = (run: QueuedRun) => run.runner.traceOf(run);

async function queueAfter(
  runner: BatchingRunner,
  history: readonly Play[],
  script: Script,
): Promise<QueuedRun> {
  const { experiment, sampling } = script;
  // One at a time, since the traces of a long history would not all fit in memory.
  for (const play of history)
    await traceOf(runner.queue({ ...play, sampling, ...(experiment && { experiment }) }));
  return runner.queue(script);
}

/** Ends the processes when the work is done. */
export async function withTrialRunner<Result>(
  context: Context,
  work: (trials: TrialRunner) => Promise<Result>,
  probes?: readonly ProbeSet[],
): Promise<Result> {
  const trials = new TrialRunner(context, probes);
  try {
    return await work(trials);
  } finally {
    await trials.reset();
  }
}
