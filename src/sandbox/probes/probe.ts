import {
  type CallSite,
  type Experiment,
  noObservations,
  type Observations,
  showArgument,
} from '../../protocol/experiment.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { type ProbeSet, SOURCE_KINDS, type SourceKind } from '../../protocol/source-kinds.ts';
import type { Method } from '../patching.ts';
import type { CallMarks } from '../sources/call-marks.ts';
import type { Call, Source, SourcePolicy } from '../sources/source.ts';
import { Backoff } from './backoff.ts';
import { BusyCalls } from './busy-calls.ts';
import { CallLog, MAX_NOTES } from './call-log.ts';
import { gameStack, stackId } from './stack.ts';

/**
 * Holds sources equal in two runs. The first run plays as it would and is recorded; in the second, chosen
 * calls return what they returned in the first. Holding so never changes what the first run does.
 */
export class Probe implements SourcePolicy {
  experiment: Experiment = {};
  observations: Observations = noObservations();
  /** In a worker thread: tells its calls from those of another that runs the same code. */
  thread = '';
  readonly sets: readonly ProbeSet[];
  private readonly position: Int32Array;
  private log = new CallLog([], this.observations);
  private wantedKeys: ReadonlySet<string> | undefined;
  private readonly sites = new Set<string>();
  private busyCalls: BusyCalls | undefined;
  /** The site of the timer whose callback is running. */
  private running: CallSite | undefined;
  private importing = false;
  private muted = 0;
  private readonly backoff = new Backoff();

  constructor(sets: readonly ProbeSet[], position: Int32Array) {
    this.sets = sets;
    this.position = position;
  }

  covers(kind: SourceKind): boolean {
    return this.sets.includes(SOURCE_KINDS[kind].probes);
  }

  readMarks(marks: CallMarks): void {
    this.busyCalls = new BusyCalls(marks);
  }

  begin(experiment: Experiment, observations: Observations, importing = false): void {
    this.experiment = experiment;
    this.observations = observations;
    this.importing = importing;
    this.log = new CallLog(typeof experiment.calls === 'object' ? experiment.calls : [], observations);
    this.wantedKeys = experiment.keys && new Set(experiment.keys);
    this.backoff.reset();
    this.sites.clear();
    this.busyCalls?.clear();
  }

  /** Held timers stay held: one may come due before the next run begins. */
  end(): void {
    this.begin({ timers: this.experiment.timers ?? [] }, noObservations());
  }

  /** Runs the verifier's own code, whose calls are not the game's. */
  unwatched<Result>(work: () => Result): Result {
    this.muted++;
    try {
      return work();
    } finally {
      this.muted--;
    }
  }

  private get watching(): boolean {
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

  private siteOfCall({ kind, name }: Pick<Source, 'kind' | 'name'>, mark: number): CallSite | undefined {
    const { busyCalls, frame } = this;
    const known = busyCalls?.siteOf(mark, frame);
    if (known?.name === name) return known;
    const site = this.site(kind, name);
    if (site) busyCalls?.note(mark, frame, site);
    return site;
  }

  /** Says whether the site is new in this run. */
  private report(site: CallSite): boolean {
    const isNew = this.sites.size < this.sites.add(site.id).size;
    if (isNew) this.observations.sites.push(site);
    return isNew;
  }

  /** Notes where a source is being read, if that is what the experiment is for. */
  survey(kind: CallSite['kind'], name: string): void {
    if (this.experiment.calls !== 'sites' || this.backoff.skips()) return;
    const site = this.site(kind, name);
    if (site && this.report(site)) this.backoff.reset();
  }

  get onFlaw(): SourcePolicy['onFlaw'] {
    if (this.experiment.calls !== 'sites' || this.muted > 0) return undefined;
    return (name, flaw) => {
      const site = this.site('sort-order', name);
      if (site) this.report({ ...site, flaw });
    };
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
  defer(name: string, callback: Method): Method {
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
      const canDrop = isBetweenSteps || name !== 'promise.then';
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

  intercept<Result>(source: Source<Result>, call: Call, own: Result, args: readonly unknown[]): Result {
    const mark = this.busyCalls?.takeMark() ?? 0;
    if (!this.watching) return own;
    const { calls } = this.experiment;
    if (calls === 'sites') {
      // Every engine gets a whole number right.
      if (source.kind !== 'engine-math' || !Number.isSafeInteger(own)) this.survey(source.kind, source.name);
      return own;
    }
    const site = source.pure ? undefined : this.siteOfCall(source, mark);
    if (!site && !source.pure) return own;
    const { frame, log } = this;
    const shown = args.map(showArgument);
    const when = this.importing ? 'import' : source.pure ? '' : frame;
    const key = `${site?.id ?? source.name}${this.thread}@${when}(${shown.join()})`;
    const result = source.pack ? source.pack(own) : own;
    if (calls !== 'record') {
      const first = log.compare(key, result, source.pure === true);
      if (!first || this.experiment.onlyCompares) return own;
      return source.unpack ? source.unpack(first.result, own, call) : (first.result as Result);
    }
    if (source.pure && this.wantedKeys?.has(key) === false) return own;
    const located = source.pure && this.wantedKeys ? this.site(source.kind, source.name) : site;
    if (log.record(key, located?.id, frame, shown, result) && located) this.report(located);
    return own;
  }
}
