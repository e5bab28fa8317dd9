import { PAGE_FRAME_MS } from '../../contract/validate-page.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { InputCursor } from './inputs.ts';
import type { PageHooks } from './loaded-game.ts';
import type { Playback, PlayResult } from './playback.ts';

/** A page has stalled when it has taken no step in this many display frames. */
const STALL_LIMIT = 2000;
/** A display frame of this share of a step makes at most one. */
const SHORT_FRAME = 0.25;

/** Plays straight, and gives the steps that the page had taken in each frame. */
async function countSteps(playback: Playback, page: PageHooks): Promise<number[]> {
  const handle = await playback.create();
  playback.record(handle.world);
  const steps = [page.steps() ?? 0];
  while (playback.frame < playback.lastFrame) {
    await playback.advance(handle, playback.frame + 1);
    steps.push(page.steps() ?? 0);
  }
  await playback.dispose(handle);
  return steps;
}

/** The least time that a step can have taken. */
function shortestStepMs(steps: readonly number[]): number {
  let [shortest, last] = [Infinity, 0];
  for (let frame = 1; frame < steps.length; frame++) {
    const taken = (steps[frame] as number) - (steps[frame - 1] as number);
    if (taken <= 0) continue;
    shortest = Math.min(shortest, ((frame - last) * PAGE_FRAME_MS) / taken);
    last = frame;
  }
  return Math.min(shortest, PAGE_FRAME_MS);
}

/**
 * A page's loop cannot be stopped between two steps. So it is first played straight, to learn at which step each input
 * begins. Then display frames are cut short to end at those steps, and it is compared wherever both runs have one end.
 */
export async function playPacedPage(
  playback: Playback,
  page: PageHooks,
  { elapsedMs }: PlayMode<'paced'>,
): Promise<PlayResult> {
  const steps = await countSteps(playback, page);
  const stepMs = shortestStepMs(steps);
  playback.frame = 0;
  playback.experiment?.forgetWrites();
  const { world } = await playback.create();
  playback.experiment?.watchField(-1, world);
  const inputs = new InputCursor(playback.script.case.inputs);
  const compareAt = async (frame: number) => {
    playback.frame = frame;
    await page.noteFrame();
    playback.record(world);
  };
  let [from, displayed] = [0, 0];
  for (const { frames } of playback.script.case.inputs) {
    const to = from + frames;
    const target = steps[to] as number;
    playback.enter('loop', from + 1);
    for (let frame = from; frame < to; frame++) await page.press(inputs.next());
    // While a game is paused, only its time can say how long the input lasts.
    let idleMs = target === steps[from] ? frames * PAGE_FRAME_MS : 0;
    for (
      let taken = page.steps() ?? 0, waited = 0;
      (taken < target || idleMs > 0) && waited < STALL_LIMIT;
    ) {
      const wantedMs = elapsedMs[displayed++ % elapsedMs.length] as number;
      const roomMs = idleMs > 0 ? idleMs - stepMs : (target - taken - 1) * stepMs;
      const frameMs = Math.min(wantedMs, Math.max(roomMs, SHORT_FRAME * stepMs));
      playback.enter('loop', Math.min(playback.frame + 1, to));
      await page.display(frameMs);
      const before = taken;
      taken = page.steps() ?? 0;
      waited = taken === before && idleMs === 0 ? waited + 1 : 0;
      idleMs = idleMs > stepMs + frameMs ? idleMs - frameMs : 0;
      const frame = taken > before && taken < target ? steps.indexOf(taken, playback.frame + 1) : -1;
      if (frame > from && frame < to) await compareAt(frame);
    }
    await compareAt(to);
    from = to;
  }
  return undefined;
}
