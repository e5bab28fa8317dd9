import type { Json } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { WireLoss } from '../../protocol/trace.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { formatPath } from '../../state/path.ts';
import { snapshot } from '../../state/snapshot.ts';
import { atOnce } from '../play-hooks.ts';
import { accessAt } from './carry.ts';
import { copyJson, findChanges } from './inputs.ts';
import type { Playback } from './playback.ts';

const MAX_FIELDS = 50;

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
  const changedPaths = new Set<string>();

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
    const paths = findChanges(sent, received).map(formatPath);
    // A search needs one example of each loss, and an experiment the last.
    if (paths.some((path) => experiment || !changedPaths.has(path))) noteLosses(sent, received);
    for (const path of paths) changedPaths.add(path);
    const input = withFieldsOf(sent, received, experiment?.unwired ?? []);
    if (input === undefined)
      throw new Refusal('`wire` returned nothing; it must return the input as a peer gets it');
    return input as Json;
  };
}
