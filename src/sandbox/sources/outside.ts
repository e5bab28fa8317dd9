import type { ReadKind, Reads } from '../../contract/validate.ts';
import { IMPORT_GLOBAL } from '../../protocol/experiment.ts';
import { type CodeSpan, type Holding, holdsAnything } from '../../protocol/holding.ts';
import { type Conditions, steadyClock } from '../../protocol/play-modes.ts';
import type { RunSeed } from '../../protocol/run-seed.ts';
import { type Method, type Realm, wrapMethod } from '../patching.ts';
import type { Probe } from '../probes/probe.ts';
import type { Probes } from '../probes/probes.ts';
import { AsyncOrder } from './async-order.ts';
import { orderAwaitedTimers } from './awaited-timers.ts';
import { CallMarks } from './call-marks.ts';
import { CLOCKS, patchClockUsers } from './clock-sources.ts';
import { Clocks } from './clocks.ts';
import { MATHS, patchPower, patchSorts } from './engine.ts';
import { FrameTimers } from './frame-timers.ts';
import { Garbage } from './garbage.ts';
import type { PageTime } from './held-values.ts';
import { Holds } from './holds.ts';
import { LOCALE } from './locale.ts';
import { RANDOMNESS } from './randomness.ts';
import { RareDraws } from './rare-draws.ts';
import { ReadLog } from './read-log.ts';
import { Reader } from './reader.ts';
import { SeededDraws } from './seeded-draws.ts';
import type { SourcePolicy, SourceRow, Variation } from './source.ts';
import { patchAbortTimeout, patchTimers, type TimerLayer, Timers, through } from './timers.ts';

/** The sources that every engine has. Node's own are in `node/sources.ts`. */
const SOURCES: readonly SourceRow[] = [...RANDOMNESS, ...CLOCKS, ...LOCALE, ...MATHS];

/** The reads that no second run need vary, once the user vouches for them. */
const VOUCHED_READS: Record<Holding['vouched'][number], ReadKind[]> = {
  random: ['random'],
  clock: ['clock', 'date', 'calendar', 'timer'],
};

/** All that a run's sources follow from. */
export interface RunStart {
  readonly caseSeed: number;
  readonly stepMs: number;
  readonly seed: RunSeed;
  readonly conditions: Conditions | undefined;
}

/** Everything that a game can read from outside itself, patched so that a run can vary it or hold it. */
export class Outside implements Variation {
  readonly log: ReadLog;
  readonly clocks: Clocks;
  readonly rareDraws: RareDraws;
  readonly asyncOrder: AsyncOrder;
  readonly reader: Reader;
  /** Only if the user vouches for the clock. */
  readonly frameTimers: FrameTimers | undefined;
  /** Set by an engine that can be told to collect its garbage. */
  collectGarbage: (() => void) | undefined;
  /** Set by an engine that has threads: they are told of each run, and what they have read is collected. */
  threads: { announce(): void; collect(): void } | undefined;
  run!: RunStart;
  readonly position: Int32Array;
  readonly holding: Holding<CodeSpan[]>;
  private readonly probes: Probes | undefined;
  private readonly marks = new CallMarks();
  readonly holds: Holds;
  private readonly unvaried: readonly ReadKind[];
  private readonly garbage: Garbage;
  private readonly timers: Timers;
  /** How this realm's timers are run, after the policies have seen them. */
  private readonly scheduling: readonly TimerLayer[];
  private readonly realSetTimeout = setTimeout as Method;
  private readonly nextTurn: () => Promise<void>;
  private readonly isPage: boolean;
  private readonly draws: SeededDraws;
  /** Taken when this is made, before they are patched. */
  private readonly real = { random: Math.random, now: Date.now };
  private turns = 0;

  constructor(
    position: Int32Array,
    nextTurn: () => Promise<void>,
    holding: Holding<CodeSpan[]>,
    probes: Probes | undefined,
    page?: PageTime,
  ) {
    const holds = new Holds(position, holding, this.marks, page);
    probes?.probe.readMarks(this.marks);
    this.isPage = page !== undefined;
    this.holds = holds;
    this.nextTurn = nextTurn;
    this.probes = probes;
    this.unvaried = holding.vouched.flatMap((name) => VOUCHED_READS[name]);
    this.log = new ReadLog(position);
    // The probe comes last, so that it finds no difference in what is held.
    const policies = [...(holdsAnything(holding) ? [holds] : []), ...(probes ? [probes.probe] : [])];
    this.reader = new Reader(this, policies, this.log);
    this.clocks = new Clocks(position, this.log, page);
    this.draws = new SeededDraws(position);
    this.rareDraws = new RareDraws(position);
    this.asyncOrder = new AsyncOrder(position, this.log, nextTurn, holds, probes?.probe);
    this.garbage = new Garbage(this.log, probes?.probe, holds.covers('garbage-collection'));
    this.timers = new Timers(position, this.clocks, this.log);
    this.frameTimers =
      holding.vouched.includes('clock') && !page ? new FrameTimers(position, holds.values) : undefined;
    this.scheduling = [this.frameTimers ?? [], orderAwaitedTimers(position), this.timers].flat();
    this.position = position;
    this.holding = holding;
    this.reseed();
  }

  /** For the realm in which a module is played. Call before the game is imported. */
  patchOwnRealm(): void {
    this.patchRealm(globalThis);
    Object.defineProperty(globalThis, IMPORT_GLOBAL, {
      value: (imported: Promise<unknown>) => this.asyncOrder.hold('import', imported),
    });
    patchAbortTimeout(this.timerNamed('AbortSignal.timeout'));
  }

  /** For a worker thread, whose timers and async work are its own affair. They only move its clock on. */
  patchThread(): void {
    patchClockUsers(this.reader, globalThis);
    this.reader.install(SOURCES, globalThis);
    patchTimers(globalThis, [this.timers]);
  }

  /** Each set of conditions has a date of its own, which also seeds the facts of its machine. */
  get machine(): number | undefined {
    const startMs = this.run.conditions?.clock.startMs;
    return startMs === this.run.seed.startMs ? undefined : startMs;
  }

  get probe(): Probe | undefined {
    return this.probes?.probe;
  }

  draw = () => this.draws.next();
  dateMs = () => this.clocks.dateMs();
  elapsedMs = () => this.clocks.monotonicMs();

  /** A page's timers go by its frames, so no probe watches them. */
  private get timerPolicies(): SourcePolicy[] {
    return this.reader
      .policiesFor({ kind: 'timer' })
      .filter((policy) => !this.isPage || policy === this.holds);
  }

  /** Shows a callback to these policies. A cause calls it by `name`, or else by the name of its global. */
  private deferring(policies: readonly SourcePolicy[], name?: string): TimerLayer {
    return {
      set: (real, key, [callback, ...rest]) =>
        real(
          policies.reduceRight((given, policy) => policy.defer(name ?? key, given), callback as Method),
          ...rest,
        ),
    };
  }

  /** For a function that takes a callback for later, and is no timer that a run can fire early. */
  watchDeferred(owner: object | undefined, key: string, name = key, policies = this.timerPolicies): void {
    if (policies.length === 0) return;
    const layers = [this.deferring(policies, name)];
    wrapMethod(owner, key, (real, self, args) => through(layers, key, real.bind(self))(...args));
  }

  /** Call for each realm that the game makes, before any code runs in it. */
  patchRealm(realm: Realm): void {
    const { holds, reader, probes, timerPolicies } = this;
    const isOwn = realm === globalThis;
    if (holds.covers('ambient-random') || holds.covers('wall-clock') || probes) this.marks.install(realm);
    patchClockUsers(reader, realm);
    reader.install(SOURCES, realm);
    if (reader.policiesFor({ kind: 'sort-order' }).length > 0)
      patchSorts(reader, realm, (work) => (probes ? probes.probe.unwatched(work) : work()));
    if (isOwn) patchPower(reader);
    if (isOwn || timerPolicies.length > 0)
      patchTimers(realm, [this.deferring(timerPolicies), ...(isOwn ? this.scheduling : [])]);
    this.watchDeferred(realm, 'queueMicrotask');
    this.watchDeferred(realm.Promise?.prototype, 'then', 'promise.then');
    if (!this.isPage) this.asyncOrder.install(realm);
    this.garbage.install(realm);
    probes?.code?.install(realm);
  }

  /** A `setTimeout` to build another timer on. A cause calls it by that timer's name. */
  timerNamed(name: string): typeof setTimeout {
    const layers = [this.deferring(this.reader.policies, name), ...this.scheduling];
    return through(layers, 'setTimeout', this.realSetTimeout) as typeof setTimeout;
  }

  /** A world is about to be made, or to go back to an earlier frame. */
  beginRun(caseSeed: number, stepMs: number, seed?: RunSeed): void {
    this.frameTimers?.beginRun();
    this.reseed(seed, caseSeed, stepMs);
  }

  /** Call it before the import too. A run whose digests are stored has no seed, so that it differs from its replay. */
  reseed(given?: RunSeed, caseSeed = 0, stepMs = 1000 / 60): void {
    const seed = given ?? { random: Math.floor(this.real.random() * 2 ** 32), startMs: this.real.now() };
    this.run = { caseSeed, stepMs, seed, conditions: undefined };
    this.draws.start(seed.random);
    this.clocks.start(steadyClock(seed.startMs), seed.random);
    this.holds.values.beginRun(caseSeed, stepMs);
    this.garbage.beginRun();
    this.threads?.announce();
  }

  setConditions(conditions: Conditions | undefined): void {
    this.run = { ...this.run, conditions };
    this.turns = 0;
    this.rareDraws.set(conditions?.rareDraws);
    this.asyncOrder.set(conditions?.asyncOrder);
    if (!conditions) return;
    this.clocks.start(conditions.clock, this.run.seed.random);
    this.threads?.announce();
  }

  takeReads(): Reads {
    this.threads?.collect();
    const reads = this.log.take();
    for (const kind of this.unvaried) delete reads[kind];
    return reads;
  }

  async turn(): Promise<void> {
    // Work that nobody awaits has no line to be held by, but does nothing while the event loop stands still.
    if (this.holds.hasWhole('timer')) return;
    this.clocks.pass(1);
    this.timers.fireDue();
    await this.nextTurn();
    if (this.run.conditions?.asyncOrder !== undefined) await this.asyncOrder.deliverDue();
    // A collection takes milliseconds, so a long run gets one only now and then.
    if (this.run.conditions?.collectGarbage && (++this.turns <= 64 || this.turns % 16 === 0)) {
      this.collectGarbage?.();
      // The first turn schedules the finalizers, and the second has run them.
      await this.nextTurn();
      await this.nextTurn();
    }
  }
}
