// What `record` and `replay` do for a replay that has golden images.

import { compareImages, firstUnsteady } from '../node/images/compare-images.ts';
import { removeGoldenImages, writeGoldenImages } from '../node/images/golden-images.ts';
import type { Resolved } from '../options/option.ts';
import type { REPLAY } from '../options/tables.ts';
import type { GoldenImages, GoldenReplay } from '../replay/replay.ts';
import type { Context } from '../verify/context.ts';
import { listChanges } from '../verify/recordings/digests.ts';
import { ANOTHER_DAY } from '../verify/recordings/golden.ts';
import { takeImages, withImages } from '../verify/recordings/images.ts';
import type { DigestResult, DigestsMatch, RecordResult } from '../verify/recordings/results.ts';

interface Golden {
  readonly file: string;
  readonly replay: GoldenReplay;
}

/** Takes a case's images twice, and gives them if they are the same. Otherwise, why it is not worth recording. */
async function takeSteadyImages({ runners }: Context, { case: played, images }: GoldenReplay) {
  if (!images) return { screens: [] };
  const runner = runners.open();
  try {
    const first = await takeImages(runner, played, images);
    if (first.trouble) return first.trouble;
    const second = await takeImages(runner, played, images, ANOTHER_DAY);
    if (second.trouble) return second.trouble;
    const frame = firstUnsteady(first.screens, second.screens);
    if (frame === undefined) return { screens: first.screens };
    const reason =
      'the state is the same when played twice, but the screen is not; if it is drawn with randomness or a clock, give --hold random,clock';
    return { verdict: 'diverged', frame, reason, ...listChanges([]), onlyImages: true } as const;
  } finally {
    await runner.close();
  }
}

/** Images are written before their replay, so that it never names one that is not there. Gives their paths. */
export async function recordImages(
  context: Context,
  { file, replay }: Golden,
  old: GoldenReplay | undefined,
  writeReplay: () => Promise<unknown>,
): Promise<{ images?: string[] } | Exclude<RecordResult, DigestsMatch>> {
  const taken = await takeSteadyImages(context, replay);
  if (!('screens' in taken)) return taken;
  const images = await writeGoldenImages(file, taken.screens ?? []);
  await writeReplay();
  await removeGoldenImages(
    file,
    old?.images?.frames.filter((frame) => !replay.images?.frames.includes(frame)) ?? [],
  );
  return replay.images ? { images } : {};
}

/** Adds what a golden replay's images say to what its digests have said. */
export async function replayImages(
  { traits, runners }: Context,
  { file, replay }: Golden,
  result: DigestResult,
  { engine = 'chromium', tolerance, out }: Resolved<typeof REPLAY>,
): Promise<DigestResult> {
  const { format, simulation, kind, notes, verdict } = result;
  const reason = 'it has golden images, but the simulation is not a page';
  if (!traits.hasScreen)
    return verdict === 'match'
      ? { format, simulation, kind, verdict: 'inconclusive', reason, notes }
      : result;
  if (engine !== 'chromium')
    return { ...result, notes: [...notes, 'Its images were not compared, which is done only on Chromium.'] };
  const { screens, trouble } = await takeImages(runners.open(), replay.case, replay.images as GoldenImages);
  const browsers = { expected: replay.engine, actual: runners.engineLabel() };
  const images = await compareImages(screens, { replayFile: file, simulation, tolerance, out, browsers });
  return withImages(result, images, trouble);
}
