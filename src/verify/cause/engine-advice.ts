import type { Context } from '../context.ts';
import type { Cause, Failed } from '../results/report.ts';
import { GAME_ENGINES } from './engine-table.ts';

function advised({ code, lines }: Context, cause: Cause): Cause {
  const { file = '', line = 0, kind, name = '', via } = cause;
  const own = [...new Set(code?.blocks.map((block) => block.file))];
  const engine = own.includes(file) ? undefined : GAME_ENGINES.find((one) => one.file.test(file));
  // The line that starts the engine leads to all that it reads on the way.
  const isCalled = via !== undefined && !(kind === 'wall-clock' && name !== 'Date.now');
  const advice = engine?.advice.find(
    (one) =>
      one.kinds.includes(kind) &&
      one.name?.test(name) !== false &&
      one.line?.test(lines.lines(file)[line - 1] ?? '') !== false &&
      (one.isCalled ?? isCalled) === isCalled,
  );
  if (!engine || !advice) return cause;
  const setting = via ?? own.map((one) => lines.findLine(engine.start, { file: one, line: 1 })).find(Boolean);
  return {
    ...cause,
    engine: engine.name,
    fix: advice.fix,
    ...(advice.code && { code: advice.code }),
    ...(setting && { via: setting }),
  };
}

/**
 * Gives each cause in a game engine that engine's own advice, and the user's line that starts the engine if no other leads
 * there. Call it last, since a cause is held and told from others by its `via`.
 */
export function addEngineAdvice(context: Context, faults: Iterable<Failed>): void {
  for (const fault of new Set(faults)) {
    if (fault.cause) fault.cause = advised(context, fault.cause);
    if (fault.otherCauses) fault.otherCauses = fault.otherCauses.map((cause) => advised(context, cause));
  }
}
