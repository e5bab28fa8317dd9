import type { SimulationInfo } from '../../contract/validate.ts';
import type { Place } from '../../protocol/places.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { rulesOf } from '../checks/modes.ts';
import { fieldOf, shrinkList } from '../minimize.ts';
import { marksOf, modeOf, withMode } from '../trial/trial.ts';
import type { Shrinker } from './shrinker.ts';

const MODE = { read: modeOf, write: withMode };

/** What is left of a locale says whether it is the language or the time zone that matters, and likewise for a build. */
function simplerPlaces(place: Place | undefined): Place[] {
  if (place?.kind === 'process' && place.importedAtMs) return [{ kind: 'process' }];
  if (place?.kind === 'build' && !place.only)
    return (['minified', 'production'] as const).map((only) => ({ kind: 'build', only }));
  if (place?.kind !== 'locale' || !place.language || !place.timeZone) return [];
  return [
    { kind: 'locale', language: place.language },
    { kind: 'locale', timeZone: place.timeZone },
  ];
}

export async function shrinkSecondRun(shrinker: Shrinker, info: SimulationInfo): Promise<void> {
  const { second } = shrinker.trial;
  if (!second) return;
  await shrinker.attemptAny(
    simplerPlaces(second.place).map((place) => ({ ...shrinker.trial, second: { ...second, place } })),
  );
  await rulesOf(second.mode).shrink(() => shrinker.focus(MODE), info);
}

/** An earlier save may show the fault sooner, or leave the frames before it free to go. */
export async function tryEarlierMark(shrinker: Shrinker): Promise<void> {
  const { value: mode, attempt } = shrinker.focus(MODE);
  const [mark, ...more] = marksOf(mode);
  if (mark === undefined || more.length > 0) return;
  const earlier = new Set([0, 1, mark >> 1, mark - 1].filter((frame) => frame >= 0 && frame < mark));
  await attempt(Array.from(earlier, (frame) => rulesOf(mode).moveMarks(mode, () => frame)));
}

export async function shrinkHistory(shrinker: Shrinker): Promise<void> {
  for (const side of ['before', 'beforeSecond'] as const) {
    const history = () =>
      fieldOf(shrinker.focus({ read: (trial) => trial, write: (_, trial) => trial }), side);
    await shrinkList(history);
    const { value: plays, attempt } = history();
    if (plays.some(({ mode }) => mode.kind !== 'straight'))
      await attempt([plays.map((play) => ({ ...play, mode: STRAIGHT }))]);
  }
}
