import { type Context, startBudget } from '../context.ts';
import { effortFor } from '../effort.ts';
import { type Fault, hasExactFrame, isFatal, isSameFault } from './judge.ts';
import { hasHistory, type Trial, withoutHistory } from './trial.ts';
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
  readonly rate: Rate;
}

export const isCertain = ({ failures, attempts }: Rate) => failures === attempts;

export const chanceOf = ({ rate }: Counterexample) => rate.failures / rate.attempts;

/** How many attempts leave at most a chance of `miss` that none of them fails, on a cautious estimate. */
export function attemptsFor({ failures, attempts }: Rate, miss: number): number {
  const chance = Math.max(failures - (failures < attempts ? Math.sqrt(failures) : 0), 0.3) / (attempts + 1);
  return Math.ceil(Math.log(miss) / Math.log(1 - chance));
}

interface AttemptLimit {
  readonly attempts: number;
  readonly ms: number;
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
    for (let count = 1; ; count++) {
      const attempt = await trials.run(trial, extras?.());
      if (enough(attempt, count) || count >= limit.attempts || isSpent?.()) return attempt;
      isSpent ??= startBudget(context, limit.ms);
      if (fresh) await trials.reset();
    }
  });
}

async function countFailures(
  context: Context,
  trial: Trial,
  fault: Fault,
  fresh: boolean,
  thorough: boolean,
) {
  const effort = effortFor(context.info);
  const { attemptsForCertainty: enough, mostAttempts, rareFaultMs, worldsShareState } = effort;
  const isSlow = startBudget(context, effort.rateMs);
  const usual = fresh ? Math.min(3, enough) : enough;
  const most = fresh ? (thorough ? 10 : 3) : thorough ? 3000 : 20;
  const failed: Fault[] = [];
  let attempts = 0;
  let atOnce = false;
  await attemptUntil(
    context,
    { trial, fresh },
    { attempts: most, ms: thorough ? rareFaultMs : 1500 },
    ({ outcome }) => {
      if (isSameFault(outcome, fault)) failed.push(outcome);
      if (++attempts === 1) atOnce = failed.length === 1;
      if (fresh && !thorough && !atOnce) return true;
      // Where attempts are few, only a fault that has not shown yet is waited for.
      const hasHadMany = attempts >= 2 * mostAttempts || (attempts >= usual && isSlow());
      if (hasHadMany && (failed.length > 0 || !thorough)) return true;
      // A fault that only a fresh process shows fails once, and then never again.
      const onlyAtOnce = !fresh && worldsShareState && atOnce && failed.length === 1;
      return attempts >= usual && (failed.length >= Math.min(attempts, 5) || onlyAtOnce);
    },
  );
  const counterexample: Counterexample = {
    trial,
    // A cut after the latest keeps them all.
    fault: failed.toSorted((a, b) => b.frame - a.frame)[0] ?? fault,
    fresh,
    rate: { failures: failed.length, attempts },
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
  const mayNeedFresh =
    effortFor(context.info).worldsShareState && atOnce && counterexample.rate.failures === 1;
  if (fresh || !mayNeedFresh) return counterexample;
  const again = (await countFailures(context, trial, fault, true, false)).counterexample;
  return again.rate.failures > 0 ? again : counterexample;
}

/**
 * The search finds failures in processes that have played many cases. This finds out what a failure really
 * needs: nothing, those earlier cases, or luck. If it never shows again, its rate says so.
 */
export async function establish(context: Context, trial: Trial, fault: Fault): Promise<Counterexample> {
  const bare = await measure(context, withoutHistory(trial), fault, false);
  const isOneEnough = bare.fresh || !effortFor(context.info).worldsShareState;
  if (bare.rate.failures > (isOneEnough ? 0 : 1)) return bare;
  const whole = hasHistory(trial) ? await measure(context, trial, fault, false) : undefined;
  if (whole && whole.rate.failures > 1) return whole;
  const lucky = await measure(context, bare.trial, fault, true);
  if (lucky.rate.failures > 0) return lucky;
  return whole?.rate.failures ? whole : bare.rate.failures > 0 ? bare : lucky;
}
