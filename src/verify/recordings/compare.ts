import { type InputSpan, isSameStart, type Json, sameJson, sliceSpans } from '../../contract/case.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import type { Runner } from '../../protocol/runner.ts';
import { lastFrameOf } from '../../protocol/trace.ts';
import { type DigestedReplay, firstFrameOf } from '../../replay/replay.ts';
import { firstDifference } from '../trial/first-difference.ts';
import { aboutRecordings, buildOf, enginesOf } from './about.ts';
import { listChanges, playTo } from './digests.ts';
import {
  crashOf,
  cutShort,
  describeCut,
  describeIgnoreChange,
  noVerdict,
  whyDigestsProveNothing,
} from './no-verdict.ts';
import type { Comparison, StatesDiverged } from './results.ts';
import { explainParting, findAgreement } from './sides.ts';

/** Today's code, to replay the recordings on. */
export interface CurrentCode {
  readonly runner: Runner;
  readonly info: SimulationInfo;
}

/** Why the two cannot be of one match, or cannot be compared, if so. */
export function findObstacle(a: DigestedReplay, b: DigestedReplay): string | undefined {
  const pairs = [
    ['games', a.simulation, b.simulation],
    ['levels', a.case.level, b.case.level],
    ['seeds', a.case.seed, b.case.seed],
  ] as const;
  for (const [what, ours, theirs] of pairs) {
    if (ours === theirs) continue;
    return `they are not of one match: their ${what} are ${JSON.stringify(ours)} and ${JSON.stringify(theirs)}`;
  }
  const change = describeIgnoreChange(a.ignore, b.ignore);
  return (
    change && `their \`ignore\` lists differ (the second has ${change}), so their digests cannot be compared`
  );
}

function describeLengths(a: DigestedReplay, b: DigestedReplay): string[] {
  const isCut = (replay: DigestedReplay) => replay.kind === 'recording' && replay.cutOff;
  const [first, second] = [lastFrameOf(a), lastFrameOf(b)];
  const notes: string[] = [];
  if (isCut(a)) notes.push(describeCut('The first recording', a));
  if (isCut(b)) notes.push(describeCut('The second recording', b));
  if (firstFrameOf(a) !== firstFrameOf(b))
    notes.push(
      `The first starts at frame ${firstFrameOf(a)} and the second at ${firstFrameOf(b)}; only what both have is compared.`,
    );
  if (first !== second && Math.min(first, second) >= 0) {
    notes.push(
      `The first ends at frame ${first} and the second at ${second}; only what both have is compared.`,
    );
  }
  return notes;
}

/** The first frame that both have and to which different inputs led. */
function findInputParting(
  a: readonly InputSpan[],
  b: readonly InputSpan[],
): { frame: number; expected: Json; actual: Json } | undefined {
  let [atA, atB, startA, startB] = [0, 0, 0, 0];
  for (let spanA = a[0], spanB = b[0]; spanA && spanB; spanA = a[atA], spanB = b[atB]) {
    if (!sameJson(spanA.input, spanB.input)) {
      return { frame: Math.max(startA, startB) + 1, expected: spanA.input, actual: spanB.input };
    }
    const [endA, endB] = [startA + spanA.frames, startB + spanB.frames];
    if (endA <= endB) [atA, startA] = [atA + 1, endA];
    if (endB <= endA) [atB, startB] = [atB + 1, endB];
  }
  return undefined;
}

/** Today's code is no use when its digests are not of the same state. */
function usableRunner(
  [replay, other]: readonly [DigestedReplay, DigestedReplay],
  current: CurrentCode | undefined,
  notes: string[],
): Runner | undefined {
  if (!current) return undefined;
  const { name, ignore, hooks } = current.info;
  if ((replay.case.save ?? other.case.save) && !hooks.includes('save')) {
    notes.push(
      "They were not replayed, because one starts from a save, and today's code has no `load` or `loadInto`.",
    );
    return undefined;
  }
  if (name !== replay.simulation)
    notes.push(`They were made with "${replay.simulation}", but today's code is "${name}".`);
  const change = describeIgnoreChange(replay.ignore, ignore);
  if (change) notes.push(`They were not replayed, because \`ignore\` has changed since (${change}).`);
  return change ? undefined : current.runner;
}

async function explainStates(
  [a, b]: readonly [DigestedReplay, DigestedReplay],
  frame: number,
  sameInputs: boolean,
  runner: Runner | undefined,
  notes: string[],
) {
  const first = { replay: a, current: runner && (await playTo(runner, a.case, frame)) };
  const second = {
    replay: b,
    current:
      sameInputs && isSameStart(a.case, b.case)
        ? first.current
        : runner && (await playTo(runner, b.case, frame)),
  };
  const crash = first.current && second.current && (crashOf(first.current) ?? crashOf(second.current));
  if (crash) notes.push(`Today's code crashed at frame ${crash.frame}: ${crash.reason}`);
  const cut = first.current && second.current && (cutShort(first.current) ?? cutShort(second.current));
  if (cut) notes.push(`Today's code could not play that far: ${cut.reason}.`);
  return {
    stateFrame: frame,
    ...(await explainParting(first, second, frame, runner)),
    ...(runner && { agreesWith: findAgreement(first, second, frame) }),
  };
}

/** The options with which `check` is most likely to meet the fault. */
function suggestCheck(a: DigestedReplay, b: DigestedReplay, agreesWith: StatesDiverged['agreesWith']) {
  // The side that today's code does not reproduce has met the fault. Failing that, the earlier one also tries the save.
  const isSecond = agreesWith === 'a' || (agreesWith !== 'b' && firstFrameOf(b) < firstFrameOf(a));
  const [from, peer] = isSecond ? (['b', 'a'] as const) : (['a', 'b'] as const);
  const other = { a, b }[peer].case.local;
  const hasOtherLocal = other !== undefined && !sameJson(other, { a, b }[from].case.local);
  return { from, ...(hasOtherLocal && { peer }), engines: enginesOf([a, b]) };
}

async function describeStateParting(
  [a, b]: readonly [DigestedReplay, DigestedReplay],
  frame: number,
  current: CurrentCode | undefined,
  notes: string[],
): Promise<StatesDiverged> {
  const states = await explainStates([a, b], frame, true, usableRunner([a, b], current, notes), notes);
  if (a.engine !== b.engine) notes.push(`The first was made on ${a.engine}, and the second on ${b.engine}.`);
  const builds = new Set([a, b].flatMap((replay) => buildOf(replay) ?? []));
  // If one build reproduces both, it does not matter that they had two.
  const isByBuild = builds.size > 1 && states.agreesWith !== 'both';
  const isAtStart = frame === Math.max(firstFrameOf(a), firstFrameOf(b));
  const explainedBy = isByBuild ? 'build' : isAtStart && 'start';
  if (explainedBy === 'start' && (a.case.save ?? b.case.save))
    notes.push(
      `If \`restore\` finds no fault, the joiner's save was not of frame ${frame}, or was changed on its way.`,
    );
  const next = suggestCheck(a, b, states.agreesWith);
  return {
    verdict: 'diverged',
    parted: 'state',
    frame,
    ...(explainedBy && { explainedBy }),
    ...states,
    next,
  };
}

async function judgePair(
  a: DigestedReplay,
  b: DigestedReplay,
  current: CurrentCode | undefined,
  notes: string[],
) {
  const start = Math.max(firstFrameOf(a), firstFrameOf(b));
  const shorter = lastFrameOf(a) < lastFrameOf(b) ? a : b;
  if (start > 0 && start > lastFrameOf(shorter)) return noVerdict('they have no frame in common');
  const inputsOf = (replay: DigestedReplay) => sliceSpans(replay.case.inputs, start - firstFrameOf(replay));
  const inputParting = findInputParting(inputsOf(a), inputsOf(b));
  const stateFrame = firstDifference(a.digests, b.digests, start);

  if (inputParting && start + inputParting.frame <= (stateFrame ?? Infinity)) {
    const { frame, ...inputs } = inputParting;
    const states =
      stateFrame === undefined
        ? listChanges([])
        : await explainStates([a, b], stateFrame, false, usableRunner([a, b], current, notes), notes);
    return { verdict: 'diverged', parted: 'inputs', frame: start + frame, inputs, ...states } as const;
  }
  if (stateFrame !== undefined) return describeStateParting([a, b], stateFrame, current, notes);
  const unseen = [a, b].flatMap((replay) => (replay.kind === 'recording' ? replay.unseen : []));
  const doubt = whyDigestsProveNothing(shorter.digests.subarray(2 * start), unseen);
  return doubt ?? ({ verdict: 'match', frames: lastFrameOf(shorter) } as const);
}

/** Where two recordings, or golden replays, of one match part, and whether the inputs or the states did first. */
export async function compareRecordings(
  a: DigestedReplay,
  b: DigestedReplay,
  current?: CurrentCode,
): Promise<Comparison> {
  const obstacle = findObstacle(a, b);
  const notes = obstacle ? [] : describeLengths(a, b);
  const outcome = obstacle ? noVerdict(obstacle) : await judgePair(a, b, current, notes);
  return { format: 1, ...outcome, ...aboutRecordings([a, b]), notes };
}
