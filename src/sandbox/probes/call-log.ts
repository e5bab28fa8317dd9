import type { FirstResults, Observations, RecordedCalls } from '../../protocol/experiment.ts';

const MAX_CALLS = 500_000;
export const MAX_NOTES = 50_000;
/** Past those limits, this many calls of each key are still noted, so that one busy line leaves room for the others. */
const FIRST_CALLS = 1000;

const hasRoom = (used: number, most: number, index: number) => used < (index < FIRST_CALLS ? 2 * most : most);

/** The calls of one key: how many this run has made, and what the first run's gave. */
interface Given {
  count: number;
  readonly results: unknown[];
}

/** The results of one run's watched calls. A first run records them, and a second compares its own with those. */
export class CallLog {
  private readonly observations: Observations;
  private readonly given = new Map<string, Given>();
  private readonly recorded = new Map<string, { count: number; latest: RecordedCalls }>();
  private recordedCount = 0;

  constructor(first: readonly FirstResults[], observations: Observations) {
    this.observations = observations;
    for (const { key, results } of first) this.given.set(key, { count: 0, results });
  }

  /** Says whether it was kept. A call with no site is pure, so its key is kept once. */
  record(key: string, site: string | undefined, frame: number, shown: string[], result: unknown): boolean {
    const known = this.recorded.get(key);
    const count = known?.count ?? 0;
    if (
      site === undefined
        ? known || this.recordedCount >= MAX_CALLS
        : !hasRoom(this.recordedCount, MAX_CALLS, count)
    )
      return false;
    this.recordedCount++;
    // A worker thread sends its notes off as it makes them.
    if (
      known &&
      this.observations.calls.length > 0 &&
      known.latest.site === site &&
      known.latest.frame === frame
    ) {
      known.latest.results.push(result);
      known.count++;
      return true;
    }
    const latest = { key, ...(site !== undefined && { site }), frame, arguments: shown, results: [result] };
    this.observations.calls.push(latest);
    this.recorded.set(key, { count: count + 1, latest });
    return true;
  }

  /** Notes whether this result differs from the first run's, and gives that one if so. */
  compare(key: string, result: unknown, isPure: boolean): { result: unknown } | undefined {
    const given = this.given.get(key);
    if (!given) return undefined;
    const { results } = given;
    const count = given.count++;
    // Engines call a comparator different numbers of times, so a pure call may be made more often than in the first run.
    const index = isPure ? Math.min(count, results.length - 1) : count;
    if (index >= results.length || Object.is(results[index], result)) return undefined;
    const { differing } = this.observations;
    if (index === count && hasRoom(differing.length, MAX_NOTES, index))
      differing.push({ key, index, result });
    return { result: results[index] };
  }
}
