import { firstFrameOf, type NamedRecording } from '../../replay/replay.ts';
import { firstDifference } from '../trial/first-difference.ts';
import { findObstacle } from './compare.ts';

/** Says so if one peer joined from a save that did not give it the other's state. No check can find why, if saving and loading are sound. */
export function describeWrongSave(...peers: [NamedRecording, NamedRecording]): string | undefined {
  const [other, joiner] = peers.sort((a, b) => firstFrameOf(a.replay) - firstFrameOf(b.replay));
  const frame = joiner.replay.case.save?.frame;
  if (frame === undefined || findObstacle(other.replay, joiner.replay)) return undefined;
  if (firstDifference(other.replay.digests, joiner.replay.digests, frame) !== frame) return undefined;
  return `the save that ${joiner.file} starts from does not give the state that ${other.file} has at frame ${frame}`;
}
