import { type Case, countFrames } from '../../contract/case.ts';
import { CALM_FRAMES } from '../../protocol/play-modes.ts';
import type { Random } from '../../protocol/random.ts';
import { withoutInputs } from '../generate/page-inputs.ts';
import { fieldOf, shrinkList } from '../minimize.ts';
import { listed, round } from '../results/wording.ts';
import { type Check, listedMarks, type ModeRules, NO_MARKS } from './check.ts';

/** Display frames as multiples of the step. At a 60 Hz step: 30, 144, 60, 75, 20, 240, 59.94 and 120 Hz. */
const FRAME_LENGTHS = [2, 60 / 144, 1, 60 / 75, 3, 1 / 4, 1.001, 1 / 2];

/** A `jittered` run compares a page after gaps of so many frames, and at most so often. */
export const JITTER_GAPS = { least: CALM_FRAMES + 10, most: CALM_FRAMES + 70, count: 24 };

/** It compares soon after an input where it can, since a jump is over within a second. */
export function jitterMarks({ inputs }: Case, random: Random): number[] {
  const last = countFrames(inputs);
  const { least, most, count } = JITTER_GAPS;
  const stretch = Math.ceil(last / (count * most));
  let before = 0;
  const afterInputs = inputs.map(({ frames }) => {
    before += frames;
    return before + CALM_FRAMES + random.between(6, 10);
  });
  const frames: number[] = [];
  for (let frame = last; frame >= least; ) {
    frames.unshift(frame);
    const [latest, earliest] = [frame - stretch * least, frame - stretch * random.between(least, most)];
    frame = Math.max(earliest, afterInputs.findLast((after) => after <= latest) ?? 0);
  }
  return frames;
}

export const jittered: ModeRules<'jittered'> = {
  describe: () => ['even frames', 'uneven frames', 'played with uneven times between its animation frames'],
  format: () => 3,
  ...listedMarks<'jittered'>(),
};

export const pacing: Check = {
  stream: 4,
  explainedBy: 'pacing',
  controls: ['repeat'],
  lacks: ({ hooks, page }) => (hooks.includes('loop') || page ? undefined : 'loop'),
  plan(context) {
    const { random, rotation, info } = context;
    const { stepMs } = info;
    if (!info.hooks.includes('loop')) {
      const frames = jitterMarks(context.case(), random);
      return frames.length > 0 ? [{ mode: { kind: 'jittered', frames }, isMain: true }] : [];
    }
    const frameMs = stepMs * (FRAME_LENGTHS[rotation % FRAME_LENGTHS.length] as number);
    const jitter = frameMs === stepMs ? 40 : random.pick([0, 10, 60]);
    const elapsedMs = Array.from(
      { length: random.between(5, 40) },
      () => frameMs * (1 + random.between(-jitter, jitter) / 100),
    );
    if (rotation % 3 !== 1)
      elapsedMs.splice(random.between(0, elapsedMs.length), 0, stepMs * random.pick([6, 15, 120]));
    // The steps that a page makes up for after being hidden cannot be cut short where an input begins.
    const played = info.page && context.case();
    const ownCase = played && withoutInputs(played, ['hide']);
    return [{ mode: { kind: 'paced', elapsedMs }, ...(ownCase && ownCase !== played && { ownCase }) }];
  },
};

export function describePacing(elapsedMs: readonly number[]): string {
  const [only] = elapsedMs;
  if (elapsedMs.length === 1 && only) return `at ${round(1000 / only)} Hz`;
  return `with display frames of ${listed(elapsedMs.map(round))} ms`;
}

export const paced: ModeRules<'paced'> = {
  ...NO_MARKS,
  // A loop asks for one input more than it steps, so there has to be one to give.
  minFrames: 1,
  describe: (mode) => [
    'step by step',
    'through loop',
    `driven through \`loop\` ${describePacing(mode.elapsedMs)}`,
  ],
  async shrink(current, { stepMs }) {
    const times = () => fieldOf(current(), 'elapsedMs');
    const { value, attempt } = times();
    const steady = [2 * stepMs, stepMs / 2];
    if (value.length === 1 && steady.includes(value[0] as number)) return;
    if (!(await attempt([...steady, Math.max(...value)].map((frameMs) => [frameMs]))))
      await shrinkList(times, 1);
  },
};
