import { type Json, sameJson } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { WireLoss } from '../../protocol/trace.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { snapshot } from '../../state/snapshot.ts';
import { atOnce } from '../play-hooks.ts';
import { isThenable } from '../thenable.ts';
import { accessAt } from './carry.ts';
import { copyJson } from './inputs.ts';
import type { Playback } from './playback.ts';

const MAX_FIELDS = 50;
/** Listing what differs is slow. A search needs only some examples, and an experiment all of them. */
const MAX_LISTED_INPUTS = 16;

function withFieldsOf(sent: Json, received: unknown, paths: readonly string[]): unknown {
  if (paths.includes('')) return copyJson(sent);
  for (const path of paths) accessAt(received, path)?.write(accessAt(copyJson(sent), path)?.read());
  return received;
}

/** `moves` is asked about the input as it was sent, and `step` gets whatever `wire` has made of it. */
export async function playWired(playback: Playback): Promise<undefined> {
  const { simulation, script } = playback;
  const { experiment } = script;
  const losses: WireLoss[] = [];
  let inputsLeft = experiment ? Infinity : MAX_LISTED_INPUTS;

  function noteLosses(sent: Json, received: unknown): void {
    for (const difference of diffSnapshots(snapshot(sent), snapshot(received), MAX_FIELDS).differences) {
      const known = losses.findIndex(({ path }) => path === difference.path);
      const loss = { ...difference, frame: playback.frame };
      if (known >= 0 && experiment) losses[known] = loss;
      else if (known < 0 && losses.length < MAX_FIELDS) losses.push(loss);
      playback.notes.wireLosses = losses;
    }
  }

  const { world } = await playback.create();
  playback.record(world);
  while (playback.frame < playback.lastFrame) {
    playback.frame++;
    const sent = playback.nextInput(world);
    playback.enter('wire');
    const received = atOnce('`wire`', simulation.wire?.(copyJson(sent)));
    if (!sameJson(sent, received) && inputsLeft-- > 0) noteLosses(sent, received);
    const input = withFieldsOf(sent, received, experiment?.unwired ?? []);
    if (input === undefined)
      throw new Refusal('`wire` returned nothing; it must return the input as a peer gets it');
    const result = playback.step(world, input as Json);
    if (isThenable(result)) await result;
    playback.record(world);
  }
  playback.hooks.finish(world);
}
