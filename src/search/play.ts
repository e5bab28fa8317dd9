import { mergeRuns, type Run, sliceRuns } from '../trace/runs.ts';
import type { Dice } from '../verify/dice.ts';

/** The inputs that play is made from. */
export interface Palette<Input> {
  /** Samples of the arbitrary for one frame. */
  readonly inputs: readonly Input[];
  /** The input that the arbitrary shrinks to: hands off the controls. */
  readonly idle: Input;
}

interface Player<Input> {
  readonly dice: Dice;
  readonly idle: Input;
  readonly totalFrames: number;
  choose(): Input;
}

type Gesture = <Input>(player: Player<Input>) => Run<Input>[];

const times = <Item>(count: number, make: () => Item[]) => Array.from({ length: count }, make).flat();

const press: Gesture = ({ dice, choose }) => [{ frames: dice.between(3, 30), input: choose() }];

const hold: Gesture = ({ dice, choose }) => [{ frames: dice.between(30, 130), input: choose() }];

/** Long enough to reach a far wall or fill a gauge, and in proportion to the case. */
const lean: Gesture = ({ dice, choose, totalFrames }) => [
  { frames: dice.between(130, Math.max(600, dice.chance(0.1) ? totalFrames : 0)), input: choose() },
];

const rest: Gesture = ({ dice, idle }) => [
  { frames: dice.between(1, dice.pick([10, 60, 300])), input: idle },
];

const taps: Gesture = ({ dice, choose, idle }) => {
  const input = choose();
  const gap = dice.pick([1, 4, 20]);
  return times(dice.between(1, 12), () => [
    { frames: dice.between(1, Math.min(gap, 3)), input },
    { frames: dice.between(1, gap), input: idle },
  ]);
};

const mash: Gesture = ({ dice, choose }) => {
  const longest = dice.pick([1, 1, 4]);
  return times(dice.between(2, 40), () => [{ frames: dice.between(1, longest), input: choose() }]);
};

/** One short sequence, over and over. */
const combination: Gesture = ({ dice, choose }) => {
  const longest = dice.pick([1, 3, 12]);
  const sequence = times(dice.between(2, 4), () => [{ frames: dice.between(1, longest), input: choose() }]);
  return times(dice.between(1, 20), () => sequence);
};

const GESTURES = [press, hold, lean, rest, taps, mash, combination];

/**
 * Generates `frames` frames of what players do. Each case uses only some gestures and often only a few
 * inputs: with everything mixed evenly, inputs cancel out and no case gets far in any direction.
 */
export function generatePlay<Input>(palette: Palette<Input>, frames: number, dice: Dice): Run<Input>[] {
  const inputs = dice.chance(0.5)
    ? palette.inputs
    : times(dice.between(2, 5), () => [dice.pick(palette.inputs)]);
  const some = GESTURES.filter(() => dice.chance(0.45));
  const gestures = some.some((gesture) => gesture !== rest) ? some : [dice.pick([lean, mash])];
  const player = { dice, idle: palette.idle, totalFrames: frames, choose: () => dice.pick(inputs) };
  const runs: Run<Input>[] = [];
  for (let played = 0; played < frames; ) {
    for (const run of dice.pick(gestures)(player)) {
      runs.push(run);
      played += run.frames;
    }
  }
  return mergeRuns(sliceRuns(runs, 0, frames));
}
