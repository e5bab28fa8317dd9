import { countFrames } from '../../contract/case.ts';
import { dependsOnSeeds, type Reads } from '../../contract/validate.ts';
import { msOf } from '../../protocol/trace.ts';
import { type Context, startBudget } from '../context.ts';
import { cutAtFault, type Fault, hasExactFrame, isFatal, isSameFault } from './judge.ts';
import { hasHistory, reseeded, type Trial, withoutHistory } from './trial.ts';
import { type Attempt, type Extras, withTrialRunner } from './trial-runner.ts';

export interface Rate {
  readonly failures: number;
  readonly attempts: number;
}

/** A trial that fails, and what it takes to make it fail again. */
export interface Counterexample {
  readonly trial: Trial;
  readonly fault: Fault;
  /** Every attempt needs fresh processes. Otherwise only the first does. */
  readonly fresh: boolean;
  /** With the trial's own seeds. */
  readonly rate: Rate;
  /** What its runs read from outside, once that is known. */
  readonly reads?: Reads;
  /** How long its runs took. */
  readonly ms?: number;
}

export const isCertain = ({ failures, attempts }: Rate) => failures === attempts;

/** An attempt that takes longer is not made twice, just to be sure. */
const SLOW_ATTEMPT_MS = 1500;

export const isSlow = ({ ms = 0 }: Pick<Counterexample, 'ms'>) => ms > SLOW_ATTEMPT_MS;

/** Async work that the runner puts in order is left to no chance. */
export function readsOf({ traits }: Context, { first, second }: Attempt): Reads {
  const { async, ...others } = { ...first.reads, ...second?.reads };
  return traits.ordersAsyncWork || async === undefined ? others : { ...others, async };
}

/** Whether it plays the same every time, so that one attempt settles an experiment. No seed says when real work ends. */
export function isExact({ trial, rate, reads }: Counterexample): boolean {
  if (!reads || (reads.async ?? reads.garbage ?? reads.timer) !== undefined) return false;
  return isCertain(rate) && (trial.seeds !== undefined || !dependsOnSeeds(reads));
}

export const chanceOf = ({ rate }: Counterexample) => rate.failures / rate.attempts;

/** How many attempts leave at most a chance of `miss` that none of them fails, on a cautious estimate. */
export function attemptsFor({ failures, attempts }: Rate, miss: number): number {
  const chance = Math.max(failures - (failures < attempts ? Math.sqrt(failures) : 0), 0.3) / (attempts + 1);
  return Math.ceil(Math.log(miss) / Math.log(1 - chance));
}

interface AttemptLimit {
  readonly attempts: number;
  readonly ms: number;
  /** Each attempt after the first has other seeds. */
  readonly reseeds?: boolean;
}

/** Attempts a trial until `enough` says so or the limit is reached, and gives the last attempt. */
export function attemptUntil(
  context: Context,
  { trial, fresh }: Pick<Counterexample, 'trial' | 'fresh'>,
  limit: AttemptLimit,
  enough: (attempt: Attempt, count: number) => boolean,
  extras?: () => Extras,
): Promise<Attempt> {
  return withTrialRunner(context, async (trials) => {
    let isSpent: (() => boolean) | undefined;
    for (let count = 1, next = trial; ; count++) {
      const attempt = await trials.run(next, extras?.());
      if (enough(attempt, count) || count >= limit.attempts || isSpent?.()) return attempt;
      isSpent ??= startBudget(context, limit.ms);
      if (limit.reseeds) next = reseeded(next, context.todayMs);
      if (fresh) await trials.reset();
    }
  });
}

/** A trial that fails this often in a row, or twice and over this many frames, is taken to fail always. */
const CERTAIN = { attempts: 20, frames: 400 };
/** One that fails only sometimes is played for this long, or until it has failed this often. One that does not show again is waited for longer. */
const FLAKY = { ms: 1500, failures: 5, rareMs: 4000 };

async function countFailures(
  context: Context,
  trial: Trial,
  fault: Fault,
  fresh: boolean,
  thorough: boolean,
) {
  const { worldsShareState } = context.traits;
  const usual = fresh ? 3 : CERTAIN.attempts;
  const failed: Fault[] = [];
  const frames = worldsShareState ? countFrames(trial.case.inputs) : Infinity;
  let isSpent = () => false;
  let reads: Reads = {};
  let attempts = 0;
  let atOnce = false;
  let ms = 0;
  const limit = thorough
    ? { attempts: fresh ? 10 : 3000, ms: FLAKY.rareMs }
    : { attempts: usual, ms: FLAKY.ms };
  await attemptUntil(context, { trial, fresh }, limit, (attempt) => {
    if (isSameFault(attempt.outcome, fault)) failed.push(attempt.outcome);
    reads = { ...reads, ...readsOf(context, attempt) };
    if (++attempts === 1) {
      atOnce = failed.length === 1;
      isSpent = startBudget(context, FLAKY.ms);
      ms = msOf(attempt.first) + (attempt.second ? msOf(attempt.second) : 0);
      if (isSlow({ ms }) && !thorough) return true;
      return fresh && !thorough && !atOnce;
    }
    const hasHadEnough = attempts >= usual || attempts * frames >= CERTAIN.frames;
    if (failed.length === attempts) return fresh || hasHadEnough;
    // A fault that only a fresh process shows fails once, and then never again.
    const onlyAtOnce = !fresh && worldsShareState && atOnce && failed.length === 1;
    if (onlyAtOnce) return hasHadEnough;
    return (attempts >= usual && failed.length >= FLAKY.failures) || (failed.length > 0 && isSpent());
  });
  const counterexample: Counterexample = {
    trial,
    // A cut after the latest keeps them all.
    fault: failed.toSorted((a, b) => b.frame - a.frame)[0] ?? fault,
    // It has not been seen to fail in processes that are used.
    fresh: fresh || (worldsShareState && atOnce && attempts === 1),
    rate: { failures: failed.length, attempts },
    reads,
    ms,
  };
  return { counterexample, atOnce };
}

/** Finds out how often a trial fails from fresh processes. A thorough measurement waits for rare failures. */
export async function measure(
  context: Context,
  trial: Trial,
  fault: Fault,
  thorough: boolean,
): Promise<Counterexample> {
  const fresh =
    hasHistory(trial) || trial.second?.place?.kind === 'process' || isFatal(fault) || !hasExactFrame(fault);
  const { counterexample, atOnce } = await countFailures(context, trial, fault, fresh, thorough);
  const mayNeedFresh = context.traits.worldsShareState && atOnce && counterexample.rate.failures === 1;
  if (counterexample.fresh || !mayNeedFresh) return counterexample;
  const again = (await countFailures(context, trial, fault, true, false)).counterexample;
  return again.rate.failures > 0 ? again : counterexample;
}

/**
 * The search finds failures in processes that have played many cases. This finds out what a failure really
 * needs: nothing, those earlier cases, or luck. If it never shows again, its rate says so.
 */
export async function establish(context: Context, trial: Trial, fault: Fault): Promise<Counterexample> {
  const cut = cutAtFault(withoutHistory(trial), fault);
  if ((trial.comparesAt ? 1 : 2) * countFrames(cut.case.inputs) < countFrames(trial.case.inputs)) {
    // The frames after a fault matter only if the first run leaves something behind in them, or luck moves it.
    const short = await measure(context, cut, fault, false);
    if (isCertain(short.rate)) return short;
  }
  const bare = await measure(context, withoutHistory(trial), fault, false);
  const isOneEnough = bare.fresh || !context.traits.worldsShareState;
  if (bare.rate.failures > (isOneEnough ? 0 : 1)) return bare;
  if (dependsOnSeeds(bare.reads) && bare.rate.failures === 0) {
    // Earlier worlds may only have changed its luck, as they do by using up a pool of random bytes.
    const limit = { attempts: CERTAIN.attempts, ms: FLAKY.ms, reseeds: true };
    const other = await attemptUntil(context, bare, limit, ({ outcome }) => isSameFault(outcome, fault));
    const found = isSameFault(other.outcome, fault) && (await measure(context, other.trial, fault, false));
    if (found && isCertain(found.rate)) return found;
  }
  const whole = hasHistory(trial) ? await measure(context, trial, fault, false) : undefined;
  if (whole && whole.rate.failures > 1) return whole;
  const lucky = await measure(context, bare.trial, fault, true);
  if (lucky.rate.failures > 0) return lucky;
  return whole?.rate.failures ? whole : bare.rate.failures > 0 ? bare : lucky;
}
