import type { Case } from '../../contract/case.ts';
import type { Trace } from '../../protocol/trace.ts';
import { type CaseDraw, type Cases, EDGE_SEEDS } from '../generate/cases.ts';
import type { SearchSettings } from '../settings.ts';

export interface DrawnCase {
  readonly case: Case;
  readonly draw: CaseDraw;
  /** Its place in this search, from 0. */
  readonly ordinal: number;
  /** Only those that are `generated` count as cases. One that is `brief` is only there to play its level or its seed. */
  readonly kind: 'generated' | 'brief' | 'explored';
}

/** The ordinal of the first explored case. A generated case that fails in the same way is reported before any of them. */
export const FIRST_EXPLORED = 2 ** 32;

/** Where a search gets its cases. */
export interface CaseProvider {
  /**
   * Up to `count` cases. None ends the search. It is asked while earlier cases are still playing.
   * One that has to wait for its cases gives up once `isWanted` says no.
   */
  next(count: number, isWanted?: () => boolean): Promise<DrawnCase[]>;
  /** Told how each case's first run went, so that it can choose later cases by that. */
  observe?(drawn: DrawnCase, first: Trace): void;
}

/** The cases for the edge seeds come between the two. They have the usual length, and the index of a late case. */
const FIRST_EDGE = 2 ** 31;
const EDGE_FRAMES = 600;
const LATE_VISIT = 100_001;

const BRIEF = { levels: 1000, frames: 60 };

/** The part of the settings that says which cases are this shard's. */
export type Share = Pick<SearchSettings, 'runs' | 'shard'>;

export function casesInShard({ runs, shard }: Share): number {
  return Math.max(0, Math.ceil((runs - shard.index + 1) / shard.count));
}

/** Hands out the cases with these ordinals, in order. */
function inOrder(
  from: number,
  to: number,
  drawAt: (ordinal: number) => Promise<DrawnCase>,
): CaseProvider['next'] {
  let next = from;
  return (count) => Promise.all(Array.from({ length: Math.min(count, to - next) }, () => drawAt(next++)));
}

const indexAt = ({ shard }: Share, ordinal: number) => ordinal * shard.count + shard.index - 1;

/** One shard's generated cases, in order, and then a brief play of each of its levels that they left out. */
export class GeneratedCases {
  private readonly cases: Cases;
  private readonly share: Share;
  /** One more than the highest ordinal that has been played. */
  played: number;
  private readonly edgeSeeds: readonly number[];
  private edgesPlayed = 0;

  constructor(cases: Cases, share: Share, played = 0, takesSeeds = false) {
    this.edgeSeeds = takesSeeds && share.shard.index === 1 ? EDGE_SEEDS : [];
    this.played = played;
    this.cases = cases;
    this.share = share;
  }

  private async drawAt(ordinal: number, maxFrames?: number): Promise<DrawnCase> {
    const draw = await this.cases.draw(indexAt(this.share, ordinal), maxFrames);
    return { case: draw.case(), draw, ordinal, kind: maxFrames === undefined ? 'generated' : 'brief' };
  }

  private upTo(last: number, maxFrames?: number): CaseProvider {
    return {
      next: inOrder(this.played, last, (ordinal) => this.drawAt(ordinal, maxFrames)),
      observe: ({ ordinal }) => {
        this.played = Math.max(this.played, ordinal + 1);
      },
    };
  }

  /** Those that have not been played yet, among the shard's first `most`. */
  remaining(most = Infinity): CaseProvider {
    return this.upTo(Math.min(most, casesInShard(this.share)));
  }

  /** Case n has level n, so these are the cases that would have come next. Edge seeds that time left out follow. */
  briefPlays(): CaseProvider {
    const runs = Math.min(this.cases.levels.length, BRIEF.levels);
    return this.withEdgeSeeds(this.upTo(casesInShard({ ...this.share, runs }), BRIEF.frames), BRIEF.frames);
  }

  /** The cases of `provider`, and then one for each edge seed that has not had its own yet. */
  withEdgeSeeds(provider: CaseProvider, frames = EDGE_FRAMES): CaseProvider {
    const { edgeSeeds } = this;
    const edges = inOrder(FIRST_EDGE + this.edgesPlayed, FIRST_EDGE + edgeSeeds.length, async (ordinal) => {
      const index = LATE_VISIT + ordinal - FIRST_EDGE;
      const draw = await this.cases.draw(index, frames, edgeSeeds[ordinal - FIRST_EDGE]);
      return { case: draw.case(), draw, ordinal, kind: 'brief' };
    });
    return {
      next: async (count) => {
        const own = await provider.next(count);
        return own.length > 0 ? own : edges(count);
      },
      observe: (drawn, first) => {
        if (drawn.ordinal < FIRST_EDGE) provider.observe?.(drawn, first);
        else this.edgesPlayed++;
      },
    };
  }

  /** This shard's levels that nothing has played. */
  unplayedLevels(): string[] {
    const { levels } = this.cases;
    const count = casesInShard({ ...this.share, runs: levels.length }) - this.played;
    return Array.from(
      { length: count },
      (_, offset) => levels[indexAt(this.share, this.played + offset)] as string,
    );
  }
}
