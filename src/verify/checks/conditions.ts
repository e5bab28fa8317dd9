import type { ReadKind, Reads } from '../../contract/validate.ts';
import { type Conditions, steadyClock } from '../../protocol/play-modes.ts';
import type { Random } from '../../protocol/random.ts';
import { DAY_MS, HOUR_MS, noonOf } from '../../protocol/run-seed.ts';
import type { CaseNumber } from '../generate/case-draw.ts';
import { count, dayOf, round } from '../results/wording.ts';
import type { PlanContext } from './check.ts';

/** Noon, so that it is the same day in nearly every time zone, on the first day of a leap year. */
const NEW_YEAR_MS = Date.UTC(2028, 0, 1, 12);
/** Every day of the year, and then every hour of a day. */
const CALENDAR_MOMENTS = 366 + 24;
/** Events between two fixed dates lie around the time of a game's development. */
const NEAR_DAYS = { before: 30, after: 365 };
/** Enough to go through all of them within the default search. */
const MOMENTS_PER_CASE = 4;
/** Time budgets are commonly of a second or two, and now and then of a minute. */
const STALLS_MS = [3000, 70_000];

/** Some moment from 2001 to 2037. */
export function someDateMs(random: Random): number {
  return random.between(1_000_000_000, 2_140_000_000) * 1000 + random.between(0, 999);
}

function calendarMs(moment: number): number {
  return NEW_YEAR_MS + (moment < 366 ? moment * DAY_MS : (moment - 365) * HOUR_MS);
}

/** The two days that only a leap year has, every hour of a day, and every day from last month to a year ahead. */
export function momentsAround(todayMs: number): number[] {
  const noonMs = noonOf(todayMs);
  const { before, after } = NEAR_DAYS;
  return [
    ...[59, 365, ...Array.from({ length: 24 }, (_, hour) => 366 + hour)].map(calendarMs),
    ...Array.from({ length: before + 1 + after }, (_, day) => noonMs + (day - before) * DAY_MS),
  ];
}

/** How many days of the year the shares of this many cases hold. */
export const daysIn = (cases: number) => Math.min(366, cases * MOMENTS_PER_CASE);

/** This case's share of the calendar. */
export function momentsOf({ index }: CaseNumber): number[] {
  const first = index * MOMENTS_PER_CASE;
  return Array.from({ length: Math.min(MOMENTS_PER_CASE, CALENDAR_MOMENTS - first) }, (_, offset) =>
    calendarMs(first + offset),
  );
}

/**
 * Conditions that are rare in life, for each kind of source that was read. Each varies one thing. They cost more
 * than a plain run, so after its first few cases a level gets them only now and then.
 */
export function rareConditions(
  reads: Reads,
  { random, visit, rotation, frames, find }: PlanContext,
  readsNewKind = false,
): Conditions[] {
  const clock = steadyClock(someDateMs(random));
  // A source that no case has read before gets all that a level's first case gives those that it reads.
  const isFirstVisit = visit === 0 || find?.hasNewCode === true || readsNewKind;
  const isDue = (kind: ReadKind, visits: number, every: number) =>
    reads[kind] !== undefined && (isFirstVisit || visit < visits || rotation % every === 0);
  const varied: Conditions[] = [];
  if (isDue('random', 100, 4)) {
    const later = () => ({
      near: random.pick([0, 0, 0.5, 1, 1] as const),
      afterFrame: random.between(-1, frames - 1),
      exactAt: random.between(0, 3),
    });
    const draws = isFirstVisit
      ? ([0, 1, 0.5] as const).map((near) => ({ near, afterFrame: -1, exactAt: 0 }))
      : [later(), later(), { ...later(), skip: random.between(1, 2 ** random.between(1, 9)) }];
    varied.push(...draws.map((rareDraws) => ({ clock, rareDraws })));
  }
  if (isDue('clock', 100, 4) || isDue('date', 100, 4)) {
    const stalls = isFirstVisit ? STALLS_MS : [random.pick(STALLS_MS)];
    varied.push(...stalls.map((perReadMs) => ({ clock: { ...clock, perReadMs } })));
  }
  // However long a timer is set for, it is due within the case.
  if (isDue('timer', 1, 16)) varied.push({ clock: { ...clock, perStepMs: DAY_MS } });
  if (isDue('async', 10, 8)) {
    const seeds = [...(isFirstVisit ? [0] : []), random.uint32()];
    varied.push(...seeds.map((asyncOrder) => ({ clock, asyncOrder })));
  }
  // Any conditions are another machine, and the date on which their clock starts says which.
  if (isDue('host', 1, 16)) varied.push(...[0, 1, 2].map(() => ({ clock: steadyClock(someDateMs(random)) })));
  if (isDue('garbage', 3, 16)) varied.push({ clock, collectGarbage: true });
  return varied;
}

/** Whether a reader of format 1 would pass over something in them. */
export function needsFormat2({ rareDraws, asyncOrder, collectGarbage }: Conditions): boolean {
  return (rareDraws ?? asyncOrder ?? collectGarbage) !== undefined;
}

export function describeConditions({ clock, rareDraws, asyncOrder, collectGarbage }: Conditions): string[] {
  const { startMs, perStepMs, perReadMs, jumpEvery, jumpMs } = clock;
  const span = (ms: number) =>
    ms >= HOUR_MS ? `${round(ms / HOUR_MS)} h` : ms >= 1000 ? `${round(ms / 1000)} s` : `${round(ms)} ms`;
  const draw = rareDraws?.skip ? `random draw number ${rareDraws.skip + 1}` : 'first random draw';
  const after = rareDraws && rareDraws.afterFrame >= 0 ? ` after frame ${rareDraws.afterFrame}` : '';
  return [
    `the clock starts on ${dayOf(startMs)}`,
    perStepMs && `gains ${span(perStepMs)} a frame`,
    perReadMs && `gains ${span(perReadMs)} a reading`,
    jumpEvery && `jumps ${span(jumpMs)} every ${count(jumpEvery, 'frame')}`,
    rareDraws && `each call site's ${draw}${after} is within a millionth of ${rareDraws.near}`,
    asyncOrder !== undefined &&
      `async work finishes ${asyncOrder === 0 ? 'last to first' : 'in another order'}`,
    collectGarbage && 'garbage is collected between steps',
  ].filter((part) => typeof part === 'string');
}
