import { type Case, countFrames } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Place } from '../protocol/places.ts';
import { type Script, STRAIGHT } from '../protocol/script.ts';
import { isCrash, lastFrameOf, type Trace } from '../protocol/trace.ts';
import type { Context } from './context.ts';
import { describeCrash, describeRuns } from './results/describe.ts';
import type { RunnerTraits } from './traits.ts';
import { firstDifference } from './trial/first-difference.ts';
import { modeOf, rulesAskedIn, type Trial } from './trial/trial.ts';

/** One run for a person to watch, in a window of its own. */
export interface ShownRun {
  readonly title: string;
  readonly place: Place | undefined;
  readonly script: Script;
}

export function runOfCase(played: Case, title: string): ShownRun {
  return { title, place: undefined, script: { case: played, mode: STRAIGHT, ignoresDone: true } };
}

/** A failure's runs. Every world of a page is a fresh load, so they need not share a process or its history. */
export function runsOfTrial(context: Context, trial: Trial): ShownRun[] {
  const { labels } = describeRuns(trial, context);
  const { second, callsGoals } = trial;
  const alone = !second && { ...rulesAskedIn(trial), ...(callsGoals && { callsGoals }) };
  const first = {
    title: second ? labels.expected : context.info.name,
    place: undefined,
    script: { case: trial.case, mode: STRAIGHT, ...alone },
  };
  if (!second) return [first];
  return [
    first,
    { title: labels.actual, place: second.place, script: { case: trial.case, mode: modeOf(trial) } },
  ];
}

/** Only Chromium is started with a window. */
export const canBeShown = ({ place }: ShownRun) => place?.kind !== 'engine' || place.engine === 'chromium';

export function checkPauseFrame(played: Case, frame: number): void {
  const last = countFrames(played.inputs);
  if (frame > last)
    throw new Refusal(`There is no frame ${frame} to pause at: the case ends at frame ${last}.`);
}

/** How a run ended, in words that follow its title. */
export function describeEnding(trace: Trace, traits: RunnerTraits): string {
  const { ending, violations: [violation] = [] } = trace;
  if (violation)
    return `broke the invariant ${JSON.stringify(violation.invariant)} at frame ${violation.frame}`;
  if (isCrash(ending)) return `crashed at frame ${ending.frame}: ${describeCrash(ending, traits)}`;
  return `played to frame ${lastFrameOf(trace)}`;
}

/** Whether what was shown differs from the other run, or from the file. */
export function describeParting(expected: Uint32Array, actual: Trace, subject: string): string {
  const frame = firstDifference(expected, actual.digests, actual.firstFrame);
  return frame === undefined
    ? `No state of ${subject} differed this time.`
    : `The states of ${subject} parted at frame ${frame}.`;
}
