import type { Case } from '../contract/case.ts';
import type { Screen, ScreenRequest } from '../protocol/page.ts';
import type { Context } from '../verify/context.ts';
import { listChanges } from '../verify/recordings/digests.ts';
import { ANOTHER_DAY } from '../verify/recordings/golden.ts';
import { takeImages } from '../verify/recordings/images.ts';
import type { DigestsMatch, RecordResult } from '../verify/recordings/results.ts';

/** Takes a case's images twice, and gives them if they are the same. Otherwise, why it is not worth recording. */
export async function takeSteadyImages(
  { runners }: Context,
  played: Case,
  request: ScreenRequest,
): Promise<{ screens: readonly Screen[] } | Exclude<RecordResult, DigestsMatch>> {
  const { firstUnsteady } = await import('../node/images/compare-images.ts');
  const runner = runners.open();
  try {
    const first = await takeImages(runner, played, request);
    if (first.trouble) return first.trouble;
    const second = await takeImages(runner, played, request, ANOTHER_DAY);
    if (second.trouble) return second.trouble;
    const frame = firstUnsteady(first.screens, second.screens);
    if (frame === undefined) return { screens: first.screens };
    const reason =
      'the state is the same when played twice, but the screen is not; if it is drawn with randomness or a clock, give --hold random,clock';
    return { verdict: 'diverged', frame, reason, ...listChanges([]), onlyImages: true };
  } finally {
    await runner.close();
  }
}
