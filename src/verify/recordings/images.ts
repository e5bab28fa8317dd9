import { type Case, countFrames, cutCase } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { RecordOptions } from '../../options/tables.ts';
import type { Screen, ScreenRequest } from '../../protocol/page.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import type { Runner } from '../../protocol/runner.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { listChanges } from './digests.ts';
import { crashOf, noVerdict } from './no-verdict.ts';
import type { DigestResult, ImageComparison, NoVerdict, PlayCrashed } from './results.ts';

/**
 * The images that a case's golden replay is to have. `old` are those of the replay that it replaces. A case that `done`
 * may have ended gets an image of its last frame in place of any later ones.
 */
export function chooseImages(
  { images, canvas }: RecordOptions,
  played: Case,
  old: ScreenRequest | undefined,
  hasDone: boolean,
): ScreenRequest | undefined {
  if (images === false || !(images || canvas || old)) return undefined;
  const last = countFrames(played.inputs);
  const of = (canvas ?? old?.of === 'canvas') ? 'canvas' : 'page';
  const usual = [1, Math.ceil(last / 2), last];
  const fitting = old?.frames.every((frame) => frame <= last) ? old.frames : usual;
  const chosen = typeof images === 'object' ? images : fitting;
  const late = hasDone ? undefined : chosen.find((frame) => frame > last);
  if (late !== undefined)
    throw new Refusal(
      `There can be no image of frame ${late}, since the case ends at frame ${last}. Give more --frames.`,
    );
  return { frames: [...new Set(chosen.map((frame) => Math.min(frame, last)))].sort((a, b) => a - b), of };
}

/** The screens that a run came to, and why it did not take them all, if so. */
export interface TakenImages {
  readonly screens: readonly Screen[];
  readonly trouble: PlayCrashed | NoVerdict | undefined;
}

/** Taking a screenshot ends the page's CSS animations, so this is a run of its own, whose digests are not used. */
export async function takeImages(
  runner: Runner,
  played: Case,
  request: ScreenRequest,
  mode: PlayMode = STRAIGHT,
): Promise<TakenImages> {
  const shorter = cutCase(played, Math.max(...request.frames));
  const trace = await runner.play({ case: shorter, mode, ignoresDone: true, screens: request });
  const screens = trace.page?.screens ?? [];
  const missing = request.frames.find((frame) => !screens.some((screen) => screen.frame === frame));
  const trouble =
    missing === undefined
      ? undefined
      : (crashOf(trace) ?? noVerdict(`the page has no canvas to picture at frame ${missing}`));
  return { screens, trouble };
}

/** A replay's result with that of its images. It is a match only if every image was compared, and is the same. */
export function withImages(
  result: DigestResult,
  images: ImageComparison,
  trouble: TakenImages['trouble'],
): DigestResult {
  const { format, simulation, kind, notes, verdict } = result;
  const about = { format, simulation, kind, notes, images };
  const [first] = images.differing;
  if (first && (verdict === 'match' || verdict === 'inconclusive')) {
    const doubt = 'reason' in result ? [`Its digests have no verdict: ${result.reason}.`] : [];
    const diverged = { verdict: 'diverged', frame: first.frame, ...listChanges([]) } as const;
    return { ...about, ...diverged, onlyImages: true, notes: [...notes, ...doubt] };
  }
  return verdict === 'match' && trouble ? { ...about, ...trouble } : { ...result, images };
}
