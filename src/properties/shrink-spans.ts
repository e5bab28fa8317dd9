import { countFrames, type InputSpan } from '../contract/case.ts';
import type { Choice, InputChoices } from './input-choices.ts';

export type ChosenSpans<Input> = readonly InputSpan<Choice<Input>>[];

/** How many of the pool's inputs are tried in place of each span's. */
const SIMPLEST_TRIED = 16;

function* halves(count: number): Generator<number> {
  for (let part = count >> 1; part > 0; part >>= 1) yield part;
}

/** Without this, two spans of 120 and 121 frames would never become one of 241. */
export function joinEqualNeighbours<Input>(spans: ChosenSpans<Input>): ChosenSpans<Input> {
  const joined: InputSpan<Choice<Input>>[] = [];
  for (const { frames, input } of spans) {
    const before = joined.at(-1)?.input.text === input.text ? joined.pop() : undefined;
    joined.push({ frames: frames + (before?.frames ?? 0), input });
  }
  return joined;
}

/** Each has fewer spans, or as many but fewer frames, or else a simpler input: so shrinking ends. */
export function* simplerSpans<Input>(
  spans: ChosenSpans<Input>,
  choices: InputChoices<Input>,
  isAsGenerated: boolean,
): Generator<ChosenSpans<Input>> {
  if (spans.length === 0) return;
  yield [];
  const total = countFrames(spans);
  const holdingOne = (frames: number) => choices.pool.map((input) => [{ frames, input }]);
  // A fault that a zigzag reaches is usually reached by holding one input just as long. That takes many runs to
  // rule out, so it is tried at the start, and again only when nothing else helps.
  if (spans.length > 1 && isAsGenerated) yield* holdingOne(total);
  for (const size of halves(spans.length)) {
    for (let end = spans.length; end >= size; end -= size) yield spans.toSpliced(end - size, size);
  }
  for (const [at, { frames, input }] of spans.entries()) {
    const previous = spans[at - 1];
    if (previous) yield spans.with(at, { frames, input: previous.input });
    if (frames > 1) yield spans.with(at, { frames: 1, input });
    for (const cut of halves(frames)) yield spans.with(at, { frames: frames - cut, input });
    for (const simpler of choices.simplerThan(input, SIMPLEST_TRIED))
      yield spans.with(at, { frames, input: simpler });
  }
  if (spans.length > 1 && !isAsGenerated) yield* holdingOne(total);
  // Another input may get there sooner, though it is no simpler: running rather than walking.
  if (spans.length === 1 && total > 1) yield* holdingOne(total - 1);
}
