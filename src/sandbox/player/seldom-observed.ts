import { isThenable } from '../thenable.ts';
import type { Playback } from './playback.ts';

/** Plays straight, but observes only some frames, and those twice. A pure `observe` shows no difference. */
export async function playSeldomObserved(playback: Playback, every: number): Promise<undefined> {
  const { world } = await playback.create();
  for (; ; playback.frame++) {
    const result = playback.frame > 0 ? playback.step(world) : undefined;
    if (isThenable(result)) await result;
    const isLast = playback.frame === playback.lastFrame;
    if (isLast || playback.frame % every === every - 1) {
      playback.record(world);
      if (!playback.log.isUnchanged(world)) playback.observations.changedAfterFrame ??= playback.frame;
    }
    if (isLast) return;
  }
}
