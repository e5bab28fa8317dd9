import { cutAfter, withoutHistory } from '../trial/trial.ts';
import { bothRuns, type TrialRunner } from '../trial/trial-runner.ts';
import type { CaseCheck } from './case-check.ts';

/** Of the time that is left. */
const SHARE = 1 / 3;
const MOST_MOMENTS = 2;

/** The last frame, and unless the game is slow those at which it reached something new, or else an earlier one. */
function framesToAsk({ runs, worker }: CaseCheck): number[] {
  const { frames, random, drawn } = runs;
  if (worker.state.cost.isSlow) return [frames];
  const earlier = drawn.draw.find?.moments.slice(-MOST_MOMENTS) ?? [random.logBetween(1, frames + 1) - 1];
  return [...new Set([...earlier.filter((frame) => frame < frames), frames])];
}

/** Plays a case again for each property and frame, since a property may change its world. `runner` has its own process. */
export async function checkProperties(checking: CaseCheck, runner: TrialRunner): Promise<void> {
  const { worker, runs } = checking;
  const { state, context } = worker;
  const { ordinal } = runs.drawn;
  const frames = framesToAsk(checking);
  for (const name of context.info.properties) {
    for (const frame of frames) {
      if (
        !state.findings.isOpen('properties', ordinal) ||
        state.findings.hasBroken('properties', name, ordinal)
      )
        break;
      const trial = { ...withoutHistory(cutAfter(runs.alone('properties'), frame)), onlyInvariant: name };
      const { outcome, first } = await runner.run(trial, bothRuns({ time: checking.timeFor(SHARE) }));
      state.blanks.note(first);
      state.addOutcome('properties', outcome, ordinal, () => trial);
      if (outcome.verdict === 'match') checking.matched.add('properties');
    }
  }
}
