import { countFrames } from '../../contract/case.ts';
import { type PlayMode, variationIn } from '../../protocol/play-modes.ts';
import { isThenable } from '../thenable.ts';
import type { Playback, WorldHandle } from './playback.ts';
import { askProperty } from './property.ts';
import { throughWire } from './wire.ts';

/** In a window of another size the same position of the pointer is another input, so the run ends before the first. */
function lastComparableFrame({ game, script }: Playback, local: unknown): number {
  if (!game.page || local === undefined || game.page.hasUsualSize(local)) return Infinity;
  const { inputs } = script.case;
  const at = inputs.findIndex(({ input }) => Object.values(Object(input)).some(Array.isArray));
  return at < 0 ? Infinity : countFrames(inputs.slice(0, at));
}

/** A frame is compared as its step has left it, so what `view` writes shows from the next frame on. */
async function view(playback: Playback, { world }: WorldHandle): Promise<void> {
  const undo = playback.game.probes?.otherWorld();
  playback.enter('view');
  const result = playback.simulation.view?.(world);
  if (isThenable(result)) await result;
  undo?.();
  playback.experiment?.noteFrame(playback.frame, world);
}

async function turn(playback: Playback, { world }: WorldHandle): Promise<void> {
  await playback.aside(() => {
    playback.enter('timer');
    return playback.game.runtime.turn();
  });
  if (playback.script.experiment && !playback.log.isUnchanged(world))
    playback.observations.changedAfterFrame ??= playback.frame;
}

/** Plays one world from its start to its end, with whichever variations the mode has. */
export async function playVaried(playback: Playback, mode: PlayMode): Promise<undefined> {
  const hostile = variationIn(mode, 'hostile');
  const { local } = variationIn(mode, 'other-player') ?? {};
  const { frames: viewed = [] } = variationIn(mode, 'viewed') ?? {};
  const turnEvery = hostile?.turnEvery ?? 0;
  if (hostile) playback.game.runtime.setConditions(hostile);
  if (variationIn(mode, 'wired')) playback.send = throughWire(playback);
  const handle = await playback.create({ ...playback.script.case, ...(local !== undefined && { local }) });
  playback.record(handle.world);
  const comparable = lastComparableFrame(playback, local);
  for (let views = 0, turnsAt = turnEvery > 0 ? 0 : Infinity; ; ) {
    for (; (viewed[views] ?? Infinity) <= playback.frame; views++) await view(playback, handle);
    if (playback.frame >= Math.min(comparable, playback.lastFrame)) break;
    if (playback.frame === turnsAt) {
      await turn(playback, handle);
      turnsAt += turnEvery;
    }
    await playback.advance(handle, Math.min(comparable, turnsAt, viewed[views] ?? Infinity));
  }
  playback.hooks.finish(handle.world);
  const { property } = playback.script;
  if (property !== undefined)
    Object.assign(playback.notes, await askProperty(playback, property, handle.world));
}
