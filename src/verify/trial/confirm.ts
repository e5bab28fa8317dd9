import { type Context, HANG_AGAIN_MS } from '../context.ts';
import { type Counterexample, chanceOf, establish, measure } from './counterexample.ts';
import { cutAtFault, type Fault, isFatal, isSameFault } from './judge.ts';
import { hasHistory, modeOf, type Trial, withMode, withoutHistory } from './trial.ts';
import { bothRuns, withTrialRunner } from './trial-runner.ts';

export const isHang = (fault: Fault) => fault.verdict === 'crashed' && fault.crash.kind === 'hung';

export function seenOnce(trial: Trial, fault: Fault): Counterexample {
  return { trial, fault, fresh: hasHistory(trial) || isFatal(fault), rate: { failures: 1, attempts: 1 } };
}

/** A race that the search won by luck fails every time once the second run's order is chosen. */
async function withOrderChosen(context: Context, found: Counterexample): Promise<Counterexample> {
  const mode = modeOf(found.trial);
  const isRace = mode.kind === 'hostile' && mode.asyncOrder === undefined && found.reads?.async !== undefined;
  if (!isRace) return found;
  const ordered = await measure(
    context,
    withMode(found.trial, { ...mode, asyncOrder: 0 }),
    found.fault,
    false,
  );
  return chanceOf(ordered) >= Math.max(0.9, chanceOf(found)) ? ordered : found;
}

/** Where worlds share nothing, the frames after a fault only cost time. */
export function withoutLateFrames({ traits }: Context, trial: Trial, fault: Fault): Trial {
  return traits.worldsShareState ? trial : cutAtFault(trial, fault);
}

/** Reproduces a failure of the search in fresh processes. */
export async function confirm(context: Context, trial: Trial, fault: Fault): Promise<Counterexample> {
  if (!isHang(fault))
    return withOrderChosen(
      context,
      await establish(context, withoutLateFrames(context, trial, fault), fault),
    );
  const shortWait = { hangMs: HANG_AGAIN_MS };
  const again = async (bare: Trial) =>
    (await withTrialRunner(context, (trials) => trials.run(bare, bothRuns(shortWait)))).outcome;
  if (trial.second?.place?.kind === 'engine' || !context.traits.locatesHangs) {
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
