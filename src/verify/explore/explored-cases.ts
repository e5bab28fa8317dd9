import type { Find } from '../../protocol/exploration.ts';
import type { Context } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import { describeNotAllowed } from '../results/not-allowed.ts';
import type { Cost } from '../search/cost.ts';
import { type CaseProvider, type CheckedCase, type DrawnCase, FIRST_EXPLORED } from '../search/provider.ts';
import type { Exploration } from './exploration.ts';

/** Explorers stop when this share of the time has gone, and leave the rest to the checks of their last finds. */
const EXPLORING_SHARE = 0.9;
/** Unless the user has set the time, urgent finds are checked for this long past it. */
const MOST_OVERRUN_MS = 10_000;

/** Hands out cases that were not generated: those of a corpus, and then those that explorers find. It keeps their time limit. */
export class ExploredCases implements CaseProvider {
  /** What the latest case reached. */
  news: string | undefined;
  /** For each case of the corpus that could be played only in part. */
  readonly notAllowed = new Set<string>();
  /** The cases that the time limit has kept from being checked whole. */
  readonly unchecked = { stored: 0, urgent: 0 };
  private readonly context: Context;
  private cases: Cases | undefined;
  private readonly stored = new Set<Find>();
  private readonly queue: Find[] = [];
  private readonly handedOut: Find[] = [];
  private deadlineMs = Infinity;
  private exploring: { exploration: Exploration; endMs: number; onRound(): void } | undefined;
  private nextRound: Promise<unknown> | undefined;
  /** Those of a round that has ended. They are checked also if a fault comes between. */
  private readonly arrived: Find[] = [];
  private overrunMs = 0;
  private readonly cost: Cost;
  /** Workers are answered one at a time, so that cases get their ordinals in the order in which they were found. */
  private asking: Promise<unknown> = Promise.resolve();

  constructor(context: Context, cost: Cost) {
    this.cost = cost;
    this.context = context;
  }

  /** A round begins. The cases from this ordinal on are handed out again. */
  goOnFrom(ordinal: number, cases: Cases, mayOverrun: boolean): void {
    this.overrunMs = mayOverrun ? MOST_OVERRUN_MS : 0;
    this.cases = cases;
    this.exploring = this.nextRound = undefined;
    this.queue.unshift(...this.handedOut.splice(Math.max(0, ordinal - FIRST_EXPLORED)));
    this.queue.push(...this.arrived.splice(0));
  }

  /** For `timeMs`, the cases are these of a corpus, each with its file as its news. */
  check(finds: readonly Find[], timeMs: number): void {
    this.deadlineMs = this.context.nowMs() + timeMs;
    for (const find of finds) this.stored.add(find);
    this.queue.push(...finds);
  }

  /** For `timeMs`, the cases come from these explorers. */
  explore(exploration: Exploration, timeMs: number, onRound: () => void): void {
    const nowMs = this.context.nowMs();
    this.deadlineMs = nowMs + timeMs;
    this.exploring = { exploration, endMs: nowMs + EXPLORING_SHARE * timeMs, onRound };
    this.startRound();
  }

  /** Makes the time for exploring last at least until then, also if the last round has used it up. */
  extendTo(deadlineMs: number): void {
    const { exploring } = this;
    const nowMs = this.context.nowMs();
    if (!exploring || deadlineMs <= Math.max(nowMs, this.deadlineMs)) return;
    this.deadlineMs = deadlineMs;
    exploring.endMs = Math.max(exploring.endMs, nowMs + EXPLORING_SHARE * (deadlineMs - nowMs));
    exploring.exploration.ranOutOfTime = false;
  }

  /** The next round is played while this one's finds are checked. */
  private startRound(): void {
    const { context, exploring } = this;
    if (!exploring || exploring.exploration.isOver) {
      this.nextRound = undefined;
      return;
    }
    this.nextRound = exploring.exploration
      .round(exploring.endMs - context.nowMs())
      .then((finds) => this.arrived.push(...finds));
    // It is awaited by `next`, unless the search is over by then.
    this.nextRound.catch(() => {});
  }

  /** By when a find has to be checked. */
  private endOf({ isUrgent }: Find): number {
    // Waiting for a hang has taken the time, and its case matters more than any other.
    return this.exploring?.exploration.hasLost && isUrgent ? Infinity : this.deadlineMs + this.overrunMs;
  }

  private noteUnchecked(find: Find): void {
    if (this.stored.has(find)) this.unchecked.stored++;
    else if (find.isUrgent) this.unchecked.urgent++;
  }

  get left(): number {
    return this.queue.length;
  }

  observe({ drawn, isCut }: CheckedCase): void {
    if (isCut) this.noteUnchecked(drawn.draw.find as Find);
  }

  private async draw(find: Find): Promise<DrawnCase> {
    const limit = { endMs: this.endOf(find), shares: 1 };
    const time = () => this.cost.firstRunTime(limit, 1);
    const draw = await (this.cases as Cases).adopt(find, this.handedOut.length, { time, cost: this.cost });
    const { notAllowed } = draw.notes ?? {};
    if (!this.stored.has(find)) this.news = find.news;
    else if (notAllowed?.by === 'moves')
      this.notAllowed.add(`${find.news} was not played to its end: ${describeNotAllowed(notAllowed)}`);
    const ordinal = FIRST_EXPLORED + this.handedOut.push(find) - 1;
    return { case: draw.case(), draw, ordinal, kind: 'explored', ...limit };
  }

  next(count: number, isWanted = () => true): Promise<DrawnCase[]> {
    const drawn = this.asking.then(() => this.take(count, isWanted));
    this.asking = drawn.catch(() => {});
    return drawn;
  }

  private async take(count: number, isWanted: () => boolean): Promise<DrawnCase[]> {
    const drawn: DrawnCase[] = [];
    while (drawn.length < count && isWanted()) {
      const find = this.queue.shift();
      if (find && this.cost.fitsCase(find.isUrgent ? this.endOf(find) : this.deadlineMs))
        drawn.push(await this.draw(find));
      else if (find) this.noteUnchecked(find);
      if (find) continue;
      if (drawn.length > 0 || !this.nextRound) break;
      await this.nextRound;
      this.queue.push(...this.arrived.splice(0));
      this.exploring?.onRound();
      this.startRound();
    }
    return drawn;
  }
}
