import { type Case, type InputSpan, type Json, sameJson } from '../../contract/case.ts';
import type { Random } from '../../protocol/random.ts';

/** The inputs that play is made from. */
export interface InputSamples<Input> {
  /** Samples of the arbitrary for one frame. */
  readonly inputs: readonly Input[];
  /** The input that the arbitrary shrinks to: hands off the controls. */
  readonly idle: Input;
}

const MOST_SAMPLES = 4096;

/** The different inputs of these cases. The one that fills the most frames is taken for idling. */
export function samplesOf(cases: readonly Case[]): InputSamples<Json> {
  const known = new Map<string, { input: Json; frames: number }>();
  for (const { input, frames } of cases.flatMap(({ inputs }) => inputs)) {
    const key = JSON.stringify(input);
    known.set(key, { input, frames: frames + (known.get(key)?.frames ?? 0) });
  }
  const inputs = [...known.values()].sort((a, b) => b.frames - a.frames).map(({ input }) => input);
  return { inputs: inputs.length > 0 ? inputs.slice(0, MOST_SAMPLES) : [null], idle: inputs[0] ?? null };
}

interface InputWriter<Input> {
  readonly random: Random;
  readonly idle: Input;
  readonly totalFrames: number;
  choose(): Input;
  hold(frames: number, input: Input): void;
}

type Pattern = <Input>(writer: InputWriter<Input>) => void;

const press: Pattern = ({ random, choose, hold }) => hold(random.between(3, 30), choose());

const keepDown: Pattern = ({ random, choose, hold }) => hold(random.between(30, 130), choose());

/** Long enough to reach a far wall or fill a gauge, and in proportion to the case. */
const holdLong: Pattern = ({ random, choose, hold, totalFrames }) =>
  hold(random.between(130, Math.max(600, random.chance(0.1) ? totalFrames : 0)), choose());

const rest: Pattern = ({ random, idle, hold }) => hold(random.between(1, random.pick([10, 60, 300])), idle);

const taps: Pattern = ({ random, choose, idle, hold }) => {
  const input = choose();
  const gap = random.pick([1, 4, 20]);
  for (let left = random.between(1, 12); left > 0; left--) {
    hold(random.between(1, Math.min(gap, 3)), input);
    hold(random.between(1, gap), idle);
  }
};

const mash: Pattern = ({ random, choose, hold }) => {
  const longest = random.pick([1, 1, 4]);
  for (let left = random.between(2, 40); left > 0; left--) hold(random.between(1, longest), choose());
};

/** One short sequence, over and over. */
const combination: Pattern = ({ random, choose, hold }) => {
  const longest = random.pick([1, 3, 12]);
  const sequence = [];
  for (let left = random.between(2, 4); left > 0; left--)
    sequence.push({ frames: random.between(1, longest), input: choose() });
  for (let left = random.between(1, 20); left > 0; left--)
    for (const { frames, input } of sequence) hold(frames, input);
};

const PATTERNS = [press, keepDown, holdLong, rest, taps, mash, combination];

/**
 * Generates `frames` frames of what players do. Each case uses only some patterns and often only a few
 * inputs: with everything mixed evenly, inputs cancel out and no case gets far in any direction.
 */
export function generatePlay<Input>(
  samples: InputSamples<Input>,
  frames: number,
  random: Random,
): InputSpan<Input>[] {
  const inputs = random.chance(0.5)
    ? samples.inputs
    : Array.from({ length: random.between(2, 5) }, () => random.pick(samples.inputs));
  const some = PATTERNS.filter(() => random.chance(0.45));
  const patterns = some.some((pattern) => pattern !== rest) ? some : [random.pick([holdLong, mash])];
  const spans: { frames: number; input: Input }[] = [];
  let framesLeft = frames;
  const hold = (wanted: number, input: Input) => {
    const held = Math.min(wanted, framesLeft);
    const last = spans[spans.length - 1];
    framesLeft -= held;
    if (last && sameJson(last.input, input)) last.frames += held;
    else if (held > 0) spans.push({ frames: held, input });
  };
  const writer = { random, idle: samples.idle, totalFrames: frames, choose: () => random.pick(inputs), hold };
  while (framesLeft > 0) random.pick(patterns)(writer);
  return spans;
}
