import { fieldOf, shrinkList } from '../minimize.ts';
import { listed, round } from '../results/wording.ts';
import { type Check, type ModeRules, NO_MARKS } from './check.ts';

/** Display frames as multiples of the step. At a 60 Hz step: 30, 144, 60, 75, 20, 240, 59.94 and 120 Hz. */
const FRAME_LENGTHS = [2, 60 / 144, 1, 60 / 75, 3, 1 / 4, 1.001, 1 / 2];

export const pacing: Check = {
  stream: 4,
  explainedBy: 'pacing',
  controls: ['repeat'],
  lacks: ({ hooks }) => (hooks.includes('loop') ? undefined : 'loop'),
  plan({ random, rotation, info: { stepMs } }) {
    const frameMs = stepMs * (FRAME_LENGTHS[rotation % FRAME_LENGTHS.length] as number);
    const jitter = frameMs === stepMs ? 40 : random.pick([0, 10, 60]);
    const elapsedMs = Array.from(
      { length: random.between(5, 40) },
      () => frameMs * (1 + random.between(-jitter, jitter) / 100),
    );
    if (rotation % 3 !== 1)
      elapsedMs.splice(random.between(0, elapsedMs.length), 0, stepMs * random.pick([6, 15, 120]));
    return [{ mode: { kind: 'paced', elapsedMs } }];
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
