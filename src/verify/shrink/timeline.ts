import { countFrames, type InputSpan, type Json, mergeSpans, sliceSpans } from '../../contract/case.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import type { Lens, Play } from '../checks/check.ts';
import { rulesOf } from '../checks/modes.ts';
import { marksOf, modeOf, type Trial, withMode } from '../trial/trial.ts';

/** One sequence of inputs within a trial: the case's own, another world's, or a misprediction. */
export interface Timeline {
  spans(trial: Trial): readonly InputSpan[];
  /** Frames at which something else happens, so that a span across one shrinks as two. */
  marks(trial: Trial): readonly number[];
  /** The trial with these inputs instead, and its marks moved. */
  write(trial: Trial, spans: readonly InputSpan[], move: (frame: number) => number): Trial;
}

/** A case within a trial, and how it is played. */
export type TrialCase = Lens<Trial, Play>;

/** A part of a timeline in which one input is held. */
export interface Segment extends InputSpan {
  readonly start: number;
}

export const OWN_CASE: TrialCase = {
  read: (trial) => ({ case: trial.case, mode: modeOf(trial) }),
  write: (trial, play) => withMode({ ...trial, case: play.case }, play.mode),
};

/** The cases of a trial besides its own. */
export function otherCases(whole: Trial): TrialCase[] {
  const { otherCase } = rulesOf(modeOf(whole));
  const beside: TrialCase | undefined = otherCase && {
    read: (trial) => ({ case: otherCase.read(modeOf(trial)), mode: STRAIGHT }),
    write: (trial, play) => withMode(trial, otherCase.write(modeOf(trial), play.case)),
  };
  const earlier = (['before', 'beforeSecond'] as const).flatMap((side) =>
    whole[side].map(
      (_, index): TrialCase => ({
        read: (trial) => trial[side][index] as Play,
        write: (trial, play) => ({ ...trial, [side]: trial[side].with(index, play) }),
      }),
    ),
  );
  return beside ? [beside, ...earlier] : earlier;
}

export function timelineOf({ read, write }: TrialCase): Timeline {
  return {
    spans: (trial) => read(trial).case.inputs,
    marks: (trial) => marksOf(read(trial).mode),
    write(trial, inputs, move) {
      const { case: played, mode } = read(trial);
      const { minFrames = 0, moveMarks } = rulesOf(mode);
      if (countFrames(inputs) < minFrames) return trial;
      return write(trial, { case: { ...played, inputs }, mode: moveMarks(mode, move) });
    },
  };
}

/** Every timeline of a trial but that of its own case. */
export function otherTimelines(whole: Trial): Timeline[] {
  const ofMode = (rulesOf(modeOf(whole)).otherInputs?.(modeOf(whole)) ?? []).map(
    ({ read, write }): Timeline => ({
      spans: (trial) => read(modeOf(trial)),
      marks: () => [],
      write: (trial, spans) => withMode(trial, write(modeOf(trial), spans)),
    }),
  );
  return [...ofMode, ...otherCases(whole).map(timelineOf)];
}

export function segmentsOf(timeline: Timeline, trial: Trial): Segment[] {
  const marks = timeline.marks(trial).toSorted((a, b) => b - a);
  const segments: Segment[] = [];
  let start = 0;
  for (const { frames, input } of timeline.spans(trial)) {
    for (const end = start + frames; start < end; ) {
      while ((marks.at(-1) ?? Infinity) <= start) marks.pop();
      const stop = Math.min(end, marks.at(-1) ?? end);
      segments.push({ start, frames: stop - start, input });
      start = stop;
    }
  }
  return segments;
}

/** Puts `inserted` in the place of the inputs from frame `start` to frame `end`. */
function splice(
  timeline: Timeline,
  trial: Trial,
  start: number,
  end: number,
  inserted: readonly InputSpan[],
): Trial {
  const spans = timeline.spans(trial);
  const kept = countFrames(inserted);
  const edited = mergeSpans([...sliceSpans(spans, 0, start), ...inserted, ...sliceSpans(spans, end)]);
  return timeline.write(trial, edited, (frame) =>
    frame >= end ? frame - (end - start) + kept : Math.min(frame, start + kept),
  );
}

export function without(timeline: Timeline, trial: Trial, start: number, end: number): Trial {
  return splice(timeline, trial, start, end, []);
}

export function withInput(timeline: Timeline, trial: Trial, start: number, end: number, input: Json): Trial {
  return splice(timeline, trial, start, end, [{ frames: end - start, input }]);
}
