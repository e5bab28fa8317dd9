import { dependsOnSeeds } from '../../contract/validate.ts';
import { type Context, startBudget } from '../context.ts';
import type { InputDomain } from '../generate/case-draw.ts';
import {
  attemptsFor,
  type Counterexample,
  chanceOf,
  isCertain,
  isExact,
  isSlow,
  measure,
} from '../trial/counterexample.ts';
import { isSameFault } from '../trial/judge.ts';
import { hasHistory, reseeded, type Trial } from '../trial/trial.ts';
import { withTrialRunner } from '../trial/trial-runner.ts';
import { runPasses } from './passes.ts';
import { Shrinker } from './shrinker.ts';

/** A case that fails more rarely than this is too hard to work with, however short. */
const LEAST_CHANCE = 0.01;

/** A case that is slow to play is left as it is, if this share of the time has not made it shorter. */
const SLOW_CHANCE = 0.4;
/** The seeds on which a shrunk case is tried, to see how much luck it takes. */
const OTHER_SEEDS = 20;

function retriesFor({ traits }: Context, { rate, fresh }: Pick<Counterexample, 'rate' | 'fresh'>): number {
  return isCertain(rate) ? 1 : Math.min(attemptsFor(rate, 0.002), fresh ? 5 : Infinity, traits.mostRetries);
}

/** A fault that needs fresh processes also shows in used ones only if it is fixed at import. */
function mayReuseProcesses({ fresh, trial }: Counterexample): boolean {
  return !fresh || (trial.check === 'process' && !hasHistory(trial));
}

/** Shrinks once through. Gives nothing if the result fails only in the processes that it was shrunk in. */
function shrinkOnce(
  context: Context,
  domain: InputDomain,
  start: Counterexample,
  fresh: boolean,
  isOver: (frames: number) => boolean,
) {
  return withTrialRunner(context, async (trials): Promise<Counterexample | undefined> => {
    const run = async (trial: Trial) => {
      if (fresh) await trials.reset();
      return (await trials.run(trial)).outcome;
    };
    if (start.fresh && !fresh) {
      for (const _ of ['fresh', 'used'])
        if (!isSameFault(await run(start.trial), start.fault)) return undefined;
    }
    const again = (trial: Trial) => reseeded(trial, context.todayMs);
    const isSpent = () => isOver(shrinker.frames);
    const budget = { retries: retriesFor(context, start), isSpent, provesCuts: fresh };
    let shrinker: Shrinker = new Shrinker(start, run, budget);
    await runPasses(shrinker, domain, context.info, isSlow(start));

    // An edit moves the frames to other random numbers, so a candidate may fail only with other seeds.
    const rate = { failures: 0, attempts: 0 };
    const most = fresh ? 2 : Math.min(OTHER_SEEDS, context.traits.mostRetries);
    const mayShrink = dependsOnSeeds(start.reads) && shrinker.frames > 0 && !isSlow(start);
    for (let other = shrinker.trial; mayShrink && rate.attempts < most && !isSpent(); rate.attempts++) {
      other = again(other);
      if (isSameFault(await run(other), start.fault)) rate.failures++;
    }
    if (!isCertain(rate)) {
      shrinker = new Shrinker(shrinker, run, {
        ...budget,
        retries: retriesFor(context, { rate, fresh }),
        again,
      });
      await runPasses(shrinker, domain, context.info, isSlow(start));
    }
    await trials.reset();
    if (shrinker.trial === start.trial) return start;
    // It has just failed in fresh processes, and is too slow to play again for that alone.
    if (fresh && isSlow(start) && isExact(start) && !('equalAt' in shrinker.fault))
      return { ...start, trial: shrinker.trial, fault: shrinker.fault };
    const shrunk = await measure(context, shrinker.trial, shrinker.fault, !isExact(start));
    return chanceOf(shrunk) >= Math.min(LEAST_CHANCE, chanceOf(start) / 2) ? shrunk : undefined;
  });
}

/** A save that went to another process may load just as badly in its own, which is simpler and far quicker. */
async function inOneProcess(
  context: Context,
  { trial, fault }: Counterexample,
): Promise<Counterexample | undefined> {
  if (trial.second?.mode.kind !== 'saving') return undefined;
  const hook = context.info.hooks.includes('load') ? 'load' : 'loadInto';
  const rollbacks = trial.second.mode.frames.map((frame) => ({ frame, hook, detours: [[]] }) as const);
  const simpler = await measure(
    context,
    { ...trial, second: { mode: { kind: 'rolled-back', rollbacks } } },
    fault,
    false,
  );
  return isCertain(simpler.rate) ? simpler : undefined;
}

/**
 * Candidates are tried in processes that stay alive, which is a hundred times quicker, and the result is
 * then proved in fresh ones. Only if that fails does every candidate get fresh processes.
 */
export async function shrink(
  context: Context,
  domain: InputDomain,
  found: Counterexample,
  budgetMs = context.shrinkBudgetMs,
): Promise<Counterexample> {
  const isOver = startBudget(context, budgetMs);
  const hasHadItsChance = startBudget(context, SLOW_CHANCE * budgetMs);
  const isSpent = (frames: number) =>
    isOver() || (isSlow(found) && frames >= found.fault.frame && frames > 0 && hasHadItsChance());
  const start = (await inOneProcess(context, found)) ?? found;
  const reused = mayReuseProcesses(start) && (await shrinkOnce(context, domain, start, false, isSpent));
  if (reused) return reused;
  const needsFresh = start.fresh || chanceOf(start) > 0.5;
  return (needsFresh && (await shrinkOnce(context, domain, start, true, isSpent))) || start;
}
