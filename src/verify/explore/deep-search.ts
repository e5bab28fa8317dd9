import type { Case } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { Find, Survey } from '../../protocol/exploration.ts';
import type { Context } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import { countLines } from '../reach/code-reach.ts';
import type { ReachTracker } from '../reach/tracker.ts';
import type { Explored } from '../results/reach.ts';
import type { Progress } from '../results/report.ts';
import { count, listed } from '../results/wording.ts';
import type { Search } from '../search/search.ts';
import type { SearchState } from '../search/state.ts';
import type { SearchSettings } from '../settings.ts';
import { asFinds, type CorpusEntry, surveyAll, updateCorpus } from './corpus.ts';
import { Exploration } from './exploration.ts';
import { ExploredCases } from './explored-cases.ts';

/** Surveying the finds for the corpus gets this share of the time for exploring besides, or this long; or a share of `--time`. */
const SURVEY_TIME = { share: 0.25, leastMs: 10_000, shareOfGiven: 0.08 };

/** The part of a search that goes deep: it checks the corpus, explores from there, and keeps what reached something new. */
export class DeepSearch {
  readonly warnings: string[] = [];
  /** Of all rounds together. Absent unless it has explored. */
  result: Explored | undefined;
  private readonly reach: ReachTracker;
  private readonly state: SearchState;
  private readonly provider: ExploredCases;
  private exploration: Exploration | undefined;
  /** What the explorers of earlier rounds found and played. */
  private readonly earlier = { found: [] as Case[], frames: 0 };
  private corpus:
    | { readonly entries: CorpusEntry[]; readonly surveys: Map<Case, Survey | undefined> }
    | undefined;

  constructor(reach: ReachTracker, state: SearchState) {
    this.reach = reach;
    this.state = state;
    this.provider = new ExploredCases(reach.context, state.cost);
  }

  private get found(): Case[] {
    return [...this.earlier.found, ...(this.exploration?.found ?? [])];
  }

  private get frames(): number {
    return this.earlier.frames + (this.exploration?.frames ?? 0);
  }

  get progress(): Partial<Progress> {
    const { news } = this.provider;
    return {
      exploredCases: this.state.exploredCases,
      exploredFrames: this.frames,
      lines: countLines(this.reach),
      ...(news && { news }),
    };
  }

  /** `leftMs` is what is left for the whole search. Explored cases before the ordinal `from` are not checked again. */
  async run(
    context: Context,
    search: Search,
    cases: Cases,
    settings: SearchSettings,
    leftMs: number,
    from: number,
    onProgress: () => void,
  ): Promise<void> {
    if (!settings.explore) return;
    const { timeMs, corpus } = settings.explore;
    const { state, provider } = this;
    const isOpen = () => settings.checks.some((check) => state.findings.isOpen(check));
    provider.goOnFrom(from, cases, !settings.sharesTime);
    if (!isOpen()) return;
    const endMs = context.nowMs() + leftMs;
    // Half at most, so that a corpus that has grown large still leaves time to explore.
    const knownMs = leftMs / (timeMs > 0 ? 2 : 1);
    let stored: Find[] = [];
    if (!this.corpus) {
      const entries = this.playable(context, corpus?.entries ?? [], settings.level);
      this.corpus = {
        entries,
        surveys: await surveyAll(
          context,
          entries.map((entry) => entry.case),
          knownMs / 4,
        ),
      };
      stored = asFinds(entries, this.corpus.surveys, this.reach.blocksRun());
    }
    provider.check(stored, 0.75 * knownMs);
    await search.play(provider, onProgress);

    const { elapsedMs = 0, ended = 'fault' } = this.result ?? {};
    const exploringMs = Math.min(timeMs - elapsedMs, endMs - context.nowMs());
    if (!isOpen() || ended !== 'fault') return;
    if (exploringMs > 0)
      await this.explore(context, search, cases, settings, exploringMs, isOpen, onProgress);
    else if (this.result) this.result.ended = 'time';
  }

  private playable(
    { info }: Context,
    entries: readonly CorpusEntry[],
    only: string | undefined,
  ): CorpusEntry[] {
    if (only !== undefined) return entries.filter((entry) => entry.case.level === only);
    const gone = entries.filter((entry) => info.levels?.includes(entry.case.level) === false);
    if (gone.length > 0)
      this.warnings.push(
        `the corpus has cases of levels that are not among \`levels\`, which were not played: ${listed(gone.map(({ file }) => file))}`,
      );
    return entries.filter((entry) => !gone.includes(entry));
  }

  private async explore(
    context: Context,
    search: Search,
    cases: Cases,
    settings: SearchSettings,
    timeMs: number,
    isOpen: () => boolean,
    onProgress: () => void,
  ) {
    const { reach, state, provider, found, frames } = this;
    const stored = this.corpus?.entries.map((entry) => entry.case) ?? [];
    const given = settings.from ? [settings.from] : cases.examples.map((example) => example.case);
    const known = [...given, ...stored, ...found];

    const exploration = new Exploration(context, cases, reach, state, settings, known);
    const startedMs = context.nowMs() - (this.result?.elapsedMs ?? 0);
    Object.assign(this.earlier, { found, frames });
    this.exploration = exploration;
    let ended: Explored['ended'] = 'interrupted';
    try {
      provider.explore(exploration, timeMs, () => {
        const latestMs = startedMs + (settings.explore?.forGoalsMs ?? 0);
        if (state.isClean && state.goalFrames.size < context.info.goals.length)
          provider.extendTo(Math.min(latestMs, context.nowMs() + timeMs / 2));
        onProgress();
      });
      await search.play(provider, onProgress);
      ended = !isOpen()
        ? 'fault'
        : exploration.ranOutOfTime
          ? 'time'
          : exploration.hasGivenUp
            ? 'broken'
            : 'nothing new';
    } finally {
      await exploration.close();
      this.result = { frames: this.frames, elapsedMs: Math.round(context.nowMs() - startedMs), ended };
    }
  }

  /** Call after the last round, also if it was interrupted. Brings the corpus up to date. */
  async finish(context: Context, settings: SearchSettings, isInterrupted: boolean): Promise<void> {
    const store = settings.explore?.corpus?.store;
    const { corpus, result, found } = this;
    this.warn();
    if (!store || !corpus || !result) return;
    const { entries, surveys } = corpus;
    const surveyMs = settings.sharesTime
      ? Math.max(1000, SURVEY_TIME.shareOfGiven * settings.timeMs)
      : Math.max(SURVEY_TIME.leastMs, SURVEY_TIME.share * result.elapsedMs);
    try {
      for (const [played, survey] of isInterrupted ? [] : await surveyAll(context, found, surveyMs))
        surveys.set(played, survey);
    } finally {
      result.corpus = await updateCorpus(context, store, entries, found, surveys).catch((error) => {
        // A finding is worth more than the corpus.
        if (!(error instanceof Refusal)) throw error;
        return void this.warnings.unshift(`the corpus was not brought up to date: ${error.message}`);
      });
    }
  }

  private warn(): void {
    const { warnings, provider } = this;
    warnings.push(...provider.notAllowed);
    if (!this.state.isClean) return;
    const { stored, urgent } = provider.unchecked;
    if (this.exploration?.hasLost)
      warnings.push('the game hung, exited or kept throwing beside the explorer, but did not in the checks');
    if (stored > 0)
      warnings.push(
        `time ran out before ${count(stored, 'case')} of the corpus could be checked; allow more with --time`,
      );
    if (urgent > 0)
      warnings.push(
        `time ran out before ${count(urgent, 'explored case')} could be checked whole; allow more with --explore or --time`,
      );
  }
}
