import { readsAmbient, type SimulationInfo } from '../../contract/validate.ts';
import { Random } from '../../protocol/random.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { controlsOf } from '../checks/all.ts';
import type { Control } from '../checks/check.ts';
import { otherLocalOf } from '../checks/modes.ts';
import { hostileMode } from '../checks/repeat.ts';
import type { Context } from '../context.ts';
import { attemptsFor, attemptUntil, type Counterexample, establish, isCertain } from './counterexample.ts';
import { GetterComparison } from './getters.ts';
import { isCutShort } from './judge.ts';
import type { Trial } from './trial.ts';
import { modeOf } from './trial.ts';

const CONTROL_TRIALS: Record<Control, (trial: Trial, info: SimulationInfo) => Trial> = {
  repeat: (trial, { stepMs }) => ({
    ...trial,
    check: 'repeat',
    second: { mode: hostileMode(new Random(trial.case.seed), stepMs, true) },
    beforeSecond: [],
  }),
  process: (trial) => ({
    ...trial,
    check: 'process',
    second: { mode: STRAIGHT, place: { kind: 'process' } },
  }),
  local: (trial) => ({
    ...trial,
    check: 'local',
    second: { mode: { kind: 'other-player', local: otherLocalOf(modeOf(trial)) ?? null } },
  }),
};

/**
 * Plays the failing case in the plainer ways. If one of them diverges too, that is the failure to report:
 * a game that differs from itself says nothing about locales, engines or saves.
 */
export async function failedControl(
  context: Context,
  counterexample: Counterexample,
): Promise<Counterexample | undefined> {
  if (counterexample.fault.verdict !== 'diverged') return undefined;
  for (const control of controlsOf(counterexample.trial.check, counterexample.trial.second)) {
    const trial = CONTROL_TRIALS[control](counterexample.trial, context.info);
    const fresh = control === 'process' || trial.before.length > 0;
    // Two fresh processes differ by luck only if the import draws or reads a clock.
    const usual = control === 'process' && !readsAmbient(context.info.importReads) ? 1 : 4;
    const attempts = isCertain(counterexample.rate) ? usual : attemptsFor(counterexample.rate, 1e-4);
    const { outcome, first } = await attemptUntil(
      context,
      { trial, fresh },
      { attempts, ms: 5000 },
      (attempt) => attempt.outcome.verdict !== 'match' && !isCutShort(attempt.outcome),
    );
    if (outcome.verdict === 'diverged') return establish(context, trial, outcome);
    if (control !== 'repeat' || outcome.verdict !== 'match' || !first.hasGetters) continue;
    const getters = new GetterComparison(context);
    const found = await getters.compare(trial).finally(() => getters.close());
    if (found) return establish(context, found.trial, found.fault);
  }
  return undefined;
}
