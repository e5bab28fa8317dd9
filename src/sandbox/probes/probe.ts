import {
  type CallSite,
  type Experiment,
  type FirstResult,
  noObservations,
  type Observations,
  showArgument,
} from '../../protocol/experiment.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { Interceptor, type Method, type Source } from '../globals/interceptor.ts';
import { PROMISE_THEN } from './deferred.ts';
import { gameStack, stackId } from './stack.ts';

const MAX_CALLS = 500_000;
const MAX_NOTES = 50_000;
/** Taking a stack costs microseconds. After this many calls without a new site, a survey looks at fewer and fewer. */
const UNSAMPLED_CALLS = 2000;

/**
 * Holds sources equal in two runs. The first run plays as it would and is recorded; in the second, chosen
 * calls return what they returned in the first. Holding so never changes what the first run does.
 */
export class Probe extends Interceptor {
  experiment: Experiment = {};
  observations: Observations = noObservations();
  private readonly position: Int32Array;
  private firstResults = new Map<string, readonly FirstResult[]>();
  private wantedKeys: ReadonlySet<string> | undefined;
  private readonly counts = new Map<string, number>();
  private readonly sites = new Set<string>();
  /** The site of the timer whose callback is running. */
  private running: CallSite | undefined;
  private importing = false;
  private muted = 0;
  private surveyed = { calls: 0, nextLookAt: 0 };

  constructor(position: Int32Array) {
    super();
    this.position = position;
  }

  begin(experiment: Experiment, observations: Observations, importing = false): void {
    this.experiment = experiment;
    this.observations = observations;
    this.importing = importing;
    this.firstResults = new Map(typeof experiment.calls === 'object' ? experiment.calls : []);
    this.wantedKeys = experiment.keys && new Set(experiment.keys);
    this.surveyed = { calls: 0, nextLookAt: 0 };
    this.counts.clear();
    this.sites.clear();
  }

  /** Held timers stay held: one may come due before the next run begins. */
  end(): void {
    this.begin({ timers: this.experiment.timers ?? [] }, noObservations());
  }

  override unwatched<Result>(work: () => Result): Result {
    this.muted++;
    try {
      return work();
    } finally {
      this.muted--;
    }
  }

  override get watching(): boolean {
    return this.experiment.calls !== undefined && this.muted === 0 && this.position[POSITION.aside] === 0;
  }

  private get frame(): number {
    return this.importing ? 0 : (this.position[POSITION.frame] as number);
  }

  /** Where the game is calling from, if it is the game that calls. */
  site(kind: CallSite['kind'], name: string): CallSite | undefined {
    const stack = this.muted > 0 ? [] : gameStack();
    return stack.length > 0 ? { id: stackId(name, stack), kind, name, stack } : undefined;
  }

  /** Says whether the site is new in this run. */
  private report(site: CallSite): boolean {
    const isNew = this.sites.size < this.sites.add(site.id).size;
    if (isNew) this.observations.sites.push(site);
    return isNew;
  }

  /** Notes where a source is being read, if that is what the experiment is for. */
  survey(kind: CallSite['kind'], name: string): void {
    if (this.experiment.calls !== 'sites') return;
    const calls = this.surveyed.calls++;
    if (calls < this.surveyed.nextLookAt) return;
    this.surveyed.nextLookAt = calls + 1 + Math.floor(calls / UNSAMPLED_CALLS);
    const site = this.site(kind, name);
    if (site && this.report(site)) this.surveyed = { calls: 0, nextLookAt: 0 };
  }

  noteCollected(site: CallSite | undefined): void {
    const { collected } = this.observations;
    if (!site || collected.length >= MAX_NOTES) return;
    this.report(site);
    collected.push({ site: site.id, frame: this.frame });
  }

  /** Async work has started at `site` while that of the `others` is under way. */
  noteRaces(site: CallSite, others: Iterable<string | undefined>): void {
    const { races } = this.observations;
    this.report(site);
    for (const other of others)
      if (other !== undefined && races.length < MAX_NOTES) races.push([other, site.id]);
  }

  /** A timer that is set by another timer counts as the first one, since that is the one that the user's code started. */
  override defer(name: string, callback: Method): Method {
    if (this.experiment.calls === 'sites') {
      if (name.startsWith('set')) this.survey('timer', name);
      return callback;
    }
    const site = this.running ?? this.site('timer', name);
    if (!site) return callback;
    const call = (self: unknown, args: unknown[]) => {
      // No hook is waiting for anything, so a callback that runs now runs between two steps.
      const hook = this.position[POSITION.hook];
      const isBetweenSteps = hook === HOOK_CODES.timer || hook === HOOK_CODES.observe;
      // A hook may be waiting for a promise's callback, and would hang without it.
      const canDrop = isBetweenSteps || name !== PROMISE_THEN;
      if (canDrop && this.experiment.timers?.includes(site.id)) return undefined;
      if (isBetweenSteps) this.report(site);
      const outer = this.running;
      this.running = site;
      try {
        return callback.apply(self, args);
      } finally {
        this.running = outer;
      }
    };
    return function (this: unknown, ...args) {
      return call(this, args);
    };
  }

  intercept<Result>(source: Source<Result>, args: readonly unknown[], own: Result): Result {
    if (!this.watching) return own;
    const { calls } = this.experiment;
    if (calls === 'sites') this.survey(source.kind, source.name);
    const site = calls === 'sites' || source.pure ? undefined : this.site(source.kind, source.name);
    if (!site && !source.pure) return own;
    const shown = args.map(showArgument);
    const when = this.importing ? 'import' : source.pure ? '' : this.frame;
    const key = `${site?.id ?? source.name}@${when}(${shown.join()})`;
    const result = source.pack ? source.pack(own) : own;
    if (calls !== 'record') return this.compare(source, key, own, result);
    if (source.pure && this.wantedKeys?.has(key) === false) return own;
    const located = source.pure && this.wantedKeys ? this.site(source.kind, source.name) : site;
    if (this.observations.calls.length >= MAX_CALLS || (!located && this.count(key) > 0)) return own;
    if (located) this.report(located);
    this.observations.calls.push({
      key,
      ...(located && { site: located.id }),
      frame: this.frame,
      arguments: shown,
      result,
    });
    return own;
  }

  /** How many calls have had this key before. */
  private count(key: string): number {
    const count = this.counts.get(key) ?? 0;
    this.counts.set(key, count + 1);
    return count;
  }

  private compare<Result>(source: Source<Result>, key: string, own: Result, result: unknown): Result {
    const results = this.firstResults.get(key);
    if (!results) return own;
    const count = this.count(key);
    // Engines call a comparator different numbers of times, so a pure call may be made more often than in the first run.
    const index = source.pure ? Math.min(count, results.length - 1) : count;
    const first = results[index];
    if (!first || Object.is(first.result, result)) return own;
    const { differing } = this.observations;
    if (index === count && differing.length < MAX_NOTES) differing.push({ key, index, result });
    if (first.isReleased) return own;
    return source.unpack ? source.unpack(first.result, own) : (first.result as Result);
  }
}
