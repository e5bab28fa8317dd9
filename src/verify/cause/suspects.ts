import type { CallSite, Experiment, FirstResults } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import { type PlayMode, steadyClock } from '../../protocol/play-modes.ts';
import { KINDS_IN_ORDER, type ProbeSet } from '../../protocol/source-kinds.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import { locateSource } from '../reach/locate-source.ts';
import type { Location } from '../results/report.ts';
import type { Trial } from '../trial/trial.ts';
import type { Attempt } from '../trial/trial-runner.ts';
import { type DifferingCall, listDiffering } from './differing-calls.ts';
import type { Setup } from './experimenter.ts';

/** One line that calls one source, however many ways there are of getting to it. */
export interface Suspect {
  readonly kind: CallSite['kind'];
  readonly name: string;
  readonly location: (Location & { via?: Location }) | undefined;
  readonly sites: Set<string>;
  /** The keys of its calls. */
  readonly keys: Set<string>;
}

/** What to add to the experiments of the two runs. */
export interface Additions {
  readonly first?: Experiment;
  readonly second?: Experiment;
  readonly probes?: readonly ProbeSet[];
}

const ANOTHER_DAY = { ...steadyClock(Date.UTC(2011, 6, 9, 3)), perStepMs: 7001, perReadMs: 3 };

function probesFor({ second }: Trial): ProbeSet {
  const kind = second?.place?.kind;
  return kind === 'engine' || kind === 'locale' ? kind : 'ambient';
}

/** The first run's results, with those that the second gave in the place of `own`. */
function resultsWith(first: Trace, own: readonly DifferingCall[]): FirstResults[] {
  const byKey = new Map<string, unknown[]>();
  for (const { key, results } of first.observations?.calls ?? [])
    byKey.set(key, byKey.get(key)?.concat(results) ?? [...results]);
  for (const { calls, index, actual } of own) {
    const results = byKey.get(calls.key) ?? [];
    if (index < results.length) results[index] = actual;
  }
  return Array.from(byKey, ([key, results]) => ({ key, results }));
}

/**
 * The calls in which one pair of runs differed, and the experiments that play that pair again with fewer of them.
 * Every other call of the second run gets the first run's result, so that no experiment depends on luck.
 */
export class Suspects {
  readonly probes: ProbeSet;
  startsAsyncWork = false;
  /** Of the latest watched pair that diverged, in the order of its second run. */
  differing: readonly DifferingCall[] = [];
  /** The pure calls that have given two results. Their sites are not known until a run is asked for them. */
  readonly pureKeys = new Set<string>();
  /** An experiment that held every call has shown all such keys, so later ones need record no others. */
  knowsPureKeys = false;
  /** The first run of the latest experiment that held every call and agreed, if later ones need not play it again. */
  firstTrace: Trace | undefined;
  private readonly context: Context;
  private readonly twice: PlayMode | undefined;
  private readonly byLine = new Map<string, Suspect>();
  private readonly bySite = new Map<string, Suspect>();

  /** With `twice`, both runs are played in that mode, the second on another day. */
  constructor(context: Context, trial: Trial, twice?: PlayMode) {
    this.twice = twice;
    this.context = context;
    this.probes = probesFor(trial);
  }

  private isHeldBySearch({ name, location }: Suspect): boolean {
    return this.context.holding.sources.some(
      ({ at, via, ...source }) =>
        at &&
        !source.isReleased &&
        source.name === name &&
        isSameLine(at, location) &&
        isSameLine(via, location?.via),
    );
  }

  /** Those of its calls that differed, up to this frame. */
  callsOf({ keys }: Suspect, lastFrame = Infinity): DifferingCall[] {
    return this.differing.filter(({ calls }) => keys.has(calls.key) && calls.frame <= lastFrame);
  }

  /**
   * Timers that fired between steps, and calls that gave the two runs different results. A line that the search
   * holds gives other results if another fault changes how often it is called, so it is listed only if no other is.
   */
  list(): Suspect[] {
    const differing = new Set(this.differing.map(({ calls }) => calls.key));
    const all = [...this.byLine.values()]
      .filter(({ kind, keys }) => kind === 'timer' || [...keys].some((key) => differing.has(key)))
      .sort((a, b) => KINDS_IN_ORDER.indexOf(a.kind) - KINDS_IN_ORDER.indexOf(b.kind));
    const free = all.filter((suspect) => !this.isHeldBySearch(suspect));
    return free.length > 0 ? free : all;
  }

  /** Whether holding could change anything. */
  get hasAny(): boolean {
    return this.pureKeys.size + this.list().length > 0;
  }

  at(site: string | undefined): Suspect | undefined {
    return this.bySite.get(site ?? '');
  }

  private learn({ observations }: Trace): void {
    for (const { id, kind, name, stack } of observations?.sites ?? []) {
      if (this.bySite.has(id)) continue;
      const location = locateSource(this.context, stack);
      const line = [name, location?.file, location?.line, location?.via?.file, location?.via?.line].join(':');
      const suspect = this.byLine.get(line) ?? { kind, name, location, sites: new Set(), keys: new Set() };
      suspect.sites.add(id);
      this.byLine.set(line, suspect);
      this.bySite.set(id, suspect);
    }
    for (const { key, site } of observations?.calls ?? []) this.at(site)?.keys.add(key);
  }

  private observe(attempt: Attempt, isWatched: boolean): void {
    const { first, second, outcome } = attempt;
    this.startsAsyncWork ||= first.reads?.async !== undefined;
    for (const trace of second ? [first, second] : [first]) this.learn(trace);
    const differing = listDiffering(attempt);
    if (isWatched && outcome.verdict === 'diverged') this.differing = differing;
    for (const { calls } of differing) if (calls.site === undefined) this.pureKeys.add(calls.key);
  }

  private setup(own: readonly DifferingCall[] | 'all', timers: string[], more: Additions = {}): Setup {
    const mode = this.twice && { mode: this.twice };
    const keys = this.knowsPureKeys && { keys: [...this.pureKeys] };
    return {
      probes: [this.probes, ...(more.probes ?? [])],
      // A library whose timer has been dropped once may never set another.
      needsOwnProcesses: timers.length > 0,
      extras: {
        ...(own !== 'all' && !more.first && this.firstTrace && { firstTrace: this.firstTrace }),
        first: { ...mode, experiment: { timers, calls: 'record', ...keys, ...more.first } },
        second: (first) => ({
          ...(mode && { conditions: { clock: ANOTHER_DAY } }),
          experiment: {
            timers,
            calls: resultsWith(first, own === 'all' ? [] : own),
            ...(own === 'all' && { onlyCompares: true }),
            ...more.second,
          },
        }),
      },
      onAttempt: (attempt) => this.observe(attempt, own === 'all'),
    };
  }

  /** The two runs as they are. If they diverge, they are the pair that later experiments play again. */
  watching(): Setup {
    this.firstTrace = undefined;
    return this.setup('all', []);
  }

  /** An experiment in which these suspects, or all there may be, are the same in both runs, except in the calls `but`. */
  holding(held: readonly Suspect[] | 'all', more?: Additions, but: readonly DifferingCall[] = []): Setup {
    const all = this.list();
    const isHeld = (suspect: Suspect) => held === 'all' || held.includes(suspect);
    const own = all.flatMap((suspect) => (isHeld(suspect) ? [] : this.callsOf(suspect)));
    const timers = all.flatMap((suspect) =>
      suspect.kind === 'timer' && isHeld(suspect) ? [...suspect.sites] : [],
    );
    return this.setup([...own, ...but], timers, more);
  }
}

/** The same addition for both runs. */
export const inBoth = (experiment: Experiment, ...probes: ProbeSet[]): Additions => ({
  first: experiment,
  second: experiment,
  probes,
});
