import * as v from 'valibot';
import { type Conditions, conditions, ms, steadyClock, type UnionOf } from './play-modes.ts';

const text = (pattern: RegExp) => v.exactOptional(v.pipe(v.string(), v.regex(pattern)));

/** The fields of each kind of process or engine that a run can be sent to. Saved failures store them. */
export const PLACE_FIELDS = {
  /** While the game is imported the date reads `importedAtMs`, or `importedUnder` holds, which needs format 2. */
  process: { importedAtMs: v.exactOptional(ms), importedUnder: v.exactOptional(conditions) },
  locale: { language: text(/^[\w-]+$/), timeZone: text(/^\w[\w/+-]*$/) },
  engine: { engine: v.string() },
  /** The game is minified and built for production, or `only` one of the two. It needs format 2. */
  build: { only: v.exactOptional(v.picklist(['minified', 'production'])) },
} satisfies Record<string, v.ObjectEntries>;

export type PlaceKind = keyof typeof PLACE_FIELDS;
export type Place<Kind extends PlaceKind = PlaceKind> = UnionOf<typeof PLACE_FIELDS, Kind>;

export function importConditions(place: Place | undefined): Conditions | undefined {
  if (place?.kind !== 'process') return undefined;
  return place.importedUnder ?? (place.importedAtMs ? { clock: steadyClock(place.importedAtMs) } : undefined);
}

/** How the game is built for a place, if not as usual. */
export interface Build {
  readonly minified: boolean;
  readonly production: boolean;
}

export function buildFor(place: Place | undefined): Build | undefined {
  if (place?.kind !== 'build') return undefined;
  return { minified: place.only !== 'production', production: place.only !== 'minified' };
}
