import type { Case } from '../../contract/case.ts';
import type { Runner } from '../../protocol/runner.ts';
import { type Sampling, STRAIGHT } from '../../protocol/script.ts';
import type { Context } from '../context.ts';
import { firstDifference, firstSampledDifference } from './first-difference.ts';

const OBSERVE_EVERY = 7;
const ROUNDS = 5;

/** Whether it matters to this case how often `observe` is called. A cache that it fills does not. */
export async function observeChangesWorld(
  runner: Runner,
  played: Case,
  sampling?: Sampling,
): Promise<boolean> {
  const script = { case: played, mode: STRAIGHT, isCompared: true, ...(sampling && { sampling }) };
  const usual = await runner.play(script);
  if (usual.ending.kind !== 'completed') return false;
  // Several rounds, since a game that differs from itself says nothing about `observe`.
  for (let round = 0; round < ROUNDS; round++) {
    const seldom = await runner.play({ ...script, observeEvery: OBSERVE_EVERY, experiment: {} });
    const isSteady = seldom.observations?.changedAfterFrame === undefined;
    if (isSteady && firstSampledDifference(usual.digests, seldom.digests) === undefined) return false;
    if (firstDifference(usual.digests, (await runner.play(script)).digests) !== undefined) return false;
  }
  return true;
}

const findings = new WeakMap<Context['runners'], Promise<boolean>>();

/** What the first failure of `restore` has shown about `observe`, if there has been one. */
export function knownOfObserve(context: Context): Promise<boolean> | undefined {
  return findings.get(context.runners);
}

/** Tries `observe` on a case that has failed `restore`, once for each simulation, in a process of its own. */
export function suspectObserve(context: Context, played: Case, sampling?: Sampling): Promise<boolean> {
  if (!findings.has(context.runners)) {
    const runner = context.runners.open(context.firstPlace);
    findings.set(
      context.runners,
      observeChangesWorld(runner, played, sampling).finally(() => runner.close()),
    );
  }
  return findings.get(context.runners) as Promise<boolean>;
}
