import type { ExploreRequest, ExplorerSetup } from '../../protocol/exploration.ts';
import type { ExploredGame } from './driver.ts';
import { Explorer } from './explorer.ts';
import { findShortcut } from './shortcut.ts';
import { survey } from './survey.ts';

/** A loaded game has one explorer. Its sources are held, so it must take part in no check. */
const explorers = new WeakMap<ExploredGame, Explorer>();

export function answerExploreRequest(game: ExploredGame, request: ExploreRequest): Promise<unknown> {
  if (request.type === 'survey') return survey(game, request.case);
  if (request.type === 'shortcut') return findShortcut(game, request);
  const explorer = explorers.get(game) ?? new Explorer(game, request.round.setup as ExplorerSetup);
  explorers.set(game, explorer);
  return explorer.round(request.round);
}
