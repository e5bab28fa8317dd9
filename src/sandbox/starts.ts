import type { CaseStart, StartingSave } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Start } from '../contract/simulation.ts';
import { fromBase64 } from '../state/base64.ts';
import { copyJson } from './player/inputs.ts';
import type { LoadedGame } from './player/loaded-game.ts';

type Game = Pick<LoadedGame, 'simulation' | 'usualLocal'>;

/** What `create` and `load` are given. Each gets a copy of `local`, since games keep it and change it. */
export function startFor({ usualLocal }: Game, { level, seed, local = usualLocal, tape }: CaseStart): Start {
  return { level, seed, ...(local !== undefined && { local: copyJson(local) }), ...(tape && { tape }) };
}

async function joinLate({ simulation }: Game, start: Start, save: StartingSave): Promise<unknown> {
  const saved = 'bytes' in save ? fromBase64(save.bytes) : copyJson(save.data);
  if (simulation.load) return simulation.load(saved, start);
  if (!simulation.loadInto)
    throw new Refusal(
      `the case starts from a save of frame ${save.frame}, so it needs \`load\` or \`loadInto\``,
    );
  const world = await simulation.create(start);
  await simulation.loadInto(world, saved);
  return world;
}

/** Makes a case's world. Await the result if it is a promise. */
export function createWorld(game: Game, start: CaseStart): unknown {
  const given = startFor(game, start);
  return start.save ? joinLate(game, given, start.save) : game.simulation.create(given);
}
