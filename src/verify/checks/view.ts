import type { Random } from '../../protocol/random.ts';
import { listed } from '../results/wording.ts';
import { type Check, listedMarks, type ModeRules, type Plan } from './check.ts';

/** Gives a function that says how often `view` is called after the next frame. */
type Display = (random: Random) => () => number;

const uneven: Display = (random) => () => random.pick([0, 1, 1, 2, 3]);

const steady: Display = () => () => 1;

/** As when a tab is hidden for a while, or the mouse comes to rest on a unit. */
const inStretches: Display = (random) => {
  let [calls, framesLeft] = [0, 0];
  return () => {
    if (framesLeft-- === 0) [calls, framesLeft] = [random.pick([0, 0, 1, 4]), random.logBetween(1, 120) - 1];
    return calls;
  };
};

const DISPLAYS = [uneven, steady, inStretches];

function planCalls(display: Display, random: Random, lastFrame: number): Plan {
  const nextCalls = display(random);
  const frames: number[] = [];
  for (let frame = 0; frame < lastFrame; frame++)
    for (let calls = nextCalls(); calls > 0; calls--) frames.push(frame);
  return { mode: { kind: 'viewed', frames: frames.length > 0 ? frames : [0] } };
}

export const view: Check = {
  stream: 9,
  explainedBy: 'view',
  controls: ['repeat'],
  lacks: ({ hooks }) => (hooks.includes('view') ? undefined : 'view'),
  // What an explored case reaches may last for one frame, and no other case may get there.
  plan: ({ random, rotation, frames, find }) =>
    (find ? DISPLAYS : [DISPLAYS[rotation % DISPLAYS.length] as Display]).map((display) =>
      planCalls(display, random, frames),
    ),
};

export const viewed: ModeRules<'viewed'> = {
  describe: ({ frames }) => [
    'without view',
    'with view',
    `\`view\` called after ${frames.length === 1 ? 'frame' : 'frames'} ${listed(frames)}`,
  ],
  format: () => 2,
  ...listedMarks<'viewed'>(),
};
