import type { ReadKind } from '../../contract/validate.ts';
import { HELD_START_MS } from '../../protocol/holding.ts';
import { type Conditions, type PlayMode, steadyClock } from '../../protocol/play-modes.ts';
import type { Random } from '../../protocol/random.ts';
import { HOUR_MS } from '../../protocol/run-seed.ts';
import { fieldOf } from '../minimize.ts';
import { type Check, type FollowUpContext, type ModeRules, PAIRED_LEVELS, type Plan } from './check.ts';
import {
  describeConditions,
  momentsAround,
  momentsOf,
  needsFormat2,
  rareConditions,
  someDateMs,
} from './conditions.ts';

/** A run that is one of hundreds is played until this many frames after its source was first read. */
const FRAMES_AFTER_READ = 60;
/** How many of a call site's first draws each get a run in which they are the rare one. */
const DRAWS_IN_TURN = 64;
const MOST_NAMED_DATES = 100;

export function hostileMode(random: Random, stepMs: number, turnsOften: boolean): PlayMode<'hostile'> {
  return {
    kind: 'hostile',
    clock: {
      startMs: someDateMs(random),
      perStepMs: random.pick([stepMs / 4, stepMs, stepMs, stepMs * 3, 1000]),
      // Time that passes inside a step cuts short whatever works to a time budget.
      perReadMs: random.pick([0, 0.01, 1, 25]),
      jumpEvery: random.pick([1, 7, 50, 170]),
      jumpMs: random.pick([250, 5000, 90_000, 25 * HOUR_MS]),
    },
    turnEvery: turnsOften ? 1 : random.pick([37, 101, 251]),
  };
}

export const repeat: Check = {
  stream: 0,
  explainedBy: 'sources',
  comparesTypes: true,
  controls: [],
  plan({ random, info, visit, rotation, frames }) {
    // A turn costs more than most steps do, so turning in every frame is kept for a few early, short cases.
    const turnsOften = visit < 16 && rotation % 4 === 1 && frames <= 10_000;
    return [{ mode: hostileMode(random, info.stepMs, turnsOften) }];
  },
  followUp(context) {
    const { reads, frames } = context;
    const turnEvery = ({ clock, asyncOrder, collectGarbage }: Conditions) => {
      if (collectGarbage) return 37;
      return clock.perStepMs > 0 || asyncOrder !== undefined ? Math.ceil(frames / 10_000) : 0;
    };
    const newKinds = Object.keys(reads).filter((kind) => context.isFirst(`any ${kind}`));
    const rare = rareConditions(reads, context, newKinds.length > 0).map(
      (conditions): Plan => ({ mode: { kind: 'hostile', ...conditions, turnEvery: turnEvery(conditions) } }),
    );
    return [
      ...rare,
      ...pastHeldClockPlans(context),
      ...laterDrawPlans(context),
      ...namedDrawPlans(context),
      ...calendarPlans(context),
    ];
  },
};

function isFirstInLevel({ reads, rotation, visit, isFirst }: FollowUpContext, kind: ReadKind): boolean {
  return reads[kind] !== undefined && isFirst(`${kind} ${(rotation - visit) % PAIRED_LEVELS}`);
}

/** A date that is compared with a held one is always before it, or always after, unless a run starts on its other side. */
function pastHeldClockPlans({ reads, holdsSomeClocks, todayMs }: FollowUpContext): Plan[] {
  if (!holdsSomeClocks || reads.date === undefined) return [];
  const clock = steadyClock(HELD_START_MS + (todayMs < HELD_START_MS ? 1 : -1) * 1000 * HOUR_MS);
  return [{ mode: { kind: 'hostile', clock, turnEvery: 0 } }];
}

/** A loop draws once for each entity, and the draw may matter for only one of them. */
function laterDrawPlans(context: FollowUpContext): Plan[] {
  if (!isFirstInLevel(context, 'random')) return [];
  const clock = steadyClock(someDateMs(context.random));
  const frames = (context.reads.random as number) + FRAMES_AFTER_READ;
  return Array.from({ length: DRAWS_IN_TURN / context.traits.sweepEvery - 1 }, (_, at) =>
    ([0, 1] as const).map((near): Plan => {
      const rareDraws = { near, afterFrame: -1, exactAt: 0, skip: at + 1 };
      return { mode: { kind: 'hostile', clock, rareDraws, turnEvery: 0 }, frames };
    }),
  ).flat();
}

/** For a branch that takes one roll in thousands, such as `Math.floor(10_000 * Math.random()) === 777`. */
function namedDrawPlans({ named, random, traits }: FollowUpContext): Plan[] {
  const clock = steadyClock(someDateMs(random));
  const draws = [...new Set(named.draws)].slice(0, (2 * DRAWS_IN_TURN) / traits.sweepEvery);
  return draws.map((near) => ({
    mode: { kind: 'hostile', clock, rareDraws: { near, afterFrame: -1, exactAt: 0 }, turnEvery: 0 },
    sweep: 'named',
  }));
}

/**
 * The first case of a level that reads the calendar is played on every day, as far as shortly after the reading.
 * Each case is also played whole on a few days, for what shows only later.
 */
function calendarPlans(context: FollowUpContext): Plan[] {
  const { reads, isFirst, todayMs } = context;
  const on = (startMs: number) => ({ kind: 'hostile', clock: steadyClock(startMs), turnEvery: 0 }) as const;
  const readAt = [
    // A game may work out the day from the number itself, which we cannot see it do.
    reads.date !== undefined && isFirst('date') ? reads.date : -1,
    isFirstInLevel(context, 'calendar') ? (reads.calendar as number) : -1,
  ];
  const frame = Math.max(...readAt);
  // Most games read the date only to measure time.
  const every = reads.calendar === undefined ? context.traits.sweepEvery : 1;
  const named = context.named.dates
    .slice(0, MOST_NAMED_DATES)
    .flatMap((ms) => [ms - HOUR_MS, ms + HOUR_MS, ms + 13 * HOUR_MS]);
  const moments =
    frame < 0
      ? []
      : [...new Set(named), ...momentsAround(todayMs)].filter((ms, at) => at % every === 0 && ms > 0);
  const everyDay = moments.map(
    (ms): Plan => ({
      ...(named.includes(ms) ? { sweep: 'named' } : reads.calendar !== undefined && { sweep: 'days' }),
      mode: on(ms),
      frames: frame + FRAMES_AFTER_READ,
    }),
  );
  return [
    ...everyDay,
    ...(reads.calendar === undefined ? [] : momentsOf(context)).map((ms) => ({ mode: on(ms) })),
  ];
}

export const hostile: ModeRules<'hostile'> = {
  describe(mode) {
    const parts = [...describeConditions(mode), ...(mode.turnEvery > 0 ? ['timers may fire'] : [])];
    return ['first run', 'second run', `played again: ${parts.join(', ')}`];
  },
  format: (mode) => (needsFormat2(mode) ? 2 : 1),
  marks: ({ rareDraws }) => (rareDraws ? [rareDraws.afterFrame] : []),
  moveMarks(mode, move) {
    const { rareDraws } = mode;
    return rareDraws
      ? {
          ...mode,
          rareDraws: { ...rareDraws, afterFrame: move(rareDraws.afterFrame) ?? rareDraws.afterFrame },
        }
      : mode;
  },
  // A clock that jumps and an event loop that turns in every frame do not mind which frames are deleted.
  async shrink(current) {
    const { rareDraws, asyncOrder } = current().value;
    if (rareDraws) {
      const { skip = 0, ...first } = rareDraws;
      const skips = [1, 2, 3, skip >> 1, skip].filter((fewer) => fewer > 0 && fewer <= skip);
      const simpler = [first, ...skips.map((fewer) => ({ ...first, skip: fewer }))];
      await fieldOf(current(), 'rareDraws').attempt(simpler.map((draws) => ({ ...draws, afterFrame: -1 })));
    }
    if (asyncOrder) await fieldOf(current(), 'asyncOrder').attempt([0]);
    if (current().value.turnEvery > 0) await fieldOf(current(), 'turnEvery').attempt([0, 1]);
    const { startMs, perStepMs, perReadMs, jumpEvery } = current().value.clock;
    if (jumpEvery === 0 && (perStepMs === 0 || perReadMs === 0)) return;
    const steady = steadyClock(startMs);
    const clocks = [steady, { ...steady, perStepMs: HOUR_MS }, { ...steady, perReadMs: 25 }];
    await fieldOf(current(), 'clock').attempt(clocks);
  },
};
