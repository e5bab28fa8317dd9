import type { CaseStart } from '../../contract/case.ts';
import { maySave } from '../play-hooks.ts';
import { startFor } from '../starts.ts';
import { isThenable } from '../thenable.ts';
import type { Playback, WorldHandle } from './playback.ts';

/** Boxed for the same reason as a `WorldHandle`. */
export interface SaveHandle {
  readonly saved: unknown;
  /** Gives a loaded world the fields that an experiment carries past the save. */
  readonly carry?: ((loaded: unknown) => void) | undefined;
}

export function canSave(playback: Playback, { world }: WorldHandle): boolean {
  playback.enter('canSave');
  return maySave(playback.simulation, world);
}

export async function save(playback: Playback, handle: WorldHandle): Promise<SaveHandle> {
  const carry = playback.experiment?.noteSave(playback.frame, handle.world);
  playback.enter('save');
  const result = playback.simulation.save?.(handle.world);
  const saved = isThenable(result) ? await result : result;
  playback.experiment?.noteSaved(playback.frame, handle.world);
  return { saved, carry };
}

function afterLoading(playback: Playback, handle: WorldHandle, { carry }: SaveHandle): WorldHandle {
  // The player tells the user of a `load` that forgets to return its world.
  if (handle.world === undefined) return handle;
  playback.experiment?.noteLoad(playback.frame, handle.world);
  carry?.(handle.world);
  return handle;
}

/** Makes a new world from a save. */
export async function load(
  playback: Playback,
  taken: SaveHandle,
  start: CaseStart = playback.script.case,
): Promise<WorldHandle> {
  const handle = await playback.make('load', () =>
    playback.simulation.load?.(taken.saved, startFor(playback.game, start)),
  );
  return afterLoading(playback, handle, taken);
}

export async function loadInto(
  playback: Playback,
  handle: WorldHandle,
  taken: SaveHandle,
): Promise<WorldHandle> {
  playback.enter('loadInto');
  const result = playback.simulation.loadInto?.(handle.world, taken.saved);
  if (isThenable(result)) await result;
  return afterLoading(playback, handle, taken);
}
