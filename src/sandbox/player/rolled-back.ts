import { Refusal } from '../../contract/refusal.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import type { Ending } from '../../protocol/trace.ts';
import { snapshot } from '../../state/snapshot.ts';
import type { Snapshot } from '../../state/stored.ts';
import type { Playback, PlayResult, WorldHandle } from './playback.ts';
import { canSave, load, loadInto, type SaveHandle, save } from './saves.ts';

type SaveChanged = Extract<Ending, { kind: 'save-changed' }>;

/** Remembers what a save looked like when it was taken. */
class SaveMonitor {
  private readonly playback: Playback;
  private readonly save: SaveHandle;
  private readonly savedAt: number;
  private readonly digest: string;
  private readonly asTaken: Snapshot | undefined;

  constructor(playback: Playback, save: SaveHandle) {
    this.playback = playback;
    this.save = save;
    this.savedAt = playback.frame;
    this.digest = this.digestNow();
    this.asTaken = playback.script.keep && snapshot(save.saved);
  }

  private digestNow(): string {
    return this.playback.game.saveDigester.hex(this.save.saved);
  }

  changed(by: SaveChanged['by']): PlayResult {
    if (this.digestNow() === this.digest) return undefined;
    const states = this.asTaken && ([this.asTaken, snapshot(this.save.saved)] as const);
    const { savedAt, playback } = this;
    return {
      ending: { kind: 'save-changed', frame: playback.frame, savedAt, by, ...(states && { states }) },
    };
  }
}

function recordAgain(playback: Playback, { world }: WorldHandle): void {
  if (!playback.script.observesOnce && !playback.log.isUnchanged(world)) playback.record(world);
}

/**
 * Every rollback goes on in the world that the one before it loaded. What a save loses stays lost, so one
 * run tries many save frames, each with the rest of the case for its fault to show in.
 */
export async function playRolledBack(
  playback: Playback,
  { rollbacks, local }: PlayMode<'rolled-back'>,
): Promise<PlayResult> {
  let handle = await playback.create();
  playback.record(handle.world);
  let oldest: SaveMonitor | undefined;
  let newest: SaveMonitor | undefined;
  const anyChanged = (by: SaveChanged['by']) =>
    newest?.changed(by) ?? (oldest === newest ? undefined : oldest?.changed(by));
  let changedBy: SaveChanged['by'] = 'its world';
  const own = playback.script.case;
  const isJoined = local !== undefined;

  for (const [index, { frame, hook, detours }] of rollbacks.entries()) {
    const player = isJoined && index % 2 === 0 ? { ...own, local } : own;
    await playback.advance(handle, frame);
    if (playback.isCut) break;
    if (!canSave(playback, handle)) continue;
    const stale = anyChanged(changedBy);
    if (stale) return stale;
    const taken = await save(playback, handle);
    const overwritten = anyChanged('a later save');
    if (overwritten) return overwritten;
    newest = new SaveMonitor(playback, taken);
    oldest ??= newest;
    changedBy = 'its world';
    // With nothing to load, the state is compared as `save` has left it.
    if (detours.length === 0) recordAgain(playback, handle);
    for (const detour of detours) {
      await playback.detour(handle, detour);
      // The old world goes first, so that a game with room for one world at a time can load too.
      if (hook === 'load' || isJoined) await playback.dispose(handle);
      const changed = newest.changed(changedBy);
      if (changed) return changed;
      if (hook === 'loadInto' && isJoined) handle = await playback.create(player);
      const loaded =
        hook === 'load' ? await load(playback, taken, player) : await loadInto(playback, handle, taken);
      if (loaded.world === undefined && handle.world !== undefined) {
        throw new Refusal(
          '`load` returned nothing; it must return the new world (`loadInto` restores in place)',
        );
      }
      handle = loaded;
      changedBy = 'a loaded world';
      recordAgain(playback, handle);
    }
  }
  await playback.advance(handle, playback.lastFrame);
  playback.hooks.finish(handle.world);
  return anyChanged(changedBy);
}
