import type { Trace } from '../../protocol/trace.ts';
import { describeIgnoreChange } from './no-verdict.ts';

/** A note for a run whose digests are the file's although `ignore` has changed. They may be so only because it has. */
export function describeIgnoreEffect(
  before: readonly string[],
  after: readonly string[],
  trace: Trace,
): string {
  const changed = `\`ignore\` has changed since it was made (${describeIgnoreChange(before, after)})`;
  const { unmatchedIgnores, ending } = trace;
  if (!unmatchedIgnores || ending.kind !== 'completed') return `${changed}.`;
  const hiding = after.filter((path) => !before.includes(path) && !unmatchedIgnores.includes(path));
  if (hiding.length > 0)
    return `${changed}, so today's state was compared without ${hiding.map((path) => `\`${path}\``).join(', ')}.`;
  // What a removed path left out of the file's states is not known.
  return before.every((path) => after.includes(path)) ? `${changed}, to no effect here.` : `${changed}.`;
}
