import type { Case, Json } from '../contract/case.ts';
import type { CheckName } from '../contract/simulation.ts';
import type { Resolved } from '../options/option.ts';
import type { CHECK } from '../options/tables.ts';
import type { NamedRecording } from '../replay/replay.ts';
import type { Corpus, CorpusEntry } from './explore/corpus.ts';
import type { Baseline } from './faults/baseline.ts';
import type { RunnerTraits } from './traits.ts';

export type ResolvedCheckOptions = Resolved<typeof CHECK>;

export interface CheckSelection {
  /** The checks to report on. */
  readonly listed: readonly CheckName[];
  /** Those that were asked for by name, and so have to run. */
  readonly named: readonly CheckName[];
  readonly engines: readonly string[];
  readonly enginesNamed: boolean;
  /** A sentence for each engine that was named and is not installed. */
  readonly missingEngines?: readonly string[];
}

/** One search, as its options, its files and its runner have decided it. Every part of the search gets this one object. */
export interface SearchSettings
  extends Pick<ResolvedCheckOptions, 'frames' | 'level' | 'bail' | 'history' | 'signal' | 'onProgress'> {
  readonly seed: number;
  readonly workers: number;
  /** All but one of them wait until the search turns out to be a long one. */
  readonly joinsLate?: boolean;
  /** What it took to load the game, which counts towards the time. */
  readonly loadMs?: number;
  readonly selection: CheckSelection;
  /** Those that can run, in the order in which they are played. A round may play only some of them. */
  readonly checks: readonly CheckName[];
  /** Cases in all shards together. */
  readonly runs: number;
  readonly shard: NonNullable<ResolvedCheckOptions['shard']>;
  /** Play this case every time, instead of generating one. */
  readonly from?: Case | undefined;
  /** The `local` of a peer of `from`. It is the first to be compared with. */
  readonly peerLocal?: Json | undefined;
  /** The recordings or golden replays that those two are from. */
  readonly recording?: NamedRecording | undefined;
  readonly peerRecording?: NamedRecording | undefined;
  /** The faults that do not count for the verdict. */
  readonly known?: Baseline | undefined;
  /** The time for generated cases. Shrinking and explaining are not counted. */
  readonly timeMs: number;
  /** `timeMs` is for exploring too. */
  readonly sharesTime: boolean;
  /** A case is cut short to end in time. Otherwise each that has begun is played to its end. */
  readonly cutsCases: boolean;
  /** The `OverallLimit`, if there is one. */
  readonly overallMs: number | undefined;
  /** Absent for no exploring and no corpus. */
  readonly explore?: {
    /** 0 for not at all. */
    readonly timeMs: number;
    /** It may last this long in all, while a goal is unmet and no fault has been found. */
    readonly forGoalsMs?: number | undefined;
    /** Go on when nothing new turns up, unless a fault has been found. */
    readonly usesAllTime: boolean;
    /** Also for a game that is too slow for it to be worth the usual time. */
    readonly isAsked: boolean;
    readonly corpus?: { readonly store: Corpus; readonly entries: readonly CorpusEntry[] } | undefined;
  };
}

/** `overallSeconds` is for a slow game with faults, each of which takes up to a minute. */
export const USUAL = { seconds: 30, overallSeconds: 100, runsOfRecording: 8, mostWorkers: 8 };

const inMs = (seconds: number | undefined) => seconds && 1000 * seconds;

/** How much a search plays. An option that was given lifts the limits that would otherwise cut it short. */
export function sizeSearch(
  options: ResolvedCheckOptions,
  { secondsForGoals }: RunnerTraits,
  cores: number,
  corpus: NonNullable<SearchSettings['explore']>['corpus'],
) {
  const { runs, frames, from, time, explore, explain } = options.given;
  // Options that say just which cases to play turn exploring off, unless it is asked for.
  const explores = explore === undefined ? (runs ?? frames ?? from) === undefined : explore > 0;
  const exploring = {
    timeMs: 1000 * options.explore,
    forGoalsMs: (explore ?? time) === undefined ? inMs(secondsForGoals) : undefined,
    usesAllTime: explore !== undefined,
    isAsked: (explore ?? corpus) !== undefined,
    corpus,
  };
  return {
    runs: runs ?? (time ? Infinity : from ? USUAL.runsOfRecording : options.runs),
    shard: options.shard ?? { index: 1, count: 1 },
    timeMs: 1000 * (time ?? (runs ? Infinity : USUAL.seconds)),
    sharesTime: time !== undefined,
    cutsCases: time !== undefined || (frames ?? from) === undefined,
    workers: options.workers ?? Math.min(cores, USUAL.mostWorkers),
    joinsLate: options.workers === undefined,
    overallMs: (time ?? runs ?? explore ?? explain) === undefined ? inMs(USUAL.overallSeconds) : undefined,
    explore: explores || corpus ? exploring : undefined,
  };
}
