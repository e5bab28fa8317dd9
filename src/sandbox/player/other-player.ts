import { countFrames } from '../../contract/case.ts';
import { hasUsualSize, type WindowSettings } from '../../protocol/page.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import type { Playback } from './playback.ts';

/** In a window of another size the same position of the pointer is another input, so the run ends before the first. */
function lastComparableFrame({ game, script, lastFrame }: Playback, local: unknown): number {
  if (!game.page || hasUsualSize(local as WindowSettings)) return lastFrame;
  const { inputs } = script.case;
  const at = inputs.findIndex(({ input }) => 'pointer' in Object(input));
  return at < 0 ? lastFrame : countFrames(inputs.slice(0, at));
}

export async function playOtherPlayer(
  playback: Playback,
  { local }: PlayMode<'other-player'>,
): Promise<undefined> {
  const handle = await playback.create({ ...playback.script.case, local });
  playback.record(handle.world);
  await playback.advance(handle, lastComparableFrame(playback, local));
  playback.hooks.finish(handle.world);
}
