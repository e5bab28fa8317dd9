import type { Cause } from '../results/report.ts';
import type { Trial } from '../trial/trial.ts';
import type { Suspect } from './suspects.ts';

const CHANGES_REPLAYS =
  'either changes some results, so replays that are stored already will play differently';

function localeWords({ second }: Pick<Trial, 'second'>): string {
  const place = second?.place?.kind === 'locale' ? second.place : undefined;
  const parts = [
    place?.language && `the language (${place.language})`,
    place?.timeZone && `the time zone (${place.timeZone})`,
  ];
  return parts.filter(Boolean).join(' and ');
}

export function wordsFor(
  { kind, name }: Pick<Suspect, 'kind' | 'name'>,
  trial: Pick<Trial, 'second'>,
  changedAfterFrame?: number,
): Pick<Cause, 'summary' | 'fix'> {
  const code = `\`${name}\``;
  switch (kind) {
    case 'ambient-random':
      return {
        summary: `the state depends on ${code}, which gives each run other numbers`,
        fix: "draw from a generator that is seeded from the case's `seed` and kept in the world",
      };
    case 'wall-clock':
      return {
        summary: `the state depends on ${code}, which reads the real time`,
        fix: 'count steps in the world, and measure time in those',
      };
    case 'listing-order':
      return {
        summary: `the state depends on the order in which ${code} lists a folder, which differs between systems`,
        fix: 'sort the names before you use them',
      };
    case 'machine':
      return {
        summary: `the state depends on ${code}, which differs between players' machines`,
        fix: 'use a constant of the game, and let the machine decide only how the work is done',
      };
    case 'timer':
      return {
        summary: `a callback given to ${code} changes the game between two steps${changedAfterFrame === undefined ? '' : `, after frame ${changedAfterFrame}`}`,
        fix: 'do that work in `step`, on a count of frames, and stop any timer that a library starts by itself',
      };
    case 'async-order':
      return {
        summary: 'the state depends on the order in which async work finishes',
        fix: 'use the results in a fixed order, such as that of the array that `Promise.all` gives, and not as they arrive; take no steps while one is awaited',
      };
    case 'garbage-collection':
      return {
        summary:
          'the state depends on when garbage is collected, through a `WeakRef` or a `FinalizationRegistry`',
        fix: 'release things in `step`, by a rule of the game, and keep weak references for what is only a cache',
      };
    case 'locale':
      return {
        summary: `the state depends on ${code}, which follows ${localeWords(trial)}`,
        fix: 'compare strings with `<`, use the UTC methods of dates, or name a fixed locale and time zone in the call',
      };
    case 'engine-math':
      return {
        summary: `${code} gives another result on this engine, as the standard allows`,
        fix:
          name === '**'
            ? `multiply, or call \`pow\` from \`helio-verify/math\`, since the operator cannot be patched; ${CHANGES_REPLAYS}`
            : `use the function from \`helio-verify/math\`, or call its \`installPortableMath()\` before the game is imported; ${CHANGES_REPLAYS}`,
      };
    case 'sort-order':
      return {
        summary: `the comparator given to ${code} is not consistent, so each engine makes another order of it`,
        fix: 'return a negative number, zero or a positive number, such as `a.score - b.score`, from the two items alone; to shuffle, swap items and do not sort',
      };
  }
}
