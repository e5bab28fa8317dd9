import type { PlayMode } from '../../protocol/play-modes.ts';
import { isThenable } from '../thenable.ts';
import type { Playback } from './playback.ts';

/** A frame is compared as its step has left it, so what `view` writes shows from the next frame on. */
export async function playViewed(playback: Playback, { frames }: PlayMode<'viewed'>): Promise<undefined> {
  const { simulation, game, experiment, lastFrame } = playback;
  const handle = await playback.create();
  playback.record(handle.world);
  for (const frame of frames) {
    if (frame > lastFrame) break;
    if (frame > playback.frame) await playback.advance(handle, frame);
    const undo = game.probes?.otherWorld();
    playback.enter('view');
    const result = simulation.view?.(handle.world);
    if (isThenable(result)) await result;
    undo?.();
    experiment?.noteFrame(playback.frame, handle.world);
  }
  await playback.advance(handle, lastFrame);
  playback.hooks.finish(handle.world);
}
