import { type Json, sameJson } from '../../contract/case.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { otherLocalOf } from '../checks/modes.ts';
import type { InputDomain } from '../generate/case-draw.ts';
import { differingSettings, ownLocal, withSettingsOf } from '../locals.ts';
import { modeOf, type Trial, withMode } from '../trial/trial.ts';
import type { Shrinker } from './shrinker.ts';

/** For a trial whose second run has another player. */
export const withOtherLocal = (trial: Trial, local: Json) =>
  withMode(trial, { ...modeOf(trial), local } as PlayMode);

/** Brings the other player's settings nearer to the case's own, one at a time. */
async function narrowDifference(shrinker: Shrinker, domain: InputDomain): Promise<void> {
  const own = ownLocal(shrinker.trial.case);
  const other = () => otherLocalOf(modeOf(shrinker.trial)) as Json;
  for (const setting of differingSettings(own, other())) {
    const nearer = withSettingsOf(own, [setting], other());
    if (!sameJson(nearer, own) && (await domain.allowedLocals([nearer])).length > 0)
      await shrinker.attempt(withOtherLocal(shrinker.trial, nearer));
  }
}

/** Makes the settings that the players share the usual ones, where the simulation allows that mix. */
async function makeUsual(shrinker: Shrinker, domain: InputDomain, usual: Json): Promise<void> {
  const unusual = differingSettings(shrinker.trial.case.local, usual);
  for (const settings of [unusual, ...unusual.map((setting) => [setting])]) {
    const { trial } = shrinker;
    const players = [trial.case.local, otherLocalOf(modeOf(trial))].filter((one) => one !== undefined);
    const [local, other] = players.map((player) => withSettingsOf(usual, settings, player)) as [Json, Json?];
    if (sameJson(local, trial.case.local) || sameJson(local, other)) continue;
    const mixes = [local, other].filter((one) => one !== undefined).filter((one) => !sameJson(one, usual));
    if ((await domain.allowedLocals(mixes)).length < mixes.length) continue;
    const simpler = { ...trial, case: { ...trial.case, local } };
    await shrinker.attempt(other === undefined ? simpler : withOtherLocal(simpler, other));
  }
}

export async function shrinkLocals(shrinker: Shrinker, domain: InputDomain): Promise<void> {
  if (otherLocalOf(modeOf(shrinker.trial)) !== undefined) await narrowDifference(shrinker, domain);
  if (domain.usualLocal !== undefined && shrinker.trial.case.local !== undefined)
    await makeUsual(shrinker, domain, domain.usualLocal);
}
