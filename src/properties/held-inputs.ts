import * as fc from 'fast-check';
import { type InputSpan, MAX_FRAMES } from '../contract/case.ts';
import { expectOptions, isCount } from '../kernel/arguments.ts';
import { Random } from '../protocol/random.ts';
import { generatePlay } from '../verify/generate/inputs.ts';
import { asShrinks } from './fast-check-versions.ts';
import { type Choice, InputChoices } from './input-choices.ts';
import { copiesOf } from './input-copies.ts';
import { type ChosenSpans, joinEqualNeighbours, simplerSpans } from './shrink-spans.ts';

/** The length of a generated case. Shrinking goes below `minFrames`. */
interface Lengths {
  /** Default: 300, or `maxFrames` if that is less. */
  readonly minFrames?: number;
  /** Default: 3000, or `minFrames` if that is more. */
  readonly maxFrames?: number;
}

interface ShrinkContext<Input> {
  readonly spans: ChosenSpans<Input>;
  readonly choices: InputChoices<Input>;
  readonly isAsGenerated: boolean;
}

function checkedLengths(given: Lengths): Required<Lengths> {
  expectOptions('The lengths of heldInputs', given, ['minFrames', 'maxFrames']);
  const { minFrames = Math.min(300, given.maxFrames ?? 300), maxFrames = Math.max(3000, minFrames) } = given;
  if (
    [minFrames, maxFrames].every(Number.isInteger) &&
    minFrames >= 0 &&
    minFrames <= maxFrames &&
    maxFrames <= MAX_FRAMES
  )
    return { minFrames, maxFrames };
  throw new RangeError(
    `heldInputs needs whole numbers with 0 <= minFrames <= maxFrames <= ${MAX_FRAMES}, not ${minFrames} and ${maxFrames}.`,
  );
}

function toValue<Input>(context: ShrinkContext<Input>): fc.Value<InputSpan<Input>[]> {
  const spans = joinEqualNeighbours(context.spans);
  return new fc.Value(
    spans.map(({ frames, input }) => ({ frames, input: input.copy() })),
    { ...context, spans },
  );
}

function* shrinksOf<Input>({ spans, choices, isAsGenerated }: ShrinkContext<Input>) {
  for (const simpler of simplerSpans(spans, choices, isAsGenerated))
    yield toValue({ spans: simpler, choices, isAsGenerated: false });
}

/**
 * What a player does: presses, taps and long holds of the values of `input`, as `{ frames, input }` spans.
 * They reach a wall hundreds of frames away, which `fc.array` does not, and shrink to the shortest hold that gets there.
 */
export function heldInputs<Input>(
  input: fc.Arbitrary<Input>,
  lengths: Lengths = {},
): fc.Arbitrary<InputSpan<Input>[]> {
  if (typeof input?.generate !== 'function')
    throw new TypeError(
      "heldInputs needs an arbitrary for one frame's input, such as fc.record({ jump: fc.boolean() }).",
    );
  const { minFrames, maxFrames } = checkedLengths(lengths);

  class HeldInputs extends fc.Arbitrary<InputSpan<Input>[]> {
    generate(random: fc.Random): fc.Value<InputSpan<Input>[]> {
      const length = random.nextInt(minFrames, maxFrames);
      const patterns = new Random(random.nextInt(0, 2 ** 31 - 1));
      const choices = new InputChoices(input, random);
      const all = [choices.idle, ...choices.played];
      const spans = generatePlay({ inputs: [...all.keys()], idle: 0 }, length, patterns).map(
        ({ frames, input: at }) => ({ frames, input: all[at] as Choice<Input> }),
      );
      return toValue({ spans, choices, isAsGenerated: true });
    }

    canShrinkWithoutContext(_value: unknown): _value is InputSpan<Input>[] {
      return false;
    }

    shrink(_spans: InputSpan<Input>[], context: unknown) {
      return asShrinks(context ? shrinksOf(context as ShrinkContext<Input>) : [].values());
    }
  }
  return new HeldInputs();
}

/** One input for each frame, each a copy of its own, so that a game may change it. */
export function eachFrame<Input>(spans: readonly InputSpan<Input>[]): Input[] {
  if (!Array.isArray(spans as unknown) || !spans.every((span) => isCount(span?.frames) && 'input' in span))
    throw new TypeError('eachFrame needs an array of { frames, input } spans, as heldInputs gives.');
  const inputs: Input[] = [];
  for (const { frames, input } of spans) {
    const copy = copiesOf(input);
    for (let left = frames; left > 0; left--) inputs.push(copy());
  }
  return inputs;
}
