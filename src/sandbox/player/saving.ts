import type { PlayMode } from '../../protocol/play-modes.ts';
import type { PackedSave } from '../../protocol/script.ts';
import type { Playback, PlayResult } from './playback.ts';
import { canSave, load, loadInto, save } from './saves.ts';

export async function playSaving(playback: Playback, { frames }: PlayMode<'saving'>): Promise<PlayResult> {
  if (playback.script.saves) return playResumed(playback, playback.script.saves);
  const handle = await playback.create();
  playback.record(handle.world);
  const saves: PackedSave[] = [];
  try {
    for (const frame of frames) {
      await playback.advance(handle, frame);
      if (playback.isCut || !canSave(playback, handle)) continue;
      const bytes = playback.game.runtime.packSave((await save(playback, handle)).saved);
      if (!bytes) return undefined;
      saves.push({ frame, bytes });
    }
    await playback.advance(handle, playback.lastFrame);
  } catch (error) {
    const ending = playback.hooks.stopped?.why;
    if (typeof ending !== 'object') throw error;
    // The frames before it are still compared. A world that is loaded may not be asked whether it is done.
    const usable = saves.filter(({ frame }) => ending.by === 'moves' || frame < ending.frame - 1);
    return { ending, ...(usable.length > 0 && { saves: usable }) };
  }
  playback.hooks.finish(handle.world);
  return { saves };
}

async function playResumed(playback: Playback, saves: readonly PackedSave[]): Promise<undefined> {
  for (const [index, { frame, bytes }] of saves.entries()) {
    if (index === 0) playback.startAt(frame);
    const taken = { saved: playback.game.runtime.unpackSave(bytes) };
    const handle = playback.simulation.load
      ? await load(playback, taken)
      : await loadInto(playback, await playback.create(), taken);
    if (!playback.script.observesOnce) playback.record(handle.world);
    await playback.advance(handle, saves[index + 1]?.frame ?? playback.lastFrame);
    if (index === saves.length - 1) playback.hooks.finish(handle.world);
    await playback.dispose(handle);
    if (playback.isCut) return;
  }
}
