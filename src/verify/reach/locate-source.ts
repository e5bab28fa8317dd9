import type { StackFrame } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import type { Context, SourceLocator } from '../context.ts';

/** The line of a source's call. If that is in a library or in one of the user's helpers, `via` is the call that led there. */
export function locateSource(
  { lines, code }: Context,
  stack: readonly StackFrame[],
): ReturnType<SourceLocator['locate']> {
  const found = lines.locate(stack);
  const calls = found?.via
    ? []
    : (code?.sources.filter((source) => source.via && isSameLine(source, found)) ?? []);
  for (const frame of calls.length > 0 ? stack.slice(1) : []) {
    const via = lines.locate([frame]);
    if (found && via && calls.some((call) => isSameLine(call.via, via))) return { ...found, via };
  }
  return found;
}
