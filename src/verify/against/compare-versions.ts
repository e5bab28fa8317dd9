import type { Case } from '../../contract/case.ts';
import type { Place } from '../../protocol/places.ts';
import { isCrash, lastFrameOf, stateAt, type Trace } from '../../protocol/trace.ts';
import type { DigestedReplay } from '../../replay/replay.ts';
import type { Difference } from '../../state/diff.ts';
import type { Context } from '../context.ts';
import { listChanges, playTo, sameDigestAt } from '../recordings/digests.ts';
import { crashOf, cutShort, describeIgnoreChange, noVerdict } from '../recordings/no-verdict.ts';
import type { NoVerdict } from '../recordings/results.ts';
import { firstDifference } from '../trial/first-difference.ts';
import { type Edit, editsThatRan, type FirstRun, type RunCode } from './edits.ts';
import { findPartingWrite, type PartingWrite } from './parting-write.ts';

const MAX_EDITS = 5;

interface VersionsPart {
  verdict: 'diverged';
  /** The first frame that they play differently, or that only one of them gets through. */
  frame: number;
  /** The old code's side is `expected`. */
  differences: Difference[];
  moreDifferences: number;
  write?: PartingWrite;
  /** The changed lines that had run by then, the likeliest first. */
  edits: (Edit & { firstRan: FirstRun })[];
  moreEdits: number;
}

/** How the old code and today's play one case. */
export type VersionComparison = {
  /** Whether the old code plays the case as the file has it. Absent if it was not played. */
  reproduces?: boolean;
  notes: string[];
} & (VersionsPart | { verdict: 'match' } | NoVerdict);

/** `name` is the old code's: a git ref or a module. */
export type AgainstResult = VersionComparison & { name: string };

export interface Versions {
  readonly old: Context;
  readonly today: Context;
  /** Where their source differs. Ask last: a page loads files as it is played. */
  edits(): Edit[];
}

async function playWhole(
  { runners }: Context,
  replay: DigestedReplay,
  place: Place | undefined,
): Promise<Trace> {
  const runner = runners.open(place);
  return playTo(runner, replay.case, Math.max(0, lastFrameOf(replay))).finally(() => runner.close());
}

/** A process reports each block once, so a run that stops a frame short tells what that frame adds. */
async function playToParting(context: Context, played: Case, frame: number, place: Place | undefined) {
  const runner = context.runners.open(place);
  try {
    const before = frame > 0 ? await playTo(runner, played, frame - 1) : undefined;
    const trace = await playTo(runner, played, frame);
    const firstRuns = new Map<number, FirstRun>([
      ...(before?.newBlocks ?? []).map((block) => [block, 'earlier'] as const),
      ...(trace.newBlocks ?? []).map((block) => [block, 'in this frame'] as const),
    ]);
    return { trace, code: context.code, firstRuns } satisfies RunCode & { trace: Trace };
  } finally {
    await runner.close();
  }
}

/** The first frame that the run did not get through. One that has lost its process has no digests to tell by. */
const endOf = (trace: Trace) => (isCrash(trace.ending) ? trace.ending.frame : lastFrameOf(trace) + 1);

/** Plays a replay's case on both versions. On another engine there are values, but no lines. */
export async function compareVersions(
  versions: Versions,
  replay: DigestedReplay,
  place?: Place,
): Promise<VersionComparison> {
  const ignoreChange = describeIgnoreChange(versions.old.info.ignore, versions.today.info.ignore);
  if (ignoreChange)
    return {
      ...noVerdict(`today's \`ignore\` is another (${ignoreChange}), so their states cannot be compared`),
      notes: [],
    };
  const onBoth = <Result>(work: (context: Context) => Promise<Result>) =>
    Promise.all([work(versions.old), work(versions.today)]);

  const [old, today] = await onBoth((context) => playWhole(context, replay, place));
  const leavesAt = firstDifference(replay.digests, old.digests);
  const reproduces = leavesAt === undefined && lastFrameOf(old) >= lastFrameOf(replay);
  const trouble = crashOf(old)?.reason ?? cutShort(old)?.reason;
  const notes = [
    ...(trouble ? [`The old code stops at frame ${endOf(old)}: ${trouble}`] : []),
    ...(leavesAt === undefined
      ? []
      : [
          `The old code does not play it as the file has it either, from frame ${leavesAt}. Try an earlier version. Both ran with the packages that are installed today.`,
        ]),
  ];
  const ends = [endOf(old), endOf(today)];
  const frame =
    firstDifference(old.digests, today.digests) ?? (ends[0] === ends[1] ? undefined : Math.min(...ends));
  if (frame === undefined) return { verdict: 'match', reproduces, notes };

  const [first, second] = await onBoth((context) => playToParting(context, replay.case, frame, place));
  const isSteady = (whole: Trace, { trace }: typeof first) =>
    lastFrameOf(whole) < frame || sameDigestAt(whole.digests, trace.digests, frame);
  const unsteady = !isSteady(today, second) ? "today's code" : !isSteady(old, first) && 'the old code';
  if (unsteady)
    return {
      ...noVerdict(`${unsteady} plays it differently each time; \`helio-verify check\` finds the cause`),
      reproduces,
      notes,
    };

  const [expected, actual] = [first, second].map(({ trace }) => stateAt(trace.states, frame));
  const { differences, moreDifferences } = listChanges([], frame, expected, actual);
  const paths = place ? [] : differences.map(({ path }) => path);
  const write = paths.length > 0 ? await findPartingWrite(versions, replay.case, frame, paths) : undefined;
  const edits = place ? [] : editsThatRan(versions.edits(), { old: first, today: second }, write);
  return {
    ...{ verdict: 'diverged', frame, differences, moreDifferences, ...(write && { write }) },
    ...{
      edits: edits.slice(0, MAX_EDITS),
      moreEdits: Math.max(0, edits.length - MAX_EDITS),
      reproduces,
      notes,
    },
  };
}
