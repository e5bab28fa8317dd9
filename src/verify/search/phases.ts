import type { Context } from '../context.ts';
import type { DeepSearch } from '../explore/deep-search.ts';
import type { Cases } from '../generate/cases.ts';
import type { SearchSettings } from '../settings.ts';
import type { OverallLimit } from './overall-limit.ts';
import { casesInShard, FIRST_EXPLORED, GeneratedCases } from './provider.ts';
import { search } from './search.ts';
import type { SearchState } from './state.ts';

/** When the time is shared, this many generated cases come first, in no more than this share of it. */
const BEFORE_EXPLORING = { cases: 100, share: 1 / 3 };
/** Unless the user has set the time, a round after a fault gets at least this share of it. */
const LEAST_SHARE = 1 / 3;

/** Plays generated cases, then explores, and gives generated cases whatever time is left. */
export class Phases {
  /** Whether the time for generated cases ran out. */
  outOfTime = false;
  /** Those of the latest round. */
  generated: GeneratedCases | undefined;
  private readonly deep: DeepSearch;
  private readonly state: SearchState;
  private readonly limit: OverallLimit;
  private spentMs = 0;

  constructor(deep: DeepSearch, state: SearchState, limit: OverallLimit) {
    this.limit = limit;
    this.deep = deep;
    this.state = state;
  }

  /** Cases before the ordinal `from` have been played by an earlier round. */
  async run(
    context: Context,
    cases: Cases,
    settings: SearchSettings,
    from: number,
    onProgress: (phase: 'searching' | 'exploring') => void,
  ): Promise<void> {
    const { state, limit } = this;
    const { timeMs, explore, sharesTime, levelsMs } = settings;
    const first = Math.min(from, this.generated?.played ?? 0);
    const generated = new GeneratedCases(cases, settings, first, !settings.from && context.traits.takesSeeds);
    this.generated = generated;
    const timed = async <Result>(work: Promise<Result>) => {
      const startedMs = context.nowMs();
      return work.finally(() => {
        this.spentMs += context.nowMs() - startedMs;
      });
    };
    const leftMs = (share = 1) => share * timeMs - this.spentMs;
    const play = (most: number, ms: number) =>
      timed(
        search(context, generated.withEdgeSeeds(generated.remaining(most)), settings, state, {
          timeMs: ms,
          firstOrdinal: from,
          onCase: () => onProgress('searching'),
        }),
      );
    const playToEnd = async (ms: number) => {
      this.outOfTime = (await play(Infinity, ms)).outOfTime && generated.played < casesInShard(settings);
    };
    const goDeep = (ms: number) =>
      this.deep.run(context, cases, settings, ms, from, () => onProgress('exploring'));
    const playLeftOut = () => search(context, generated.briefPlays(), settings, state, { timeMs: levelsMs });

    if (explore && sharesTime) {
      await play(BEFORE_EXPLORING.cases, leftMs(BEFORE_EXPLORING.share));
      await timed(goDeep(leftMs()));
      await playToEnd(leftMs());
      await playLeftOut();
      return;
    }
    // A round that begins with an explored case has no generated ones to play again.
    if (from < FIRST_EXPLORED) {
      const wantedMs = sharesTime ? leftMs() : Math.max(leftMs(), LEAST_SHARE * timeMs);
      await playToEnd(limit.grant(wantedMs));
      await playLeftOut();
    }
    if (!explore) return;
    const grantedMs = limit.grant(explore.timeMs);
    await goDeep(grantedMs < explore.timeMs ? grantedMs : Infinity);
  }
}
