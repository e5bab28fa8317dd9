import { countFrames, cutCase } from '../../contract/case.ts';
import type { Find } from '../../protocol/exploration.ts';
import type { Context } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import { describeNotAllowed } from '../results/not-allowed.ts';
import { type CaseProvider, type DrawnCase, FIRST_EXPLORED } from '../search/provider.ts';
import type { Exploration } from './exploration.ts';

/** Explorers stop when this share of the time has gone, and leave the rest to the checks of their last finds. */
const EXPLORING_SHARE = 0.9;
/** The checks play a case about this many times, and compare every frame. */
const RUNS_OF_A_CASE = 12;
/** Urgent finds are checked for this long past the time limit, and a long case is cut short to end by then. */
const MOST_OVERRUN_MS = 10_000;
/** A case that is no longer than a generated one is never cut. */
const WHOLE_FRAMES = 2400;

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
  private nextRound: Promise<Find[]> | undefined;
  private roundsMs = 0;

  constructor(context: Context) {
    this.context = context;
  }

  /** A round begins. The cases from this ordinal on are handed out again. */
  goOnFrom(ordinal: number, cases: Cases): void {
    this.cases = cases;
    this.exploring = this.nextRound = undefined;
    this.queue.unshift(...this.handedOut.splice(Math.max(0, ordinal - FIRST_EXPLORED)));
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
    this.roundsMs = 0;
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
    const startedMs = context.nowMs();
    this.nextRound = exploring.exploration.round(exploring.endMs - startedMs).finally(() => {
      this.roundsMs += context.nowMs() - startedMs;
    });
    // It is awaited by `next`, unless the search is over by then.
    this.nextRound.catch(() => {});
  }

  /** As much of a find as there is time to check, going by how quickly the explorers play. */
  private fitted(find: Find): Find | undefined {
    const leftMs = this.deadlineMs - this.context.nowMs();
    const exploration = this.exploring?.exploration;
    // Waiting for a hang has taken the time, and its case matters more than any other.
    if (exploration?.hasLost && find.isUrgent) return find;
    const frames = countFrames(find.case.inputs);
    const frameMs = exploration ? (RUNS_OF_A_CASE * this.roundsMs) / Math.max(1, exploration.frames) : 0;
    const fitting = Math.max(WHOLE_FRAMES, Math.floor((leftMs + MOST_OVERRUN_MS) / frameMs));
    const isLate = leftMs < (find.isUrgent ? -MOST_OVERRUN_MS : 0);
    if (!isLate && !(fitting < frames)) return find;
    if (this.stored.has(find)) this.unchecked.stored++;
    else if (find.isUrgent) this.unchecked.urgent++;
    return isLate ? undefined : { ...find, case: cutCase(find.case, fitting) };
  }

  private async draw(find: Find, fitted: Find): Promise<DrawnCase> {
    const draw = await (this.cases as Cases).adopt(fitted, this.handedOut.length);
    const { notAllowed } = draw.notes ?? {};
    if (!this.stored.has(find)) this.news = find.news;
    else if (notAllowed?.by === 'moves')
      this.notAllowed.add(`${find.news} was not played to its end: ${describeNotAllowed(notAllowed)}`);
    return {
      case: draw.case(),
      draw,
      ordinal: FIRST_EXPLORED + this.handedOut.push(find) - 1,
      kind: 'explored',
    };
  }

  async next(count: number, isWanted = () => true): Promise<DrawnCase[]> {
    const drawn: DrawnCase[] = [];
    while (drawn.length < count && isWanted()) {
      const find = this.queue.shift();
      const fitted = find && this.fitted(find);
      if (fitted) drawn.push(await this.draw(find, fitted));
      if (find) continue;
      if (drawn.length > 0 || !this.nextRound) break;
      this.queue.push(...(await this.nextRound));
      this.exploring?.onRound();
      this.startRound();
    }
    return drawn;
  }
}
