import type { Context } from '../context.ts';
import type { DeepSearch } from '../explore/deep-search.ts';
import type { Cases } from '../generate/cases.ts';
import type { SearchSettings } from '../settings.ts';
import { GeneratedCases, type Stretch } from './generated.ts';
import type { OverallLimit } from './overall-limit.ts';
import { FIRST_EXPLORED } from './provider.ts';
import { Search } from './search.ts';
import type { SearchState } from './state.ts';

/** Generated cases that come before exploring get this share of the time, and no more than `cases` of a time that was given. */
const BEFORE_EXPLORING = { cases: 100, shareOfGiven: 1 / 3, shareOfUsual: 1 / 2 };
/** The share of the time that is kept for the plays after the search, such as the survey of sources. */
const AFTERWARDS = 0.06;
/** A round gets at least this share of the time. */
const LEAST_SHARE = 1 / 3;
/** With fewer frames than this, exploring reaches less on the depth benchmark than long generated cases do. */
const LEAST_EXPLORED_FRAMES = 100_000;

/** Plays generated cases, then explores, and gives generated cases whatever time is left. */
export class Phases {
  readonly generated: GeneratedCases;
  /** The game was too slow for exploring to be worth its usual time. */
  skippedExploring = false;
  private readonly deep: DeepSearch;
  private readonly state: SearchState;
  private readonly limit: OverallLimit;
  private startedMs: number;
  private spentMs: number;

  constructor(
    context: Context,
    settings: SearchSettings,
    deep: DeepSearch,
    state: SearchState,
    limit: OverallLimit,
  ) {
    this.generated = new GeneratedCases(settings, state.cost, context.nowMs);
    this.limit = limit;
    this.deep = deep;
    this.state = state;
    this.spentMs = settings.loadMs ?? 0;
    this.startedMs = context.nowMs() - this.spentMs;
  }

  /** The rounds from now on have the search's whole time once more. */
  renewTime({ nowMs }: Context): void {
    this.spentMs = 0;
    this.startedMs = nowMs();
  }

  private explores({ info }: Context, { explore }: SearchSettings): boolean {
    if (!explore) return false;
    const { cost } = this.state;
    const isWanted = explore.isAsked || info.hooks.includes('goals') || info.hooks.includes('progress');
    this.skippedExploring = !isWanted && cost.isSlow && cost.framesIn(explore.timeMs) < LEAST_EXPLORED_FRAMES;
    return !this.skippedExploring;
  }

  /** What a round gets of this much time. A slow game has none to spare, so there the time spent on faults counts. */
  private leftOf(ms: number, nowMs: number, { sharesTime }: SearchSettings): number {
    const { isSlow, longestMs } = this.state.cost;
    const leftMs = (1 - AFTERWARDS) * ms - (isSlow ? nowMs - this.startedMs : this.spentMs);
    const leastMs = longestMs === 0 || !(sharesTime || isSlow) ? LEAST_SHARE * ms : 0;
    return this.limit.grant(Math.max(leftMs, leastMs));
  }

  /** Cases before the ordinal `from` have been played by an earlier round. */
  async run(
    context: Context,
    cases: Cases,
    settings: SearchSettings,
    from: number,
    onProgress: (phase: 'searching' | 'exploring', frame?: number) => void,
  ): Promise<void> {
    const { state, generated, limit } = this;
    const { timeMs, explore, sharesTime, cutsCases: isStrict } = settings;
    const { info, traits } = context;
    const startedMs = context.nowMs();
    const explores = () => this.explores(context, settings);
    // Generated cases get the usual time for exploring too, if the game turns out too slow for that.
    const spareMs = explore && !explore.isAsked && !sharesTime ? explore.timeMs : 0;
    const leftMs = this.leftOf(timeMs + spareMs, startedMs, settings);
    const untilMs = startedMs + leftMs * BEFORE_EXPLORING[sharesTime ? 'shareOfGiven' : 'shareOfUsual'];
    const makesWay = () => (sharesTime || spareMs > 0) && explores();
    const search = new Search(context, settings, state);
    const play = (stretch: Omit<Stretch, 'isStrict'>) =>
      search.play(generated.provider(cases, { ...stretch, isStrict }), (frame) =>
        onProgress('searching', frame),
      );
    const goDeep = (ms: number) =>
      this.deep.run(context, search, cases, settings, ms, from, () => onProgress('exploring'));
    const endMs = () => startedMs + leftMs;
    generated.goOnFrom(from, !settings.from && traits.takesSeeds && !info.hasOnlyExamples);
    try {
      // A round that begins with an explored case has no generated ones to play again.
      if (from < FIRST_EXPLORED)
        await play({
          most: sharesTime ? BEFORE_EXPLORING.cases : Infinity,
          untilMs,
          goesOn: () => !makesWay(),
          endMs: () => (state.cost.isSlow && makesWay() ? (untilMs + endMs()) / 2 : endMs()),
        });
      if (sharesTime) {
        if (explores()) await goDeep(endMs() - context.nowMs());
        await play({ most: Infinity, untilMs: endMs(), goesOn: () => true, endMs });
      }
      this.spentMs += context.nowMs() - startedMs;
      if (sharesTime || !explore || !explores()) return;
      // Generated cases may have run on into the time for exploring.
      const unspentMs =
        spareMs > 0 && isStrict ? Math.max(endMs() - context.nowMs(), LEAST_SHARE * spareMs) : Infinity;
      const grantedMs = Math.min(limit.grant(explore.timeMs), unspentMs);
      await goDeep(grantedMs < explore.timeMs ? grantedMs : Infinity);
    } finally {
      await search.close();
    }
  }
}
