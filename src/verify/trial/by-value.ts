import { type Case, cutCase } from '../../contract/case.ts';
import { type Sampling, STRAIGHT } from '../../protocol/script.ts';
import type { Context } from '../context.ts';
import type { Outcome } from './judge.ts';

const findings = new WeakMap<Context['info'], Promise<boolean>>();

/** Whether `restore` compares this simulation's states by value. It does not until one of its trials has diverged. */
export function knownByValue({ info }: Context): Promise<boolean> | undefined {
  return findings.get(info);
}

async function hasLayout({ samplingRunner }: Context, played: Case, sampling?: Sampling): Promise<boolean> {
  const trace = await samplingRunner.play({
    case: played,
    mode: STRAIGHT,
    isCompared: true,
    byValue: true,
    sampling,
  });
  return trace.hasLayout === true;
}

/**
 * A load rightly lays some things out in its own way: it copies a shared constant, and builds a collection afresh.
 * Comparing by value is slow and calls the game's iterators, so it is left until a state that has such things diverges.
 */
export function suspectLayout(
  context: Context,
  played: Case,
  outcome: Outcome,
  sampling?: Sampling,
): Promise<boolean> | undefined {
  if (outcome.verdict === 'diverged' && outcome.how === 'state' && !findings.has(context.info))
    findings.set(context.info, hasLayout(context, cutCase(played, outcome.frame), sampling));
  return findings.get(context.info);
}
