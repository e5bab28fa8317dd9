import type { Context } from '../context.ts';
import { effortFor } from '../effort.ts';
import { type Counterexample, chanceOf, establish, measure } from './counterexample.ts';
import { cutAtFault, type Fault, hasExactFrame, isFatal, isSameFault } from './judge.ts';
import { cutAfter, hasHistory, modeOf, type Trial, withMode, withoutHistory } from './trial.ts';
import { bothRuns, withTrialRunner } from './trial-runner.ts';

/** How long a hang is waited for a second time, just to see whether it needs the worlds before it. */
const HANG_AGAIN_MS = 1000;

export const isHang = (fault: Fault) => fault.verdict === 'crashed' && fault.crash.kind === 'hung';

export function seenOnce(trial: Trial, fault: Fault): Counterexample {
  return { trial, fault, fresh: hasHistory(trial) || isFatal(fault), rate: { failures: 1, attempts: 1 } };
}

/** Longer than the time budgets that games have. */
const STALL_MS = 3000;

/** A race that the search won by luck fails far more often when the second run's order is chosen, or its clock stalls. */
async function madeSteadier(context: Context, found: Counterexample): Promise<Counterexample> {
  const mode = modeOf(found.trial);
  if (mode.kind !== 'hostile' || chanceOf(found) >= 0.4 || effortFor(context.info).replaysPairs) return found;
  const modes = [
    ...(mode.asyncOrder === undefined ? [{ ...mode, asyncOrder: 0 }] : []),
    ...(mode.clock.perReadMs < STALL_MS ? [{ ...mode, clock: { ...mode.clock, perReadMs: STALL_MS } }] : []),
  ];
  for (const steadier of modes) {
    const measured = await measure(context, withMode(found.trial, steadier), found.fault, false);
    if (chanceOf(measured) >= 0.9) return measured;
  }
  return found;
}

/** A fault that needs luck may come later the next time, by as many frames again, within these bounds. */
const LATER_FRAMES = { least: 60, most: 300 };

/** A page's worlds share nothing, so its frames long after a fault only cost time. */
export function withoutLateFrames({ info }: Context, trial: Trial, fault: Fault): Trial {
  if (effortFor(info).worldsShareState || !hasExactFrame(fault)) return trial;
  const { least, most } = LATER_FRAMES;
  return cutAfter(trial, fault.frame + Math.max(least, Math.min(fault.frame, most)));
}

/** Reproduces a failure of the search in fresh processes. */
export async function confirm(context: Context, trial: Trial, fault: Fault): Promise<Counterexample> {
  if (!isHang(fault))
    return madeSteadier(context, await establish(context, withoutLateFrames(context, trial, fault), fault));
  const shortWait = { hangMs: HANG_AGAIN_MS };
  const again = async (bare: Trial) =>
    (await withTrialRunner(context, (trials) => trials.run(bare, bothRuns(shortWait)))).outcome;
  if (trial.second?.place?.kind === 'engine' || context.info.page) {
    // A browser or another engine says where it is only now and then, unless it is told that a hang is coming.
    const exact = await again(withoutHistory(trial));
    if (!isSameFault(exact, fault) || !('crash' in exact && 'crash' in fault)) return seenOnce(trial, fault);
    // The first wait was the longer one.
    const located = { ...exact, crash: { ...exact.crash, message: fault.crash.message } };
    return seenOnce(cutAtFault(withoutHistory(trial), exact), located);
  }
  const cut = cutAtFault(trial, fault);
  const standsAlone = !hasHistory(cut) || (await again(withoutHistory(cut))).verdict === 'crashed';
  return seenOnce(standsAlone ? withoutHistory(cut) : cut, fault);
}
