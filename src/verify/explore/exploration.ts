import { type Case, type CaseStart, startOf } from '../../contract/case.ts';
import type { Find, Round } from '../../protocol/exploration.ts';
import { Random } from '../../protocol/random.ts';
import type { Context } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import type { ReachTracker } from '../reach/tracker.ts';
import type { SearchState } from '../search/state.ts';
import type { SearchSettings } from '../settings.ts';
import { SupervisedExplorer } from './supervised.ts';

/** Rounds start short, so that a slow game's first finds are checked early. */
const ROUND_WORK = { first: 100_000, growth: 1.5, most: 1_000_000 };
/**
 * Exploring ends after this much work without news, plus so many times the work that the last news took. It waits the
 * longer, the more there is to suggest that something is left, and the more levels that could be in.
 */
const PATIENCE: Record<Round['unreached'], { work: number; times: number }> = {
  'a start': { work: Infinity, times: 0 },
  'a target': { work: 60_000_000, times: 2 },
  code: { work: 15_000_000, times: 1 },
  nothing: { work: 3_000_000, times: 0.5 },
};
const SATURATED_WORK = 4_000_000;
/** An arbitrary with many values is sampled afresh for this many rounds. */
const SAMPLED_ROUNDS = 8;
/** Of levels that are generated, this many are explored. */
const SAMPLED_LEVELS = 4;

function distinct(starts: readonly CaseStart[]): CaseStart[] {
  return [...new Map(starts.map(startOf).map((start) => [JSON.stringify(start), start])).values()];
}

/** The explorers of one search. They play their rounds side by side, and each goes on from what the others found. */
export class Exploration {
  /** Every case that has been found. */
  readonly found: Case[] = [];
  /** Whoever gives it more time sets this back. */
  ranOutOfTime = false;
  private readonly state: SearchState;
  private readonly settings: SearchSettings;
  private readonly explorers: SupervisedExplorer[];
  private readonly levelCount: number;
  private latest: Round[] = [];
  private work = ROUND_WORK.first;
  private isFlushing = false;
  private hasEnded = false;

  /** They go on from the `known` cases. */
  constructor(
    context: Context,
    cases: Cases,
    reach: ReachTracker,
    state: SearchState,
    settings: SearchSettings,
    known: readonly Case[],
  ) {
    const { seed, shard } = settings;
    // The other workers' cores are for checking what these find.
    const workers = Math.ceil(settings.workers / 2);
    this.state = state;
    this.settings = settings;
    const random = new Random(seed, shard.index, -1);
    const levels = cases.levelsToExplore(SAMPLED_LEVELS);
    this.levelCount = levels.length;
    const fresh = levels.map((level) => ({ level, seed: random.uint32() }));
    this.explorers = Array.from({ length: workers }, (_, worker) => {
      // Each begins with other levels, so that many levels are shared out.
      const first = Math.floor(
        (levels.length * ((shard.index - 1) * workers + worker)) / (shard.count * workers),
      );
      const starts = distinct([...known, ...fresh.slice(first), ...fresh.slice(0, first)]);
      return new SupervisedExplorer(context, {
        setup: (restarts) => ({
          seed: new Random(seed, shard.index, worker, restarts).uint32(),
          starts,
          idle: cases.domain.idle,
          ranBlocks: reach.blocksRun(),
          reachedGoals: [...state.goalFrames.keys()],
          ...reach.wanted(),
          playsLongCases: worker === 0 && restarts === 0,
        }),
        inputs: (round) => cases.inputSamples(round < SAMPLED_ROUNDS ? round : undefined),
        known: () => [...known, ...this.found],
      });
    });
  }

  /** The frames that all explorers have played, those that they replayed included. */
  get frames(): number {
    return this.latest.reduce((sum, { frames }) => sum + frames, 0);
  }

  get hasGivenUp(): boolean {
    return this.explorers.some(({ hasGivenUp }) => hasGivenUp);
  }

  /** Whether the game has taken an explorer's process down, or broken it. */
  get hasLost(): boolean {
    return this.explorers.some(({ losses }) => losses > 0);
  }

  private isStale({ work, workAtLastNews, workAtLastGrowth, unreached }: Round): boolean {
    if (this.settings.explore?.usesAllTime && this.state.findings.faults.size === 0) return false;
    // Most games have a branch that no play takes, so that alone is no reason to go on with states that are all known.
    const isSaturated = work - workAtLastGrowth > Math.max(SATURATED_WORK, workAtLastGrowth);
    if (unreached === 'code' && isSaturated && work > 2 * workAtLastNews + SATURATED_WORK) return true;
    const patience = PATIENCE[unreached];
    const shares = unreached === 'nothing' ? 1 : Math.sqrt(this.levelCount);
    return work - workAtLastNews > shares * patience.work + patience.times * workAtLastNews;
  }

  /** One round of each explorer, of at most `timeMs`. The last only gives the finds that they had held back. */
  async round(timeMs: number): Promise<Find[]> {
    const work = this.isFlushing ? 0 : this.work;
    const othersOf = (own: number) =>
      this.latest.flatMap(({ finds }, at) => (at === own ? [] : finds.map((find) => find.case)));
    const rounds = await Promise.all(
      this.explorers.map((explorer, at) => explorer.round({ known: othersOf(at), work, timeMs })),
    );
    const finds = rounds.flatMap((round) => round.finds);
    this.latest = rounds;
    this.work = Math.min(ROUND_WORK.most, this.work * ROUND_WORK.growth);
    for (const find of finds) this.found.push(find.case);
    this.ranOutOfTime = timeMs <= 0 || rounds.some(({ ending }) => ending === 'time');
    this.hasEnded = this.isFlushing || this.hasGivenUp;
    this.isFlushing = rounds.every((round) => this.isStale(round));
    return finds;
  }

  get isOver(): boolean {
    return this.hasEnded || this.ranOutOfTime;
  }

  async close(): Promise<void> {
    this.hasEnded = true;
    await Promise.all(this.explorers.map((explorer) => explorer.close()));
  }
}
