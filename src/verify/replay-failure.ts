import { countFrames } from '../contract/case.ts';
import { hasRules, nameRule } from '../contract/simulation.ts';
import type { SimulationInfo } from '../contract/validate.ts';
import { STRAIGHT } from '../protocol/script.ts';
import { describeFailure, explain } from './cause/explain.ts';
import { CHECKS } from './checks/all.ts';
import { rulesOf } from './checks/modes.ts';
import { type Context, Unavailable } from './context.ts';
import { contextsFor } from './holding/stored.ts';
import { keepingLast, lastStateOf } from './recordings/digests.ts';
import { whyIncomplete } from './recordings/no-verdict.ts';
import type { CheckResult } from './results/report.ts';
import { describeUnseen } from './search/verdicts.ts';
import { failedControl } from './trial/controls.ts';
import { reproduce } from './trial/reproduce.ts';
import type { SavedFailure } from './trial/saved-failure.ts';
import { modeOf } from './trial/trial.ts';

/** Taking away the hook or the rule that showed a fault does not fix it. */
function whyUnplayable(
  { trial, invariant = trial.onlyInvariant }: SavedFailure,
  info: SimulationInfo,
): string | undefined {
  const mode = modeOf(trial);
  const gone = rulesOf(mode)
    .hooks?.(mode)
    .find((hook) => !info.hooks.includes(hook));
  if (invariant !== undefined && hasRules(trial.check) && !info[trial.check].includes(invariant))
    return `the simulation no longer has ${nameRule(trial.check, invariant)}`;
  if (trial.callsGoals && info.goals.length === 0 && !info.hooks.includes('progress'))
    return 'the simulation no longer has `goals` or `progress`';
  if (gone) return `the simulation no longer has \`${gone}\``;
  const lacking = trial.second && CHECKS[trial.check].lacks?.(info);
  return lacking && `no ${lacking}`;
}

/** Plays a saved failure again, and explains it if it still fails. */
export async function replayFailure(
  context: Context,
  saved: SavedFailure,
  file: string,
  retryMs?: number,
): Promise<CheckResult> {
  const { check } = saved.trial;
  const undecided = (reason: string) => ({ check, verdict: 'inconclusive', runs: 0, reason }) as const;
  const obstacle = whyUnplayable(saved, context.info);
  if (obstacle) return undecided(obstacle);
  try {
    const {
      context: held,
      last,
      attempts,
      doubt,
      counterexample: failing,
    } = await reproduce(context, saved, retryMs);
    if (last.outcome.verdict === 'inconclusive') return undecided(last.outcome.reason);
    if (!failing) {
      const unseen = hasRules(check) ? [] : (last.first.unseen ?? []);
      if (unseen.length > 0) return undecided(describeUnseen(unseen));
      const reason = whyIncomplete(context)?.reason ?? doubt;
      if (reason) return undecided(reason);
      if (saved.rate.failures === 0)
        return undecided('it failed only once, when it was found, so not failing now proves nothing');
      return { check, verdict: 'match', runs: 1, note: `the fault did not show in ${attempts} attempts` };
    }
    const counterexample = (await failedControl(held, failing)) ?? failing;
    const result = {
      ...describeFailure(held, counterexample, 1, countFrames(saved.trial.case.inputs)),
      replay: file,
    };
    await explain(held, counterexample, result, { withHistory: false });
    return result;
  } catch (error) {
    if (error instanceof Unavailable) return undecided(error.message);
    throw error;
  }
}

/** Of the failure's first run. */
export async function lastStateOfFailure(context: Context, { trial, held }: SavedFailure) {
  const [holding = context] = await contextsFor(context, context.holding.vouched, held);
  const runner = holding.runners.open();
  const script = {
    case: trial.case,
    mode: STRAIGHT,
    ...keepingLast(trial.case),
    ...(trial.seeds && { seed: trial.seeds[0] }),
  };
  return lastStateOf(await runner.play(script).finally(() => runner.close()));
}
