import type { RecordedCalls } from '../../protocol/experiment.ts';
import type { Attempt } from '../trial/trial-runner.ts';

/** A call of the first run, by its place among `calls`, and what it gave in the second. */
export interface DifferingCall {
  /** Among all the calls with its key. */
  readonly index: number;
  readonly calls: RecordedCalls;
  readonly offset: number;
  readonly actual: unknown;
}

/** In the order of the second run. */
export function listDiffering({ first, second }: Pick<Attempt, 'first' | 'second'>): DifferingCall[] {
  const byKey = new Map<string, RecordedCalls[]>();
  for (const calls of first.observations?.calls ?? []) {
    const known = byKey.get(calls.key);
    if (known) known.push(calls);
    else byKey.set(calls.key, [calls]);
  }
  return (second?.observations?.differing ?? []).flatMap(({ key, index, result }) => {
    let offset = index;
    for (const calls of byKey.get(key) ?? []) {
      if (offset < calls.results.length) return { index, calls, offset, actual: result };
      offset -= calls.results.length;
    }
    return [];
  });
}
