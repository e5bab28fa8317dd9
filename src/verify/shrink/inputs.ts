import { countFrames, type Json, mergeSpans, sameJson } from '../../contract/case.ts';
import type { InputDomain } from '../generate/case-draw.ts';
import { gallop } from '../minimize.ts';
import type { Trial } from '../trial/trial.ts';
import type { Shrinker } from './shrinker.ts';
import { type Segment, segmentsOf, type Timeline, withInput, without } from './timeline.ts';

/** Up to this many frames or segments, it is cheap to try edits that gallop and bisection would pass over. */
const FEW = 6;

const endOf = ({ start, frames }: Segment) => start + frames;
const longestOf = (segments: Segment[]) => segments.reduce((a, b) => (b.frames > a.frames ? b : a));

/** Many faults need only one input, held. Finding that out at once saves a pass over every span. */
async function holdOne(shrinker: Shrinker, timeline: Timeline, idle: Json): Promise<void> {
  const { trial } = shrinker;
  const segments = segmentsOf(timeline, trial);
  const last = segments.at(-1);
  if (!last || timeline.spans(trial).length < 2) return;
  const inputs = [idle, last.input, longestOf(segments).input];
  await shrinker.attemptAny(inputs.map((input) => withInput(timeline, trial, 0, endOf(last), input)));
}

/** Goes through the segments from the back, and applies `edit` to as many at a time as will take it. */
async function sweep(
  shrinker: Shrinker,
  timeline: Timeline,
  edit: (trial: Trial, start: number, end: number) => Trial,
  isDone: (segment: Segment) => boolean = () => false,
): Promise<void> {
  for (let limit = Infinity; !shrinker.spent; ) {
    const base = shrinker.trial;
    const segments = segmentsOf(timeline, base).filter(({ start }) => start < limit);
    while (segments.length > 0 && isDone(segments.at(-1) as Segment)) segments.pop();
    const last = segments.at(-1);
    if (!last) return;
    const startOf = (count: number) => segments.at(-count)?.start ?? 0;
    const edited = await gallop(segments.length, (count) =>
      shrinker.attempt(edit(base, startOf(count), endOf(last))),
    );
    // The segment before those that were edited is the one that would not take it.
    limit = startOf(edited + 1);
  }
}

async function shorten(shrinker: Shrinker, timeline: Timeline): Promise<void> {
  for (let limit = Infinity; !shrinker.spent; ) {
    const base = shrinker.trial;
    const segment = segmentsOf(timeline, base).findLast(({ start, frames }) => start < limit && frames > 1);
    if (!segment) return;
    limit = segment.start;
    const keeping = (frames: number) =>
      shrinker.attempt(without(timeline, base, segment.start + frames, endOf(segment)));
    let [bad, good] = [1, segment.frames];
    if (await keeping(1)) continue;
    if (good <= FEW) {
      while (++bad < good && !(await keeping(bad)));
      continue;
    }
    if (!(await keeping(--good))) continue;
    while (good - bad > 1) {
      const middle = (good + bad) >>> 1;
      if (await keeping(middle)) good = middle;
      else bad = middle;
    }
  }
}

/** Some segments can only go together, such as a step out and a step back. */
async function dropPairs(shrinker: Shrinker, timeline: Timeline): Promise<void> {
  const { trial } = shrinker;
  const segments = segmentsOf(timeline, trial);
  if (segments.length < 3 || segments.length > 4 * FEW) return;
  const pairs = segments
    .slice(1)
    .map((second, index) => without(timeline, trial, (segments[index] as Segment).start, endOf(second)));
  await shrinker.attemptAny(pairs.reverse());
}

async function joinNeighbours(shrinker: Shrinker, timeline: Timeline, idle: Json): Promise<void> {
  for (let index = segmentsOf(timeline, shrinker.trial).length - 1; index > 0 && !shrinker.spent; index--) {
    const { trial } = shrinker;
    const [left, right] = segmentsOf(timeline, trial).slice(index - 1, index + 1);
    if (!left || !right || sameJson(left.input, right.input)) continue;
    const inputs = [left.input, right.input].filter((input) => !sameJson(input, idle));
    // Joining a press with the idling beside it would turn a tap into a hold.
    if (inputs.length < 2) continue;
    await shrinker.attemptAny(
      inputs.map((input) => withInput(timeline, trial, left.start, endOf(right), input)),
    );
  }
}

/** Replaces each input, wherever it is held, with a simpler one that its arbitrary offers. */
async function simplifyValues(shrinker: Shrinker, timeline: Timeline, domain: InputDomain): Promise<void> {
  const settled = [domain.idle];
  while (!shrinker.spent && settled.length <= 4 * FEW) {
    const { trial } = shrinker;
    const spans = timeline.spans(trial);
    const input = spans.find((span) => !settled.some((known) => sameJson(known, span.input)))?.input;
    if (input === undefined) return;
    const replaced = (simpler: Json) =>
      mergeSpans(spans.map((span) => (sameJson(span.input, input) ? { ...span, input: simpler } : span)));
    const candidates = (await domain.simplerInputs(input)).map((simpler) =>
      timeline.write(trial, replaced(simpler), (frame) => frame),
    );
    if (!(await shrinker.attemptAny(candidates))) settled.push(input);
  }
}

/** Another input may get there sooner, though it is no simpler: running rather than walking. */
export async function tryFasterInputs(
  shrinker: Shrinker,
  timeline: Timeline,
  domain: InputDomain,
): Promise<void> {
  const { trial, frames } = shrinker;
  const segments = segmentsOf(timeline, trial);
  if (segments.length === 0 || segments.length > FEW) return;
  const longest = longestOf(segments);
  if (longest.frames < 2) return;
  const others = domain.inputs.filter((input) => !sameJson(input, longest.input));
  await shrinker.attemptAny(
    others.map((input) => withInput(timeline, trial, longest.start, endOf(longest), input)),
    frames - 1,
  );
}

/** One round of every pass over one timeline. */
export async function shrinkInputs(
  shrinker: Shrinker,
  timeline: Timeline,
  domain: InputDomain,
): Promise<void> {
  const { idle } = domain;
  const frames = countFrames(timeline.spans(shrinker.trial));
  if (frames === 0 || (await shrinker.attempt(without(timeline, shrinker.trial, 0, frames)))) return;
  await holdOne(shrinker, timeline, idle);
  const idling = (trial: Trial, start: number, end: number) => withInput(timeline, trial, start, end, idle);
  await sweep(shrinker, timeline, idling, ({ input }) => sameJson(input, idle));
  await sweep(shrinker, timeline, (trial, start, end) => without(timeline, trial, start, end));
  await joinNeighbours(shrinker, timeline, idle);
  await shorten(shrinker, timeline);
  await dropPairs(shrinker, timeline);
  await simplifyValues(shrinker, timeline, domain);
}
