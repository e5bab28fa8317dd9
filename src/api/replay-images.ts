import type { Resolved } from '../options/option.ts';
import type { REPLAY } from '../options/tables.ts';
import type { GoldenReplay } from '../replay/replay.ts';
import type { Context } from '../verify/context.ts';
import { takeImages, withImages } from '../verify/recordings/images.ts';
import type { DigestResult } from '../verify/recordings/results.ts';

/** Adds what a golden replay's images say to what its digests have said. */
export async function replayImages(
  context: Context,
  { file, replay }: { file: string; replay: GoldenReplay },
  result: DigestResult,
  { engine = 'chromium', tolerance, out }: Resolved<typeof REPLAY>,
): Promise<DigestResult> {
  if (!replay.images) return result;
  if (!context.traits.hasScreen) {
    const { format, simulation, kind, notes } = result;
    const reason = 'it has golden images, but the simulation is not a page';
    return result.verdict === 'match'
      ? { format, simulation, kind, verdict: 'inconclusive', reason, notes }
      : result;
  }
  if (engine !== 'chromium')
    return {
      ...result,
      notes: [...result.notes, 'Its images were not compared, which is done only on Chromium.'],
    };
  // Most replays have no images, and need not wait for this code.
  const { compareImages } = await import('../node/images/compare-images.ts');
  const { screens, trouble } = await takeImages(context.runners.open(), replay.case, replay.images);
  const images = await compareImages(screens, {
    ...{ replayFile: file, simulation: replay.simulation, tolerance, out },
    browsers: { expected: replay.engine, actual: context.runners.engineLabel() },
  });
  return withImages(result, images, trouble);
}
