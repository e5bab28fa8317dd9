import type * as fc from 'fast-check';
import { isObject } from '../state/kinds.ts';
import { describeValue } from './describe.ts';
import { copiesOf } from './input-copies.ts';

/** One frame's input, with what its arbitrary needs to shrink it. */
export interface Choice<Input> {
  readonly drawn: fc.Value<Input>;
  /** Equal inputs have the same text. */
  readonly text: string;
  /** Each span gets its own, or a game that changes one would change the later ones. */
  copy(): Input;
}

/** The inputs that one case is made from. Shrinking looks among more, to find the quickest way to a fault. */
const PLAYED = 24;
const POOLED = 256;
/** Enough to come upon the very end of a stick's range. */
const DRAWN_FOR_EXTREMES = 1024;
/** `fc.oneof` shrinks within one branch, so several values are shrunk to find the simplest. */
const SHRUNK_FOR_IDLE = 8;
const MAX_STEPS_TO_IDLE = 1000;
/** Makes fast-check give the ends of a range half of the time. */
const STRONGEST_BIAS = 2;

function toChoice<Input>(drawn: fc.Value<Input>): Choice<Input> {
  let copy: (() => Input) | undefined;
  return {
    drawn,
    text: describeValue(drawn.value),
    copy() {
      copy ??= copiesOf(drawn.value);
      return copy();
    },
  };
}

/** For each field of the idle input, in order: `0` if this input changes it, and `1` if not. */
function changedFields(input: unknown, idle: unknown): string {
  if (!isObject(input) || !isObject(idle)) return Object.is(input, idle) ? '1' : '0';
  return Object.entries(idle)
    .map(([key, field]) => changedFields(Reflect.get(input, key), field))
    .join('');
}

function forEachNumber(value: unknown, path: string, visit: (path: string, value: number) => void): void {
  if (Number.isFinite(value)) visit(path, value as number);
  else if (isObject(value))
    for (const key in value) forEachNumber(Reflect.get(value, key), `${path}.${key}`, visit);
}

const compareTexts = (a: string, b: string) => a.length - b.length || Number(a > b) - Number(a < b);

/** Values of an arbitrary for one frame's input, and which of them are simpler. */
export class InputChoices<Input> {
  readonly played: readonly Choice<Input>[];
  /** The input that the arbitrary shrinks to: hands off the controls. */
  readonly idle: Choice<Input>;
  private readonly arbitrary: fc.Arbitrary<Input>;
  private readonly poolRandom: fc.Random;
  private pooled: Choice<Input>[] | undefined;

  constructor(arbitrary: fc.Arbitrary<Input>, random: fc.Random) {
    this.arbitrary = arbitrary;
    this.played = this.draw(PLAYED, random);
    this.poolRandom = random.clone();
    this.idle = this.played
      .slice(0, SHRUNK_FOR_IDLE)
      .map(({ drawn }) => this.shrinkFully(drawn))
      .reduce((a, b) => (b.text.length < a.text.length ? b : a));
  }

  /** Many distinct inputs, the simplest first. */
  get pool(): readonly Choice<Input>[] {
    if (!this.pooled) {
      const all = [this.idle, ...this.played, ...this.draw(POOLED, this.poolRandom), ...this.drawExtremes()];
      const distinct = new Map(all.map((choice) => [choice.text, choice]));
      this.pooled = [...distinct.values()].sort((a, b) => this.compare(a, b));
    }
    return this.pooled;
  }

  /** The `count` simplest of the pool, and then the arbitrary's own. All come earlier in one order, so shrinking ends. */
  *simplerThan(choice: Choice<Input>, count: number): Generator<Choice<Input>> {
    const isSimpler = (other: Choice<Input>) => this.compare(other, choice) < 0;
    yield* this.pool.slice(0, count).filter(isSimpler);
    const { value, context } = choice.drawn;
    // A context remembers values that passed, which may fail now that the spans have changed.
    const needsContext = !this.arbitrary.canShrinkWithoutContext(value);
    for (const shrunk of this.arbitrary.shrink(value, needsContext ? context : undefined)) {
      const other = toChoice(shrunk);
      if (isSimpler(other)) yield other;
    }
  }

  /** Idling first, then by how many fields are changed, by how early those come, and by the text. */
  private compare(a: Choice<Input>, b: Choice<Input>): number {
    const { idle } = this;
    const [ours, theirs] = [a, b].map(({ drawn }) => changedFields(drawn.value, idle.drawn.value)) as [
      string,
      string,
    ];
    const count = (fields: string) => fields.replaceAll('1', '').length;
    return (
      Number(b.text === idle.text) - Number(a.text === idle.text) ||
      count(ours) - count(theirs) ||
      compareTexts(ours, theirs) ||
      compareTexts(a.text, b.text)
    );
  }

  private draw(count: number, random: fc.Random): Choice<Input>[] {
    return Array.from({ length: count }, (_, at) =>
      toChoice(this.arbitrary.generate(random, at % 2 === 0 ? undefined : STRONGEST_BIAS)),
    );
  }

  /** For each number in the input, the input where it is least and the one where it is greatest. */
  private drawExtremes(): Choice<Input>[] {
    type Extreme = { value: number; drawn: fc.Value<Input> };
    const ranges = new Map<string, { least: Extreme; greatest: Extreme }>();
    for (let left = DRAWN_FOR_EXTREMES; left > 0; left--) {
      const drawn = this.arbitrary.generate(this.poolRandom, STRONGEST_BIAS);
      forEachNumber(drawn.value, '', (path, value) => {
        const range = ranges.get(path);
        if (!range) ranges.set(path, { least: { value, drawn }, greatest: { value, drawn } });
        else if (value < range.least.value) range.least = { value, drawn };
        else if (value > range.greatest.value) range.greatest = { value, drawn };
      });
    }
    return [...ranges.values()].flatMap(({ least, greatest }) => [
      toChoice(least.drawn),
      toChoice(greatest.drawn),
    ]);
  }

  private shrinkFully(start: fc.Value<Input>): Choice<Input> {
    let drawn = start;
    for (let step = 0; step < MAX_STEPS_TO_IDLE; step++) {
      const [simpler] = this.arbitrary.shrink(drawn.value, drawn.context);
      if (!simpler) break;
      drawn = simpler;
    }
    return toChoice(drawn);
  }
}
