import { countFrames, type InputSpan } from '../../contract/case.ts';
import type { Rollback } from '../../protocol/play-modes.ts';
import { fieldOf, shrinkList } from '../minimize.ts';
import { count, listed } from '../results/wording.ts';
import {
  type Check,
  isFirstOfLevel,
  isZeroOrPowerOf,
  listedMarks,
  type ModeRules,
  type Plan,
  type PlanContext,
} from './check.ts';

/** Past this many saves in a case, the gaps between them grow with it. */
const SAVES_PER_CASE = 150;
/** The explorer does not look at every frame, so what it saw at a moment may have come a little earlier. */
const AROUND_MOMENT = [-8, -4, -3, -2, -1, 0, 1, 2, 4, 8, 16, 32, 64];
const MOST_MOMENTS = 16;
const MOST_JOINS = 12;

const loadersOf = ({ hooks }: PlanContext['info']) =>
  (['load', 'loadInto'] as const).filter((hook) => hooks.includes(hook));

function spreadSaves({ random, frames }: PlanContext): number[] {
  if (random.chance(0.15)) {
    // A stretch of every frame, for state that a save gets wrong only for a moment.
    const from = random.pick([0, random.between(0, frames)]);
    return Array.from({ length: Math.min(120, frames - from + 1) }, (_, offset) => from + offset);
  }
  const longestGap = Math.max(
    Math.min(random.pick([12, 40, 40, 150]), frames),
    Math.ceil((2 * frames) / SAVES_PER_CASE),
  );
  const chosen: number[] = [];
  for (
    let frame = random.pick([0, random.between(0, longestGap)]);
    frame < frames;
    frame += random.between(1, longestGap)
  ) {
    chosen.push(frame);
  }
  return [...chosen, frames];
}

/** For an explored case, also around each moment at which it reached something new. */
function saveFrames(context: PlanContext): number[] {
  const { find, frames } = context;
  const spread = spreadSaves(context);
  if (!find) return spread;
  const near = find.moments
    .slice(-MOST_MOMENTS)
    .flatMap((moment) => AROUND_MOMENT.map((offset) => moment + offset));
  return [...new Set([...spread, ...near])]
    .filter((frame) => frame >= 0 && frame <= frames)
    .sort((a, b) => a - b);
}

function mispredict({ random, otherInputs }: PlanContext, frame: number): InputSpan[] {
  return random.chance(0.25) ? [] : otherInputs(random.between(1, random.chance(0.1) ? 90 : 8), frame);
}

function planRollbacks(context: PlanContext): Plan {
  const { random, info, rotation } = context;
  const hooks = loadersOf(info);
  const rollbacks = saveFrames(context).map(
    (frame, index): Rollback => ({
      frame,
      // Mostly in turn. Every third case keeps to one hook, so that what `loadInto` leaves behind can pile up.
      hook: hooks[(rotation % 3 === 2 ? rotation : rotation + index) % hooks.length] as Rollback['hook'],
      detours: Array.from({ length: random.chance(0.2) ? 2 : 1 }, () => mispredict(context, frame)),
    }),
  );
  return { mode: { kind: 'rolled-back', rollbacks } };
}

/** With the player that `local` has just compared, so that a difference is the save's doing. */
function planLateJoins({ info, traits, random, frames, find, otherLocals }: PlanContext): Plan[] {
  const hasPlayers = info.hooks.includes('local') && !traits.localIsWindow && info.skip.local === undefined;
  const [local] = hasPlayers ? otherLocals() : [];
  if (local === undefined) return [];
  const hooks = loadersOf(info);
  const anywhere = Array.from({ length: random.between(1, MOST_JOINS) }, () => random.between(0, frames));
  const joins = new Set([...anywhere, ...(find?.moments.slice(-MOST_JOINS) ?? [])]);
  const rollbacks = [...joins]
    .filter((frame) => frame <= frames)
    .sort((a, b) => a - b)
    .map((frame): Rollback => ({ frame, hook: random.pick(hooks), detours: [[]] }));
  return [{ mode: { kind: 'rolled-back', rollbacks, local } }];
}

/** A fresh process starts its id counters again. An early save leaves the most frames for those ids to collide. */
function planFreshLoad({ random, frames, find }: PlanContext): Plan {
  const moment = find?.moments.at(-1);
  // What new code has put in a module's variable is lost only to a process that has not run it.
  if (moment !== undefined)
    return { mode: { kind: 'saving', frames: [Math.min(moment, frames)] }, place: { kind: 'process' } };
  const early = random.between(Math.min(1, frames), Math.min(60, Math.ceil(frames / 4)));
  const later = random.between(Math.ceil(frames / 2), frames);
  return { mode: { kind: 'saving', frames: [early, later] }, place: { kind: 'process' } };
}

export const restore: Check = {
  stream: 3,
  explainedBy: 'save',
  controls: ['repeat'],
  lacks: ({ hooks }) => (hooks.includes('save') ? undefined : 'save and load'),
  plan: (context) => [
    planRollbacks(context),
    ...planLateJoins(context),
    ...(context.traits.loadsSavesAfresh &&
    (isFirstOfLevel(context) || isZeroOrPowerOf(context.index, 4) || context.find?.hasNewCode)
      ? [planFreshLoad(context)]
      : []),
  ],
};

function describeRollbacks(rollbacks: readonly Rollback[]): string {
  const [only] = rollbacks;
  if (!only || rollbacks.length > 1)
    return `saved and loaded after frames ${listed(rollbacks.map(({ frame }) => frame))}`;
  const mispredicted = only.detours.flat();
  const loaded = `${only.hook === 'load' ? 'loaded' : 'loaded in place'}${only.detours.length > 1 ? ' twice' : ''}`;
  if (mispredicted.length === 0) return `saved and ${loaded} after frame ${only.frame}`;
  const inputs = listed(mispredicted.map(({ frames, input }) => `${frames} × ${JSON.stringify(input)}`));
  return `saved after frame ${only.frame}, ${loaded} after ${count(countFrames(mispredicted), 'mispredicted frame')}: ${inputs}`;
}

export const rolledBack: ModeRules<'rolled-back'> = {
  savesIn: 'second run',
  describe: ({ rollbacks, local }) => [
    'straight through',
    'after loading',
    describeRollbacks(rollbacks) +
      (local === undefined ? '' : `, by a player with local ${JSON.stringify(local)}`),
  ],
  format: ({ local }) => (local === undefined ? 1 : 2),
  otherLocal: ({ local }) => local,
  hooks: (mode) => mode.rollbacks.map(({ hook }) => hook),
  marks: (mode) => mode.rollbacks.map(({ frame }) => frame),
  moveMarks: (mode, move) => ({
    ...mode,
    rollbacks: mode.rollbacks.flatMap((rollback) => {
      const frame = move(rollback.frame);
      return frame === undefined ? [] : { ...rollback, frame };
    }),
  }),
  async shrink(current) {
    const { local, ...alone } = current().value;
    if (local !== undefined) await current().attempt([alone]);
    const rollbacks = () => fieldOf(current(), 'rollbacks');
    await shrinkList(rollbacks, 1);
    for (let at = 0; at < rollbacks().value.length && !current().spent; at++) {
      const { value, attempt } = rollbacks();
      const rollback = value[at] as Rollback;
      if (rollback.detours.length === 1 && rollback.detours[0]?.length === 0) continue;
      await attempt(
        [[], ...rollback.detours].map((detour) => value.with(at, { ...rollback, detours: [detour] })),
      );
    }
  },
  otherInputs: ({ rollbacks }) =>
    rollbacks.flatMap(({ detours }, at) =>
      detours.map((_, index) => ({
        read: (mode) => mode.rollbacks[at]?.detours[index] ?? [],
        write: (mode, spans) => ({
          ...mode,
          rollbacks: mode.rollbacks.map((rollback, position) =>
            position === at ? { ...rollback, detours: rollback.detours.with(index, spans) } : rollback,
          ),
        }),
      })),
    ),
};

export const saving: ModeRules<'saving'> = {
  savesIn: 'first run',
  describe: ({ frames }) => [
    'straight through',
    'after loading',
    `saved after frame ${listed(frames)} and loaded in a fresh process`,
  ],
  ...listedMarks<'saving'>(),
};
