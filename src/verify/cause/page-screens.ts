import { countFrames, cutCase } from '../../contract/case.ts';
import type { ScreenRequest } from '../../protocol/page.ts';
import { isCrash, type Trace } from '../../protocol/trace.ts';
import type { Failed } from '../results/report.ts';
import type { Counterexample } from '../trial/counterexample.ts';
import { type Fault, isFatal, isSameFault } from '../trial/judge.ts';
import { withoutSecond } from '../trial/trial.ts';
import { type Attempt, bothRuns } from '../trial/trial-runner.ts';
import type { Experimenter } from './experimenter.ts';

/** The screens to take of both runs, for a fault that is expected at `frame`. */
export function screensFor({ trial, fault }: Counterexample, frame: number): ScreenRequest {
  const { place } = trial.second ?? {};
  // A run that throws never finishes its frame.
  const frames = 'crash' in fault && frame > 0 ? [frame, frame - 1] : [frame];
  return {
    frames,
    of: place?.kind === 'engine' && place.engine !== 'chromium' ? 'canvas' : 'page',
  };
}

/** The screen of that frame, or for a run that crashed there the one before. */
function screenAt(trace: Trace | undefined, frame: number) {
  const at = (wanted: number) => trace?.page?.screens.find((screen) => screen.frame === wanted);
  return at(frame) ?? (trace && isCrash(trace.ending) ? at(frame - 1) : undefined);
}

/** What the runs of one attempt showed at its fault. Nothing if their screens are of other frames. */
export function screensOf({ first, second }: Attempt, { verdict, frame }: Fault): Failed['screens'] {
  const [expected, actual] = [screenAt(first, frame), screenAt(second, frame)];
  if (verdict === 'diverged') return expected && actual && { expected, actual };
  const actualAlone = second && !isCrash(first.ending) ? actual : expected;
  return actualAlone && { actual: actualAlone };
}

/** The last screen before a crash. A hang or an exit takes its screens with it, so that run stops a frame short. */
export async function screensOfCrash(experimenter: Experimenter): Promise<Failed['screens']> {
  const { counterexample } = experimenter;
  const { trial, fault } = counterexample;
  if (!isFatal(fault)) {
    const extras = bothRuns({ screens: screensFor(counterexample, fault.frame) });
    const { last } = await experimenter.testWithAttempt(trial, { extras });
    return isSameFault(last.outcome, fault) ? screensOf(last, last.outcome) : undefined;
  }
  const frame = Math.min(fault.frame - 1, countFrames(trial.case.inputs));
  if (frame < 0) return undefined;
  const shorter = { ...withoutSecond(trial), case: cutCase(trial.case, frame) };
  const extras = bothRuns({ screens: { frames: [frame], of: 'page' } });
  const actual = screenAt(
    (await experimenter.testWithAttempt(shorter, { extras, attempts: 1 })).last.first,
    frame,
  );
  return actual && { actual };
}
