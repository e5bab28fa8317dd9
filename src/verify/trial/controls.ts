import type { SimulationInfo } from '../../contract/validate.ts';
import { type PlayMode, steadyClock } from '../../protocol/play-modes.ts';
import { Random } from '../../protocol/random.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { controlsOf } from '../checks/all.ts';
import type { Control } from '../checks/check.ts';
import { otherLocalOf } from '../checks/modes.ts';
import { hostileMode } from '../checks/repeat.ts';
import type { Context } from '../context.ts';
import {
  attemptsFor,
  attemptUntil,
  type Counterexample,
  establish,
  isCertain,
  isExact,
} from './counterexample.ts';
import { GetterComparison } from './getters.ts';
import { isCutShort } from './judge.ts';
import { modeOf, type Trial } from './trial.ts';

const repeating = (trial: Trial, mode: PlayMode): Trial => ({
  ...trial,
  check: 'repeat',
  second: { mode },
  beforeSecond: [],
});

const CONTROL_TRIALS: Record<Control, (trial: Trial, info: SimulationInfo) => Trial> = {
  repeat: (trial, { stepMs }) => repeating(trial, hostileMode(new Random(trial.case.seed), stepMs, true)),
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
  const { trial: failed, rate, reads } = counterexample;
  const trials = controlsOf(failed.check, failed.second).map((control) =>
    CONTROL_TRIALS[control](failed, context.info),
  );
  // The luck may have been in the very times that its second run read.
  if (trials[0] && failed.seeds && (reads?.clock ?? reads?.date) !== undefined)
    trials.push(
      repeating(failed, { kind: 'hostile', clock: steadyClock(failed.seeds[1].startMs), turnEvery: 0 }),
    );
  const attempts = isExact(counterexample) ? 1 : isCertain(rate) ? 4 : attemptsFor(rate, 1e-4);
  for (const trial of trials) {
    const fresh = trial.check === 'process' || trial.before.length > 0;
    const { outcome, first } = await attemptUntil(
      context,
      { trial, fresh },
      { attempts, ms: 5000 },
      (attempt) => attempt.outcome.verdict !== 'match' && !isCutShort(attempt.outcome),
    );
    if (outcome.verdict === 'diverged') return establish(context, trial, outcome);
    if (trial !== trials[0] || outcome.verdict !== 'match' || !first.hasGetters) continue;
    const getters = new GetterComparison(context);
    const found = await getters.compare(trial).finally(() => getters.close());
    if (found) return establish(context, found.trial, found.fault);
  }
  return undefined;
}
