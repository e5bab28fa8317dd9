import { type DigestedReplay, firstFrameOf } from '../../replay/replay.ts';
import type { AboutRecording } from './results.ts';

export const buildOf = (replay: DigestedReplay) => (replay.kind === 'recording' ? replay.build : undefined);

function aboutOne(replay: DigestedReplay): AboutRecording {
  const { local, save } = replay.case;
  const [build, notes] = [buildOf(replay), replay.kind === 'recording' ? replay.notes : undefined];
  return {
    ...(save && { firstFrame: firstFrameOf(replay) }),
    ...(local !== undefined && { local }),
    ...(build !== undefined && { build }),
    ...(notes !== undefined && { notes }),
  };
}

/** The part of a result that says what each file says of its peer. Nothing if none says anything. */
export function aboutRecordings(replays: readonly DigestedReplay[]): { recordings?: AboutRecording[] } {
  const recordings = replays.map(aboutOne);
  return recordings.some((about) => Object.keys(about).length > 0) ? { recordings } : {};
}
