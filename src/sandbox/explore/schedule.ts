import { type Case, type CaseStart, isSameStart } from '../../contract/case.ts';
import { type SearchContext, StartSearch } from './start-search.ts';

/** Searches that are kept at once. */
const MOST_SEARCHES = 12;
/** The cells of all their archives together. */
const MOST_CELLS = 200_000;
/** A start that is waiting gets its turn once every search has gone this long without getting further. */
const TURN_WORK = 300_000;
/** A search makes way for another seed after this much work without getting further, or as much as it took to get there. */
const GIVE_UP_WORK = 20_000_000;
/** Searches after the first of each level try other sizes of bucket, which suit some games better. */
const BUCKETS = [6, 12, 24, 48];
const MOST_REMEMBERED_CASES = 200;

const idleWork = ({ spent, spentAtLastGain }: StartSearch) => spent - spentAtLastGain;

/** Shares the work out among levels and seeds, and hands each search the known cases of its start. */
export class Schedule {
  private readonly context: SearchContext;
  private readonly starts: readonly CaseStart[];
  private readonly searches: StartSearch[] = [];
  private readonly waiting: CaseStart[];
  /** Cases that their search has yet to follow. */
  private known: Case[] = [];
  /** The latest cases that were followed or found. */
  private readonly remembered: Case[] = [];
  private restarts = 0;

  constructor(context: SearchContext, starts: readonly CaseStart[]) {
    this.starts = starts;
    this.context = context;
    this.waiting = [...starts];
  }

  get hasWaiting(): boolean {
    return this.waiting.length > 0;
  }

  /** Those of a start that is neither searched nor waiting are dropped. */
  addKnown(cases: readonly Case[]): void {
    const starts = [...this.searches.map(({ start }) => start), ...this.waiting];
    this.known = [...this.known, ...cases].filter((one) => starts.some((start) => isSameStart(start, one)));
  }

  takeKnown({ start }: StartSearch): Case | undefined {
    const at = this.known.findIndex((one) => isSameStart(one, start));
    const taken = at < 0 ? [] : this.known.splice(at, 1);
    this.remember(taken);
    return taken[0];
  }

  remember(cases: readonly Case[]): void {
    const { remembered } = this;
    remembered.push(...cases);
    if (remembered.length > MOST_REMEMBERED_CASES)
      remembered.splice(0, remembered.length - MOST_REMEMBERED_CASES);
  }

  /** Throws away every search, and goes on from the remembered cases. */
  startOver(): void {
    this.waiting.unshift(...this.searches.splice(0).map(({ start }) => start));
    this.addKnown(this.remembered.splice(0));
  }

  private open(start: CaseStart): StartSearch {
    const { searches, context } = this;
    const search = new StartSearch(
      context,
      start,
      this.restarts > 0 ? { buckets: context.random.pick(BUCKETS) } : {},
    );
    if (searches.length === MOST_SEARCHES) searches.sort((a, b) => idleWork(a) - idleWork(b)).pop();
    searches.push(search);
    return search;
  }

  private makeRoom(): void {
    const archives = this.searches.map(({ runs }) => runs.archive);
    if (archives.reduce((sum, { size }) => sum + size, 0) > MOST_CELLS)
      archives.reduce((a, b) => (a.size >= b.size ? a : b)).shrink();
  }

  /** The search that has got further most lately, or a new one. */
  next(): StartSearch {
    this.makeRoom();
    const { searches, waiting, known, context, starts } = this;
    const starting = searches.find(
      ({ start, isCalibrated }) => !isCalibrated || known.some((one) => isSameStart(one, start)),
    );
    if (starting) return starting;
    const best = searches.reduce((a, b) => (a && idleWork(a) <= idleWork(b) ? a : b), searches[0]);
    if (!best || (waiting.length > 0 && idleWork(best) > TURN_WORK))
      return this.open(waiting.shift() as CaseStart);
    if (idleWork(best) < Math.max(GIVE_UP_WORK / Math.sqrt(searches.length), best.spentAtLastGain))
      return best;
    searches.splice(searches.indexOf(best), 1);
    const { level } = starts[++this.restarts % starts.length] as CaseStart;
    return this.open({ level, seed: context.random.uint32() });
  }
}
