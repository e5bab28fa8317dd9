import type { CallSite, Experiment, FirstResults } from '../../protocol/experiment.ts';
import { isSameLine } from '../../protocol/holding.ts';
import { type PlayMode, steadyClock } from '../../protocol/play-modes.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { KINDS_IN_ORDER } from '../../protocol/source-kinds.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Context } from '../context.ts';
import type { Location } from '../results/report.ts';
import type { Trial } from '../trial/trial.ts';
import type { Attempt } from '../trial/trial-runner.ts';
import { listDiffering } from './differing-calls.ts';
import type { Setup } from './experimenter.ts';

/** One line that calls one source, however many ways there are of getting to it. */
export interface Suspect {
  readonly kind: CallSite['kind'];
  readonly name: string;
  readonly location: (Location & { via?: Location }) | undefined;
  readonly sites: Set<string>;
  /** The keys of its calls that have given the two runs different results. */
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

/** Everything that experiments on one failure have seen the game call, and the means to hold it equal. */
export class Suspects {
  readonly probes: ProbeSet;
  startsAsyncWork = false;
  /** The pure calls that have given two results. Their sites are not known until a run is asked for them. */
  readonly pureKeys = new Set<string>();
  /** An experiment that held every call has shown all such keys, so later ones need record no others. */
  knowsPureKeys = false;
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

  /**
   * Timers that fired between steps, and calls that have given the two runs different results. A line that the search
   * holds gives other results if another fault changes how often it is called, so it is listed only if no other is.
   */
  list(): Suspect[] {
    const all = [...this.byLine.values()]
      .filter(({ kind, keys }) => kind === 'timer' || keys.size > 0)
      .sort((a, b) => KINDS_IN_ORDER.indexOf(a.kind) - KINDS_IN_ORDER.indexOf(b.kind));
    const free = all.filter((suspect) => !this.isHeldBySearch(suspect));
    return free.length > 0 ? free : all;
  }

  at(site: string | undefined): Suspect | undefined {
    return this.bySite.get(site ?? '');
  }

  private learn({ observations }: Trace): void {
    for (const { id, kind, name, stack } of observations?.sites ?? []) {
      if (this.bySite.has(id)) continue;
      const location = this.context.lines.locate(stack);
      const line = [name, location?.file, location?.line, location?.via?.file, location?.via?.line].join(':');
      const suspect = this.byLine.get(line) ?? { kind, name, location, sites: new Set(), keys: new Set() };
      suspect.sites.add(id);
      this.byLine.set(line, suspect);
      this.bySite.set(id, suspect);
    }
  }

  private observe({ first, second }: Attempt): void {
    this.startsAsyncWork ||= first.reads?.async !== undefined;
    this.learn(first);
    if (this.probes === 'engine')
      for (const { key, site } of first.observations?.calls ?? []) this.at(site)?.keys.add(key);
    if (!second?.observations) return;
    this.learn(second);
    for (const { calls } of listDiffering({ first, second })) {
      if (calls.site === undefined) this.pureKeys.add(calls.key);
      else this.at(calls.site)?.keys.add(calls.key);
    }
  }

  private firstResults(first: Trace, isHeld: (suspect: Suspect | undefined) => boolean): FirstResults[] {
    this.learn(first);
    return (first.observations?.calls ?? []).map(({ key, site, results }) =>
      isHeld(this.at(site)) ? { key, results } : { key, results, isReleased: true },
    );
  }

  /** An experiment in which these suspects, or all there may be, are the same in both runs. The rest are only watched. */
  holding(held: readonly Suspect[] | 'all', more: Additions = {}): Setup {
    const isHeld = (suspect: Suspect | undefined) => held === 'all' || held.some((one) => one === suspect);
    const timers = this.list().flatMap((suspect) =>
      suspect.kind === 'timer' && isHeld(suspect) ? [...suspect.sites] : [],
    );
    const { twice } = this;
    const clock = twice && { clock: ANOTHER_DAY };
    const keys = this.knowsPureKeys && { keys: [...this.pureKeys] };
    return {
      probes: [this.probes, ...(more.probes ?? [])],
      // A library whose timer has been dropped once may never set another.
      needsOwnProcesses: timers.length > 0 || more.first?.variables !== undefined,
      extras: {
        first: {
          ...(twice && { mode: twice }),
          experiment: { timers, calls: 'record', ...keys, ...more.first },
        },
        second: (first) => ({
          experiment: { timers, calls: this.firstResults(first, isHeld), ...clock, ...more.second },
        }),
      },
      onAttempt: (attempt) => this.observe(attempt),
    };
  }
}

/** The same addition for both runs. */
export const inBoth = (experiment: Experiment, ...probes: ProbeSet[]): Additions => ({
  first: experiment,
  second: experiment,
  probes,
});
