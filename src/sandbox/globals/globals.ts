import type { ReadKind, Reads } from '../../contract/validate.ts';
import { IMPORT_GLOBAL } from '../../protocol/experiment.ts';
import { type CodeSpan, type Holding, holdsAnything } from '../../protocol/holding.ts';
import type { Conditions } from '../../protocol/play-modes.ts';
import { watchAmbient } from '../probes/ambient.ts';
import { watchDeferred, watchTimers } from '../probes/deferred.ts';
import { watchEngine } from '../probes/engine.ts';
import { watchLocale } from '../probes/locale.ts';
import type { Probes } from '../probes/probes.ts';
import { AsyncOrder } from './async-order.ts';
import { orderAwaitedTimers } from './awaited-timers.ts';
import { CallMarks } from './call-marks.ts';
import { Clocks } from './clocks.ts';
import { FrameTimers } from './frame-timers.ts';
import { Garbage } from './garbage.ts';
import type { PageTime } from './held-values.ts';
import { Holds } from './holds.ts';
import { type Interceptor, type Realm, wrapMethod } from './interceptor.ts';
import { patchClocks } from './patch-clocks.ts';
import { RareDraws } from './rare-draws.ts';
import { ReadLog } from './read-log.ts';
import { patchAbortTimeout, Timers } from './timers.ts';

const Collator = globalThis.Intl?.Collator;
let language: string | undefined;

/** The reads that no second run need vary, once the user vouches for them. */
const VOUCHED_READS: Record<Holding['vouched'][number], ReadKind[]> = {
  random: ['random'],
  clock: ['clock', 'date', 'calendar', 'timer'],
};

/** V8 ignores the default locale in these two. The standard and other engines do not, so a game must not. */
function localizeCase(prototype: object | undefined): void {
  for (const name of ['toLocaleUpperCase', 'toLocaleLowerCase'] as const) {
    wrapMethod(prototype, name, (real, text, [locales]) => {
      language ??= new Collator().resolvedOptions().locale;
      return real.call(text, locales ?? language);
    });
  }
}

/** Everything that a game can read from outside itself, patched so that a run can vary it or hold it. */
export class Globals {
  readonly log: ReadLog;
  readonly clocks: Clocks;
  readonly rareDraws: RareDraws;
  readonly asyncOrder: AsyncOrder;
  readonly probes: Probes | undefined;
  /** The holds and then the probe, so that a probe finds no difference in what is held. */
  readonly interceptors: readonly Interceptor[];
  /** Only if the user vouches for the clock. */
  readonly frameTimers: FrameTimers | undefined;
  /** Set by an engine that can be told to. */
  collectGarbage: (() => void) | undefined;
  private readonly marks = new CallMarks();
  private readonly holds: Holds;
  private readonly unvaried: readonly ReadKind[];
  private readonly garbage: Garbage;
  private readonly timers: Timers;
  /** The game's `setTimeout`, before any interceptor has wrapped it. */
  private readonly setTimeout: typeof setTimeout;
  private readonly nextTurn: () => Promise<void>;
  private readonly isPage: boolean;
  private conditions: Conditions | undefined;
  private turns = 0;

  /** Patches this realm, unless the game is a page with realms of its own. Call before the game is imported. */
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
    this.interceptors = [...(holdsAnything(holding) ? [holds] : []), ...(probes ? [probes.probe] : [])];
    this.unvaried = holding.vouched.flatMap((name) => VOUCHED_READS[name]);
    this.log = new ReadLog(position);
    this.clocks = new Clocks(position, this.log, this.interceptors, page);
    this.rareDraws = new RareDraws(position, this.log);
    this.asyncOrder = new AsyncOrder(position, this.log, nextTurn, holds, probes?.probe);
    this.garbage = new Garbage(this.log, probes?.probe, holds.has('garbage-collection'));
    this.timers = new Timers(this.clocks);
    this.setTimeout = setTimeout;
    if (page) return;
    this.timers.install();
    if (this.interceptors.length > 0) orderAwaitedTimers(position);
    this.frameTimers = holding.vouched.includes('clock')
      ? new FrameTimers(position, holds.values)
      : undefined;
    this.frameTimers?.install();
    this.setTimeout = setTimeout;
    this.patchRealm(globalThis);
    Object.defineProperty(globalThis, IMPORT_GLOBAL, {
      value: (imported: Promise<unknown>) => this.asyncOrder.hold('import', imported),
    });
    patchAbortTimeout(this.timerNamed('AbortSignal.timeout'));
  }

  /** Call for each realm that the game makes, before any code runs in it. */
  patchRealm(realm: Realm): void {
    const { holds } = this;
    patchClocks(this.clocks, realm);
    this.rareDraws.install(realm);
    if (!this.isPage) this.asyncOrder.install(realm);
    this.garbage.install(realm);
    if (typeof Intl === 'object') localizeCase(realm.String?.prototype);
    watchLocale(this.log, realm);
    const holdsCalls = holds.has('ambient-random', 'wall-clock');
    if (holdsCalls || this.probes) this.marks.install(realm);
    if (holdsCalls) watchAmbient(holds, realm);
    if (holds.has('timer')) watchTimers(holds, realm);
    if (holds.has('locale')) watchLocale(holds, realm);
    if (holds.has('engine-math', 'sort-order')) watchEngine(holds, realm);
    this.probes?.install(realm, this.isPage);
  }

  /** A `setTimeout` to build another timer on. A cause calls it by that timer's name. */
  timerNamed(name: string): typeof setTimeout {
    const owner = { setTimeout: this.setTimeout };
    for (const interceptor of this.interceptors) watchDeferred(interceptor, owner, 'setTimeout', name);
    return owner.setTimeout;
  }

  /** A world is about to be made, or to go back to an earlier frame. */
  beginRun(seed: number, stepMs: number): void {
    this.holds.values.beginRun(seed, stepMs);
    this.frameTimers?.beginRun();
    this.garbage.beginRun();
  }

  setConditions(conditions: Conditions | undefined): void {
    this.conditions = conditions;
    this.turns = 0;
    this.clocks.set(conditions?.clock);
    this.rareDraws.set(conditions?.rareDraws);
    this.asyncOrder.set(conditions?.asyncOrder);
  }

  takeReads(): Reads {
    const reads = this.log.take();
    for (const kind of this.unvaried) delete reads[kind];
    return reads;
  }

  async turn(): Promise<void> {
    // Work that nobody awaits has no line to be held by, but does nothing while the event loop stands still.
    if (this.holds.hasWhole('timer')) return;
    this.timers.fireDue();
    await this.nextTurn();
    if (this.conditions?.asyncOrder !== undefined) await this.asyncOrder.deliverDue();
    // A collection takes milliseconds, so a long run gets one only now and then.
    if (this.conditions?.collectGarbage && (++this.turns <= 64 || this.turns % 16 === 0)) {
      this.collectGarbage?.();
      // The first turn schedules the finalizers, and the second has run them.
      await this.nextTurn();
      await this.nextTurn();
    }
  }
}
