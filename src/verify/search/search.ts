import { type Context, startBudget } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import type { CaseProvider, DrawnCase } from './provider.ts';
import type { SearchState } from './state.ts';
import { SearchWorker } from './worker.ts';

/**
 * Plays cases until they, the time or the checks that have not failed run out. Says whether it was the time. No case is
 * started after `timeMs`, but for the one with `firstOrdinal`.
 */
export async function search(
  context: Context,
  cases: CaseProvider,
  settings: SearchSettings,
  state: SearchState,
  { timeMs = Infinity, firstOrdinal = 0, onCase = () => {} } = {},
): Promise<{ outOfTime: boolean }> {
  const isSpent = startBudget(context, timeMs);
  const workers = Array.from({ length: settings.workers }, () => new SearchWorker(context, settings, state));
  const idle = [...workers];
  const busy = new Set<Promise<unknown>>();
  const errors: unknown[] = [];
  let outOfTime = false;

  const isWanted = () => errors.length === 0 && settings.checks.some((check) => state.findings.isOpen(check));

  async function play(worker: SearchWorker, batch: DrawnCase[]): Promise<void> {
    for await (const { drawn, first } of worker.play(batch)) {
      cases.observe?.(drawn, first);
      onCase();
    }
    idle.push(worker);
  }

  try {
    for (let batchSize = 1; ; ) {
      // The next cases are generated while the workers are still playing.
      const batch = await cases.next(batchSize, isWanted);
      // A worker that has failed meanwhile is neither idle nor busy.
      if (idle.length === 0 && errors.length === 0) await Promise.race(busy);
      const [worker, ordinal] = [idle.pop(), batch[0]?.ordinal];
      if (!worker || ordinal === undefined || errors.length > 0) break;
      if (!settings.checks.some((check) => state.findings.isOpen(check, ordinal))) break;
      outOfTime = ordinal !== firstOrdinal && isSpent();
      if (outOfTime) break;
      ({ batchSize } = worker);
      const playing = play(worker, batch)
        .catch((error) => errors.push(error))
        .finally(() => busy.delete(playing));
      busy.add(playing);
      // Let the worker send its runs off first.
      await new Promise((resolve) => setImmediate(resolve));
    }
  } finally {
    await Promise.all(busy);
    await Promise.all(workers.map((worker) => worker.close()));
  }
  if (errors.length > 0) throw errors[0];
  return { outOfTime };
}
