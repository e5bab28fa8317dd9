import { countFrames } from '../../contract/case.ts';
import { type FieldPath, parseStack } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import { type Crash, stateAt } from '../../protocol/trace.ts';
import { leaves } from '../../state/lookup.ts';
import { formatPath, parsePath } from '../../state/path.ts';
import { CHECKS } from '../checks/all.ts';
import { rulesOf } from '../checks/modes.ts';
import type { Context } from '../context.ts';
import { describeFault, describeRuns } from '../results/describe.ts';
import { type Cause, type Failed, type Location, MAX_STATE_FIELDS } from '../results/report.ts';
import { isHang } from '../trial/confirm.ts';
import type { Counterexample } from '../trial/counterexample.ts';
import { cutAfter, marksOf, modeOf, otherWorlds, withoutSecond } from '../trial/trial.ts';
import { hookLine } from './code-lines.ts';
import { findDecidingCall } from './deciding-call.ts';
import { addCodeLines, diagnose, unknownCause } from './diagnose.ts';
import { describePair, playShownPair, type ShownPair } from './evidence.ts';
import { Experimenter, endsExperiments } from './experimenter.ts';
import { screensOf, screensOfCrash } from './page-screens.ts';
import { Suspects } from './suspects.ts';

/** Where a crash came from. For a hang, that is the innermost loop around where it was seen, or else its hook. */
function locateCrash(context: Context, { kind, hook, stack = '' }: Crash): Location | undefined {
  const found = context.lines.locate(parseStack(stack));
  const at = found?.via ?? found;
  if (kind !== 'hung') return at;
  if (!at) return hook in context.info.hookCode ? hookLine(context, hook) : undefined;
  const around = context.code?.blocks.findLast(
    ({ kind, file, line, lines }) =>
      ['loop', 'function'].includes(kind) && file === at.file && line <= at.line && at.line < line + lines,
  );
  return around?.kind === 'loop' ? context.lines.location(at.file, around.line) : at;
}

/** A hang takes its states with it, so the case is played again up to the frame before. */
async function stateBeforeHang(experimenter: Experimenter): Promise<Pick<Failed, 'state'>> {
  const { trial, fault } = experimenter.counterexample;
  const frame = fault.frame - 1;
  const setup = { extras: { first: { keep: { from: frame, to: frame } } }, attempts: 1 };
  const { last } = await experimenter.testWithAttempt(cutAfter(withoutSecond(trial), frame), setup);
  const state = stateAt(last.first.states, frame);
  return state ? { state: leaves(state, MAX_STATE_FIELDS) } : {};
}

/** What can be said of a failure without playing it again. */
export function describeFailure(
  context: Context,
  { trial, fault, rate }: Counterexample,
  runs: number,
  originalFrames: number,
): Failed {
  const mode = modeOf(trial);
  const wording = describeRuns(trial, context);
  const reason = describeFault(fault, wording.labels, context.traits);
  const thrownAt = 'crash' in fault ? locateCrash(context, fault.crash) : undefined;
  return {
    check: trial.check,
    verdict: fault.verdict,
    runs,
    ...(reason && { reason }),
    ...(fault.verdict === 'violated' && { invariant: fault.invariant }),
    frame: fault.frame,
    inputFrames: countFrames(trial.case.inputs),
    originalFrames,
    case: trial.case,
    otherWorlds: otherWorlds(trial),
    ...wording,
    saveFrames: rulesOf(mode).savesIn ? [...marksOf(mode)] : [],
    differences: [],
    moreDifferences: 0,
    ...(thrownAt && { thrownAt }),
    reproduced: rate,
    ...(fault.verdict === 'diverged' && { cause: unknownCause('the cause was not looked for') }),
  };
}

/** For a property: the world's own field at the first difference between its two ways, or what holds it if only one way has it. */
function fieldInWorld(pair: ShownPair | undefined, { differences: [first] }: Failed): FieldPath | undefined {
  const inWorld = pair?.first.violations?.[0]?.inWorld;
  return inWorld === undefined || !first
    ? undefined
    : {
        of: 'world',
        path: formatPath([
          ...parsePath(inWorld),
          ...parsePath(first.path).slice(0, first.change ? -1 : undefined),
        ]),
      };
}

export interface ExplainOptions {
  readonly withHistory: boolean;
  /** The one source that the context does not hold, which therefore is the cause. */
  readonly released?: Cause | undefined;
}

/**
 * Adds the fields and then the cause to `result`, so that it holds whatever was found if this is aborted. Gives the
 * causes as `diagnose` does.
 */
export async function explain(
  context: Context,
  counterexample: Counterexample,
  result: Failed,
  { withHistory, released }: ExplainOptions,
): Promise<Cause[]> {
  const { trial, fault, rate } = counterexample;
  const experimenter = new Experimenter(context, counterexample);
  const hasSources = fault.verdict === 'diverged' && CHECKS[trial.check].explainedBy === 'sources';
  const suspects = hasSources ? new Suspects(context, trial) : undefined;
  try {
    const probed =
      suspects &&
      (await playShownPair(experimenter, suspects.watching(), withHistory).catch((error) =>
        endsExperiments(error) ? undefined : Promise.reject(error),
      ));
    const pair = probed ?? (await playShownPair(experimenter, {}, withHistory));
    if (pair) Object.assign(result, describePair(experimenter, pair, withHistory));
    if (withHistory && context.traits.hasScreen)
      result.screens =
        fault.verdict === 'crashed'
          ? await screensOfCrash(experimenter)
          : pair && screensOf(pair, pair.outcome);
    if (isHang(fault) && fault.frame > 0 && !trial.second && !context.traits.hasScreen)
      Object.assign(result, await stateBeforeHang(experimenter));
    if (fault.verdict === 'violated')
      await addCodeLines(experimenter, result, undefined, fieldInWorld(pair, result));
    if (fault.verdict !== 'diverged') return [];
    if (rate.failures === 0) {
      result.cause = unknownCause(`it diverged once, and not again in ${rate.attempts} attempts`);
      return [];
    }
    if (released && suspects) {
      const { call: _, ...cause } = released;
      const suspect = suspects.list().find(({ location }) => isSameLine(location, cause));
      const call = suspect && (await findDecidingCall(experimenter, suspects, result.frame, suspect, false));
      result.cause = { ...cause, ...(call && { call }) };
      return [result.cause];
    }

    return await diagnose(experimenter, suspects, pair, result);
  } finally {
    await experimenter.close();
  }
}
