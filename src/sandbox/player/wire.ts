import type { Json } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { WireLoss } from '../../protocol/trace.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { isObject } from '../../state/kinds.ts';
import { snapshot } from '../../state/snapshot.ts';
import { atOnce } from '../play-hooks.ts';
import { accessAt } from './carry.ts';
import { copyJson } from './inputs.ts';
import type { Playback } from './playback.ts';

const MAX_FIELDS = 50;

/** Names the fields that differ, far more quickly than a diff shows them. */
function outlineLosses(sent: unknown, received: unknown): string {
  if (!isObject(sent) || !isObject(received)) return Object.is(sent, received) ? '' : '!';
  const [before, after] = [sent, received] as [Record<string, unknown>, Record<string, unknown>];
  let outline = Array.isArray(sent) === Array.isArray(received) ? '' : '!';
  for (const key in before) {
    const below = outlineLosses(before[key], after[key]);
    if (below) outline += `${key}(${below})`;
  }
  for (const key in after) if (!(key in before) && after[key] !== undefined) outline += `${key}+`;
  return outline;
}

function withFieldsOf(sent: Json, received: unknown, paths: readonly string[]): unknown {
  if (paths.includes('')) return copyJson(sent);
  for (const path of paths) accessAt(received, path)?.write(accessAt(copyJson(sent), path)?.read());
  return received;
}

/** Gives the function that makes of an input what `step` gets. `moves` is asked about the input as it was sent. */
export function throughWire(playback: Playback): (sent: Json) => Json {
  const { simulation, script } = playback;
  const { experiment } = script;
  const losses: WireLoss[] = [];
  const outlines = new Set(['']);

  function noteLosses(sent: Json, received: unknown): void {
    for (const difference of diffSnapshots(snapshot(sent), snapshot(received), MAX_FIELDS).differences) {
      const known = losses.findIndex(({ path }) => path === difference.path);
      const loss = { ...difference, frame: playback.frame };
      if (known >= 0 && experiment) losses[known] = loss;
      else if (known < 0 && losses.length < MAX_FIELDS) losses.push(loss);
      playback.notes.wireLosses = losses;
    }
  }

  return (sent) => {
    playback.enter('wire');
    const received = atOnce('`wire`', simulation.wire?.(copyJson(sent)));
    const outline = outlineLosses(sent, received);
    // A search needs one example of each loss, and an experiment the last.
    if (experiment ? outline !== '' : outlines.size < outlines.add(outline).size) noteLosses(sent, received);
    const input = withFieldsOf(sent, received, experiment?.unwired ?? []);
    if (input === undefined)
      throw new Refusal('`wire` returned nothing; it must return the input as a peer gets it');
    return input as Json;
  };
}
