import type { Json } from '../../contract/case.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { isThenable } from '../thenable.ts';
import { playPacedPage } from './paced-page.ts';
import type { Playback, PlayResult } from './playback.ts';

/** A loop has stalled when it was given the time for this many steps, and this many calls, and took none. */
const STALL_LIMIT = 2000;

export async function playPaced(playback: Playback, mode: PlayMode<'paced'>): Promise<PlayResult> {
  const { simulation, game } = playback;
  if (game.page) return playPacedPage(playback, game.page, mode);
  const { elapsedMs } = mode;
  const { world } = await playback.create();
  // A loop may draw before its first step, and so before frame 0 is observed.
  playback.experiment?.watchField(-1, world);
  let asked = 0;
  let waited = { calls: 0, ms: 0 };
  const { limitsInputs } = playback.hooks;
  // The game's loop may swallow what is thrown through it.
  let broken: { error: unknown } | undefined;

  const nextInput = () => {
    waited = { calls: 0, ms: 0 };
    if (asked <= playback.lastFrame && !broken) {
      let input: Json | undefined;
      try {
        playback.record(world);
        if (asked++ < playback.lastFrame) {
          playback.frame++;
          input = playback.nextInput(world);
          playback.fireTimers();
        } else playback.hooks.finish(world);
      } catch (error) {
        broken = { error };
        throw error;
      }
      playback.enter('loop');
      if (input !== undefined) return input;
    }
    // Not just any input will do, so the only way to keep the loop from stepping is to throw.
    if (limitsInputs) throw broken ? broken.error : new Error('helio-verify has no more inputs for this run');
    return playback.inputs.next();
  };

  for (let call = 0; asked <= playback.lastFrame; call++) {
    const frameMs = elapsedMs[call % elapsedMs.length] as number;
    waited.ms += frameMs;
    if (waited.calls++ > STALL_LIMIT && waited.ms > STALL_LIMIT * (simulation.stepMs ?? 1000 / 60)) {
      playback.record(world);
      return { ending: { kind: 'stalled' } };
    }
    playback.enter('loop');
    try {
      const result = simulation.loop?.(world, frameMs, nextInput);
      if (isThenable(result)) await result;
    } catch (error) {
      // A step past the end of the case is none of our business.
      if (asked <= playback.lastFrame && !broken) throw error;
    }
    if (broken) throw broken.error;
  }
  return undefined;
}
