import type { SimulationInfo } from '../../contract/validate.ts';
import type { InputDomain } from '../generate/case-draw.ts';
import { samplesOf } from '../generate/inputs.ts';
import { fieldOf } from '../minimize.ts';
import { shrinkInputs, tryFasterInputs } from './inputs.ts';
import { shrinkLocals } from './locals.ts';
import { MoveDeleter } from './moves.ts';
import { shrinkHistory, shrinkSecondRun, tryEarlierMark } from './second-run.ts';
import type { Shrinker } from './shrinker.ts';
import { OWN_CASE, otherCases, otherTimelines, type TrialCase, timelineOf } from './timeline.ts';

async function simplifyStart(shrinker: Shrinker, trialCase: TrialCase, domain: InputDomain): Promise<void> {
  const start = () => fieldOf(shrinker.focus(trialCase), 'case');
  // A save fits only the level and the seed that it was made with.
  if (start().value.save) return;
  for (let simpler = true; simpler && !shrinker.spent; ) {
    const level = fieldOf(start(), 'level');
    simpler = await level.attempt(await domain.simplerLevels(level.value));
  }
  const seed = fieldOf(start(), 'seed');
  await seed.attempt([0, 1].filter((simpler) => simpler < seed.value));
}

/** Runs every pass until none of them finds anything smaller, or the budget is spent. */
export async function runPasses(
  shrinker: Shrinker,
  given: InputDomain,
  info: SimulationInfo,
  isSlow = false,
): Promise<void> {
  const domain = given.isFitted ? { ...given, idle: samplesOf([shrinker.trial.case]).idle } : given;
  const own = timelineOf(OWN_CASE);
  const { skippedFrames } = domain;
  const ownMoves = skippedFrames && new MoveDeleter(shrinker, own, (trial) => skippedFrames(trial.case));
  await shrinker.cut();
  // Few candidates can be tried, so those that take the most away come first.
  if (isSlow) await (ownMoves ?? new MoveDeleter(shrinker, own)).keepEnd();
  if (isSlow && !ownMoves) await new MoveDeleter(shrinker, own).deleteRuns();
  for (let accepted = -1; accepted < shrinker.accepted && !shrinker.spent; ) {
    accepted = shrinker.accepted;
    await shrinkHistory(shrinker);
    await shrinkSecondRun(shrinker, info);
    await shrinkLocals(shrinker, domain);
    await (ownMoves?.deleteRuns() ?? shrinkInputs(shrinker, own, domain));
    for (const timeline of otherTimelines(shrinker.trial)) {
      await (ownMoves
        ? new MoveDeleter(shrinker, timeline).deleteRuns()
        : shrinkInputs(shrinker, timeline, domain));
    }
    for (const trialCase of [OWN_CASE, ...otherCases(shrinker.trial)])
      await simplifyStart(shrinker, trialCase, domain);
    if (accepted < shrinker.accepted) continue;
    await tryEarlierMark(shrinker);
    await (ownMoves?.deletePair() ?? tryFasterInputs(shrinker, own, domain));
  }
}
