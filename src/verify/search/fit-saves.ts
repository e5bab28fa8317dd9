import type { PlayMode } from '../../protocol/play-modes.ts';
import type { Random } from '../../protocol/random.ts';
import { hasDigest, lastFrameOf, type Trace } from '../../protocol/trace.ts';
import { rulesOf } from '../checks/modes.ts';

/** Where a save can be told from a faulty one: `canSave` holds, and the frame and the next are compared. */
function usableFrames(first: Trace): number[] {
  const last = lastFrameOf(first);
  const frames = first.saveable ?? Array.from({ length: last + 1 }, (_, frame) => frame);
  const compared = frames.filter(
    (frame) => hasDigest(first, frame) && (frame === last || hasDigest(first, frame + 1)),
  );
  // What a save loses mostly shows later too.
  return compared.length > 0 ? compared : [...frames];
}

/**
 * Moves a mode's saves to frames that suit the first run, and leaves at most `most` of them. Of so few, half go to
 * where that run came to new code. Nothing if it cannot save at all.
 */
export function fitSaves(mode: PlayMode, first: Trace, most: number, random: Random): PlayMode | undefined {
  const { savesIn, marks, moveMarks } = rulesOf(mode);
  const planned = marks(mode);
  if (!savesIn || (planned.length <= most && !first.saveable && !first.moments)) return mode;
  const { moments = [] } = first;
  const wanted =
    planned.length <= most
      ? planned
      : Array.from({ length: most }, (_, at) =>
          random.pick(at % 2 === 1 && moments.length > 0 ? moments : planned),
        );
  const usable = usableFrames(first);
  let at = 0;
  const nearest = wanted
    .toSorted((a, b) => a - b)
    .flatMap((frame) => {
      while (at < usable.length - 1 && (usable[at] as number) < frame) at++;
      return usable[at] ?? [];
    });
  const frames = new Set(nearest).values();
  return nearest.length > 0 ? moveMarks(mode, () => frames.next().value) : undefined;
}
