import { countFrames, type Json, mergeSpans, sameJson } from '../../contract/case.ts';
import type { FrameRange } from '../../protocol/script.ts';
import { type KeptState, stateAt, type Trace } from '../../protocol/trace.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { numberAt } from '../../state/lookup.ts';
import { diffExpanded } from '../../state/strict/diff.ts';
import { startBudget } from '../context.ts';
import { describeRuns } from '../results/describe.ts';
import { describeExtraMoves } from '../results/not-allowed.ts';
import type { Failed, History } from '../results/report.ts';
import type { RunnerTraits } from '../traits.ts';
import { attemptsFor, type Counterexample, isCertain } from '../trial/counterexample.ts';
import { type Fault, isSameFault } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { type Attempt, withInBoth } from '../trial/trial-runner.ts';
import {
  asTwoRuns,
  describeBrokenPair,
  describeBrokenRule,
  describeTwoWays,
  withoutSinglePoints,
} from './broken-rule.ts';
import type { Experimenter, Setup } from './experimenter.ts';
import { screensFor } from './page-screens.ts';
import { describeVariables } from './page-variables.ts';

const MAX_DIFFERENCES = 20;
const MAX_SERIES = 6;
/** Frames on each side of a divergence that a history covers. */
const HISTORY_FRAMES = 60;
const REPRODUCE_MS = 5000;

/** The one pair of runs whose values a report shows. */
export interface ShownPair extends Attempt {
  readonly outcome: Fault;
}

const keptAt = ({ states }: Pick<Trace, 'states'>, frame: number) =>
  states?.find((kept) => kept.frame === frame);

const needsStates = (fault: Fault) =>
  fault.verdict === 'violated' || ('how' in fault && fault.how === 'state');

const fullest = ({ state, expanded }: KeptState) => expanded ?? state;

/** Classes and getters are shown only if no field differs: otherwise they would mostly repeat the fields. */
function diffStates(expected: KeptState, actual: KeptState): ReturnType<typeof diffSnapshots> {
  const visible = diffSnapshots(expected.state, actual.state, MAX_DIFFERENCES);
  if (visible.differences.length > 0 || !(expected.expanded ?? actual.expanded)) return visible;
  return diffExpanded(fullest(expected), fullest(actual), MAX_DIFFERENCES);
}

/** Makes the fault show once more, at a frame whose states were kept. */
async function reproduceWithStates(
  experimenter: Experimenter,
  counterexample: Counterexample,
  setup: Setup,
  around: (frame: number) => FrameRange,
  withScreens: boolean,
): Promise<ShownPair | undefined> {
  const { trial, fault, rate } = counterexample;
  let { frame } = fault;
  let caught: ShownPair | undefined;
  let attemptsLeft = 2 * attemptsFor(rate, 1e-3);
  let isSpent: (() => boolean) | undefined;
  const keeping = (): Setup => {
    const kept = { keep: around(frame), ...(withScreens && { screens: screensFor(counterexample, frame) }) };
    return { ...setup, extras: withInBoth(setup.extras ?? {}, kept) };
  };
  await experimenter.attemptUntil(trial, keeping, (attempt) => {
    const { outcome, first, second } = attempt;
    if (isSameFault(outcome, fault)) {
      frame = outcome.frame;
      const hasStates = stateAt(first.states, frame) && (!second || stateAt(second.states, frame));
      if (hasStates || !needsStates(fault)) caught = { ...attempt, outcome };
    }
    isSpent ??= startBudget(experimenter.context, REPRODUCE_MS);
    return caught !== undefined || --attemptsLeft === 0 || isSpent();
  });
  return caught;
}

function historyOf(
  { first, second }: Record<'first' | 'second', Pick<Trace, 'states'>>,
  focus: number,
): History {
  const pairs = (second.states ?? []).flatMap(
    (actual): { frame: number; states: [KeptState, KeptState] }[] => {
      const expected = keptAt(first, actual.frame);
      return expected ? [{ frame: actual.frame, states: [expected, actual] }] : [];
    },
  );
  const frames = pairs.map(({ frame, states }) => ({
    frame,
    differences: diffStates(...states).differences,
  }));
  const paths = new Set(
    frames.flatMap(({ frame, differences }) => (frame >= focus ? differences.map(({ path }) => path) : [])),
  );
  const values = (path: string, side: 0 | 1) =>
    pairs
      .map(({ states }) => numberAt(states[side].state, path) ?? numberAt(fullest(states[side]), path))
      .map((value) => (Number.isFinite(value) ? (value as number) : null));
  const series = [...paths]
    .slice(0, 4 * MAX_SERIES)
    .map((path) => ({ path, expected: values(path, 0), actual: values(path, 1) }));
  const plottable = series.filter(({ expected, actual }) =>
    [...expected, ...actual].some((value) => value !== null),
  );
  return { frames, series: plottable.slice(0, MAX_SERIES) };
}

/** The trial with its last input held a while longer, to show where the two runs go. */
function prolonged(trial: Trial, { idleInput }: RunnerTraits): Trial {
  const { inputs } = trial.case;
  // Many pages differ as soon as they load, before any input.
  const last = inputs.length === 0 && idleInput !== undefined ? [{ input: idleInput }] : inputs.slice(-1);
  const longer = mergeSpans([...inputs, ...last.map(({ input }) => ({ frames: HISTORY_FRAMES, input }))]);
  return { ...trial, case: { ...trial.case, inputs: longer } };
}

/** Plays the failure once more, in the way that `setup` says. The search itself has seen nothing but digests. */
export async function playShownPair(
  experimenter: Experimenter,
  setup: Setup,
  withHistory: boolean,
): Promise<ShownPair | undefined> {
  const { counterexample } = experimenter;
  const { fault, rate, trial } = counterexample;
  if (fault.verdict === 'crashed' || rate.failures === 0) return undefined;
  const wide = (frame: number) => ({ from: Math.max(0, frame - HISTORY_FRAMES), to: frame + HISTORY_FRAMES });
  const isPlotted =
    withHistory &&
    (fault.verdict === 'diverged' ? needsStates(fault) : 'pairs' in fault && trial.check === 'invariants');
  const withScreens = withHistory && experimenter.context.traits.hasScreen;
  const long = isPlotted
    ? await reproduceWithStates(
        experimenter,
        { ...counterexample, trial: prolonged(trial, experimenter.context.traits) },
        setup,
        wide,
        withScreens,
      )
    : undefined;
  if (long && long.outcome.frame <= countFrames(trial.case.inputs)) return long;
  const near = (frame: number) => ({ from: Math.max(0, frame - 2), to: frame + 2 });
  return reproduceWithStates(experimenter, counterexample, setup, isCertain(rate) ? near : wide, withScreens);
}

/** Names the moves that only one of the runs allows. */
function describeMoves(
  { context }: Experimenter,
  { trial, first, second, outcome }: ShownPair,
): Partial<Failed> {
  const [expected, actual] = [first, second].map(
    (trace) => trace?.keptMoves?.find(({ frame }) => frame === outcome.frame)?.moves,
  );
  if (!expected || !actual) return {};
  const only = (moves: readonly Json[], others: readonly Json[]) =>
    moves.filter((move) => !others.some((other) => sameJson(move, other)));
  const { labels } = describeRuns(trial, context);
  const reason = describeExtraMoves([
    [labels.expected, only(expected, actual)],
    [labels.actual, only(actual, expected)],
  ]);
  return { frame: outcome.frame, reason };
}

/** The fields behind a fault. */
export function describePair(
  experimenter: Experimenter,
  pair: ShownPair,
  withHistory: boolean,
): Partial<Failed> {
  const { first, second, outcome } = pair;
  if ('how' in outcome && outcome.how === 'moves') return describeMoves(experimenter, pair);
  if (!needsStates(outcome)) return {};
  const { frame } = outcome;
  if (second) {
    const fields = describeDifferences({ first, second }, frame, withHistory);
    return { ...fields, ...describeVariables(first, second, frame) };
  }
  const { reads, pairs } = first.violations?.[0] ?? {};
  const [state, previous] = [keptAt(first, frame) as KeptState, keptAt(first, frame - 1)];
  if (!pairs && pair.trial.check === 'properties') return {};
  if (!pairs) return { frame, ...describeBrokenRule(state, previous, reads) };
  const labels = { expected: 'expected', actual: 'actual' };
  if (pair.trial.check === 'properties' || pairs.at(-1)?.tolerance)
    return {
      frame,
      labels,
      ...describeTwoWays(
        state,
        previous,
        pairs.find((kept) => kept.frame === frame),
        first.violations?.[0]?.inWorld,
      ),
    };
  const { history, ...fields } = describeDifferences(asTwoRuns(pairs), frame, withHistory);
  return {
    ...fields,
    ...describeBrokenPair(state, previous, reads, fields.differences[0]?.path),
    labels,
    ...(history && { history: withoutSinglePoints(history) }),
  };
}

function describeDifferences(runs: Parameters<typeof historyOf>[0], frame: number, withHistory: boolean) {
  const at = (run: Pick<Trace, 'states'>) => keptAt(run, frame) as KeptState;
  const { differences, more } = diffStates(at(runs.first), at(runs.second));
  return {
    frame,
    differences,
    moreDifferences: more,
    ...(withHistory && { history: historyOf(runs, frame) }),
  };
}
