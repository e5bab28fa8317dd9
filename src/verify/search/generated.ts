import type { SimulationInfo } from '../../contract/validate.ts';
import { USUAL_FRAMES } from '../../options/tables.ts';
import type { DrawSettings } from '../generate/case-draw.ts';
import { type Cases, EDGE_SEEDS } from '../generate/cases.ts';
import type { SearchSettings } from '../settings.ts';
import type { Cost } from './cost.ts';
import type { CaseProvider, DrawnCase } from './provider.ts';

/** The cases for the edge seeds come after all generated ones, and have the index of a late case. */
const FIRST_EDGE = 2 ** 31;
const LATE_VISIT = 100_001;
const BRIEF_FRAMES = 60;
/** A slow game gets few cases and no exploring, so one of its first goes far into the game. */
const LONG_FRAMES = 5 * USUAL_FRAMES;

/** However late it is, the case of a fault gets the time for this many of the longest plays, to see what lies behind it. */
const PLAYS_PAST_FAULT = 8;

/** The part of the settings that says which cases are this shard's. */
export type Share = Pick<SearchSettings, 'runs' | 'shard'>;

export function casesInShard({ runs, shard }: Share): number {
  return Math.max(0, Math.ceil((runs - shard.index + 1) / shard.count));
}

/** A case's place among those of all shards. */
export const indexAt = ({ index, count }: Share['shard'], ordinal: number) => ordinal * count + index - 1;

/** Examples come besides the cases that were asked for, unless there is nothing else to play. */
export const withExamples = (runs: number, examples: number, { hasOnlyExamples }: SimulationInfo) =>
  hasOnlyExamples ? Math.max(runs, examples) : runs + examples;

/** How much of the generated cases is played in one go. */
export interface Stretch {
  /** After so many, or this time, only the levels and the edge seeds that have been left out are played, briefly. */
  readonly most: number;
  readonly untilMs: number;
  /** Whether the others follow then. */
  goesOn(): boolean;
  /** No case is begun after this. */
  endMs(): number;
  /** Cases are cut short to end by then. */
  readonly isStrict: boolean;
}

/** A case that has its place, and has yet to be drawn. */
type Turn = Pick<DrawnCase, 'ordinal' | 'kind' | 'shares'> & DrawSettings & { readonly index: number };

/** One shard's generated cases in order, with a brief play of each level and each edge seed that they leave out. */
export class GeneratedCases {
  /** Whether the time kept it from playing them all. */
  outOfTime = false;
  private readonly settings: Share & Pick<SearchSettings, 'workers'>;
  private readonly cost: Cost;
  private readonly nowMs: () => number;
  private edgeSeeds: readonly number[] = [];
  private nextEdge = 0;
  private next = 0;
  private first = 0;
  /** One more than the highest ordinal that has been handed out, and that has been played. */
  private drawn = 0;
  private played = 0;
  private longOrdinal: number | undefined;

  constructor(settings: GeneratedCases['settings'], cost: Cost, nowMs: () => number) {
    this.settings = settings;
    this.cost = cost;
    this.nowMs = nowMs;
  }

  /** A round begins with the case of this ordinal, which is played however late it is. */
  goOnFrom(ordinal: number, takesSeeds: boolean): void {
    this.next = this.played = Math.min(ordinal, this.played);
    this.first = ordinal;
    this.edgeSeeds = takesSeeds && this.settings.shard.index === 1 ? EDGE_SEEDS : [];
    this.nextEdge = 0;
  }

  /** How many of this shard's examples and levels have yet to get their first case. */
  private turnsLeft({ examples, levels }: Cases): number {
    return Math.max(0, casesInShard({ ...this.settings, runs: examples.length + levels.length }) - this.next);
  }

  /** Generated cases come while it is early, then the levels and the edge seeds that they left out, and then perhaps more. */
  private choose(cases: Cases, stretch: Stretch): Turn | undefined {
    const { settings, cost, next: ordinal } = this;
    const index = indexAt(settings.shard, ordinal);
    const turnsLeft = this.turnsLeft(cases);
    const isEarly = ordinal === this.first || this.nowMs() < stretch.untilMs;
    const hasMore = index < settings.runs;
    const isPastFault = ordinal > 0 && ordinal === this.first;
    const shares = isPastFault ? 1 : Math.max(1, Math.ceil(turnsLeft / settings.workers));
    const seed = this.edgeSeeds[this.nextEdge];
    const generated = { ordinal, index, shares, kind: 'generated' } as const;
    this.outOfTime = hasMore && !isEarly;
    if (index < cases.examples.length) return { ...generated, shares: 1 };
    if (hasMore && isEarly && ordinal < stretch.most) return generated;
    if (turnsLeft > 0) return { ...generated, kind: 'brief', maxFrames: BRIEF_FRAMES };
    if (seed === undefined) return hasMore && stretch.goesOn() ? generated : undefined;
    const maxFrames = isEarly && !cost.isSlow ? USUAL_FRAMES : BRIEF_FRAMES;
    const edge = { ordinal: FIRST_EDGE + this.nextEdge, index: LATE_VISIT + this.nextEdge };
    return { ...edge, shares, kind: 'brief', maxFrames, seed };
  }

  /** Takes the next turn, with no waiting, since several workers ask. */
  private take(cases: Cases, stretch: Stretch, isWanted: (ordinal: number) => boolean): Turn | undefined {
    const turn = this.choose(cases, stretch);
    if (!turn || !isWanted(turn.ordinal)) return undefined;
    const { ordinal } = turn;
    if (ordinal !== this.first && !this.cost.fitsCase(stretch.endMs())) {
      this.outOfTime ||= ordinal < FIRST_EDGE;
      return undefined;
    }
    if (ordinal >= FIRST_EDGE) {
      this.nextEdge++;
      return turn;
    }
    if (this.cost.isSlow && this.turnsLeft(cases) === 0 && ordinal >= this.drawn)
      this.longOrdinal ??= ordinal;
    this.drawn = Math.max(this.drawn, ++this.next);
    return ordinal === this.longOrdinal ? { ...turn, frames: LONG_FRAMES } : turn;
  }

  provider(cases: Cases, stretch: Stretch): CaseProvider {
    const draw = async ({ ordinal, index, kind, shares, ...how }: Turn, lane: number) => {
      const leastMs = ordinal === this.first ? this.nowMs() + PLAYS_PAST_FAULT * this.cost.longestMs : 0;
      const time = {
        endMs: stretch.isStrict ? Math.max(stretch.endMs(), leastMs) : Infinity,
        shares,
      };
      const drawn = await cases.draw(index, {
        ...how,
        lane,
        cost: this.cost,
        time: () => this.cost.firstRunTime(time, 1),
      });
      return { case: drawn.case(), draw: drawn, ordinal, kind, ...time, isLate: leastMs > stretch.endMs() };
    };
    const left = () => Math.min(stretch.most, casesInShard(this.settings)) - this.next;
    return {
      get left() {
        return left();
      },
      next: (count, isWanted, lane) => {
        const batch: Promise<DrawnCase>[] = [];
        while (batch.length < count) {
          const taken = this.take(cases, stretch, isWanted);
          if (!taken) break;
          batch.push(draw(taken, lane));
        }
        return Promise.all(batch);
      },
      observe: ({ drawn: { ordinal } }) => {
        if (ordinal < FIRST_EDGE) this.played = Math.max(this.played, ordinal + 1);
      },
    };
  }
}
