import type { Runner } from '../../protocol/runner.ts';
import { lastFrameOf, stateAt, type Trace } from '../../protocol/trace.ts';
import type { DigestedReplay } from '../../replay/replay.ts';
import type { Snapshot } from '../../state/stored.ts';
import { firstDifference } from '../trial/first-difference.ts';
import { changedFields, keptStates, listChanges, playTo, sameDigestAt } from './digests.ts';
import type { Changes, StatesDiverged } from './results.ts';

/** One of two recordings, and today's code playing its inputs up to the first frame whose states differ. */
export interface Side {
  readonly replay: DigestedReplay;
  readonly current: Trace | undefined;
}

function isReproduced({ replay, current }: Side, frame: number): boolean {
  return (
    !!current &&
    lastFrameOf(current) >= frame &&
    firstDifference(replay.digests, current.digests) === undefined
  );
}

export function findAgreement(a: Side, b: Side, frame: number): StatesDiverged['agreesWith'] {
  if (isReproduced(a, frame)) return isReproduced(b, frame) ? 'both' : 'a';
  return isReproduced(b, frame) ? 'b' : 'neither';
}

/** A replayed state stands in for a side's own only if it has that side's digest. */
function knownState({ replay, current }: Side, frame: number): Snapshot | undefined {
  const replayed =
    current && sameDigestAt(current.digests, replay.digests, frame) ? current.states : undefined;
  return stateAt(keptStates(replay), frame) ?? stateAt(replayed, frame);
}

/** The differences at `frame`, or failing that at the earliest later frame whose two states can be had. */
export async function explainParting(a: Side, b: Side, frame: number, runner?: Runner): Promise<Changes> {
  const fields = changedFields(a.replay.fields, b.replay.fields, frame);
  const [expected, actual] = [knownState(a, frame), knownState(b, frame)];
  if (expected && actual) return listChanges(fields, frame, expected, actual);

  const canTell = (side: Side, later: number) =>
    stateAt(keptStates(side.replay), later) ||
    (isReproduced(side, frame) && later <= lastFrameOf(side.replay));
  const later = [...keptStates(a.replay), ...keptStates(b.replay)]
    .map((kept) => kept.frame)
    .sort((x, y) => x - y)
    .find(
      (at) =>
        at > frame &&
        !sameDigestAt(a.replay.digests, b.replay.digests, at) &&
        canTell(a, at) &&
        canTell(b, at),
    );
  if (later === undefined) return listChanges(fields);
  const stateOf = async ({ replay }: Side) =>
    stateAt(keptStates(replay), later) ??
    knownState({ replay, current: runner && (await playTo(runner, replay.case, later)) }, later);
  return listChanges(fields, later, await stateOf(a), await stateOf(b));
}
