import type { CheckName } from '../../contract/simulation.ts';
import { type Reads, readsAmbient } from '../../contract/validate.ts';
import { isVariation, type VariedMode } from '../../protocol/play-modes.ts';
import type { Random } from '../../protocol/random.ts';
import type { Plan } from '../checks/check.ts';

/** A second run that a check wants. */
export interface Planned {
  readonly check: CheckName;
  readonly plan: Plan;
  /** It varies what the game was seen to read. */
  readonly isFollowUp?: true;
}

/** One run that stands for several. If it diverges, each of its `parts` is played alone. */
export interface Combined extends Planned {
  readonly parts: readonly Planned[];
}

export interface Choices {
  readonly random: Random;
  readonly reads: Reads;
  readonly importReads: Reads | undefined;
  /** Whether a check has yet to compare anything. */
  isNew(check: CheckName): boolean;
}

/** One variation can mask another, so each is left out of some cases. */
const CHANCE_OF_EACH = 0.85;
const CHANCE_OF_LATE_JOINER = 0.25;
const CHANCE_OF_RARE_CONDITIONS = 0.5;

const isWhole = ({ plan }: Planned) => plan.frames === undefined && !plan.ownCase && !plan.once;

/** In the first run's process, straight after it: the sources, `local`, `view` and `wire`. */
function runHere(planned: readonly Planned[], { random, isNew }: Choices): Combined | undefined {
  const parts = (['repeat', 'local', 'view', 'wire'] as const).flatMap((check) => {
    const own = planned.filter((one) => one.check === check && isWhole(one) && isVariation(one.plan.mode));
    if (own.length === 0 || (check !== 'repeat' && !isNew(check) && !random.chance(CHANCE_OF_EACH)))
      return [];
    const isUsual = check === 'repeat' && (isNew(check) || !random.chance(CHANCE_OF_RARE_CONDITIONS));
    return isUsual ? (own[0] as Planned) : random.pick(own);
  });
  const [first] = parts;
  const mode = { kind: 'combined', parts: parts.map(({ plan }) => plan.mode as VariedMode) } as const;
  return first && { check: first.check, plan: parts.length > 1 ? { mode } : first.plan, parts };
}

/** In another process: what that has played before, the locale, and saves. */
function runThere(planned: readonly Planned[], choices: Choices): Combined | undefined {
  const { random, isNew, reads, importReads } = choices;
  const plansOf = (check: CheckName) => planned.filter((one) => one.check === check && isWhole(one));
  const [process] = plansOf('process');
  const locales = plansOf('locale');
  const locale = reads.locale === undefined || locales.length === 0 ? locales[0] : random.pick(locales);
  const [own, joined] = plansOf('restore').filter(({ plan }) => !plan.place);
  const loads = isNew('restore') || !(process ?? locale) || random.chance(CHANCE_OF_EACH);
  const restore = loads ? (joined && random.chance(CHANCE_OF_LATE_JOINER) ? joined : own) : undefined;
  // A locale's process is imported as the first one was.
  const carriesProcess = !locale || !readsAmbient(importReads);
  const parts = [carriesProcess ? process : undefined, locale, restore].filter((part) => part !== undefined);
  const last = parts.at(-1);
  if (!last) return undefined;
  const { place } = (locale ?? process ?? last).plan;
  const { renew } = (carriesProcess && process?.plan) || {};
  const plan = {
    mode: last.plan.mode,
    ...(place && { place }),
    ...(renew && { renew }),
    ...(locale?.isFollowUp && { once: true }),
  };
  return { check: last.check, plan, parts };
}

/**
 * For a game that is slow to play: two second runs that carry all the checks they can, and the plans that are left.
 * One run cannot do both jobs. A second copy of the modules hides a cache, and a load can wipe out what `view` wrote.
 */
export function combine(
  planned: readonly Planned[],
  choices: Choices,
): { runs: Combined[]; rest: Planned[] } {
  const runs = [runHere(planned, choices), runThere(planned, choices)].filter((run) => run !== undefined);
  const carried = new Set(runs.flatMap(({ parts }) => parts));
  return { runs, rest: planned.filter((one) => !carried.has(one)) };
}
