import type { ExploreRequest, ExplorerSetup } from '../../protocol/exploration.ts';
import type { ExploredGame } from './driver.ts';
import { Explorer } from './explorer.ts';
import { findShortcut } from './shortcut.ts';
import { survey } from './survey.ts';

/** A process is one explorer. Its sources are held, so it must take part in no check. */
let explorer: Explorer | undefined;

export function answerExploreRequest(game: ExploredGame, request: ExploreRequest): Promise<unknown> {
  if (request.type === 'survey') return survey(game, request.case);
  if (request.type === 'shortcut') return findShortcut(game, request);
  explorer ??= new Explorer(game, request.round.setup as ExplorerSetup);
  return explorer.round(request.round);
}
