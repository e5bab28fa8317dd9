import type { Case } from '../../contract/case.ts';
import { CHECK_NAMES, type CheckName } from '../../contract/simulation.ts';
import type { Place } from '../../protocol/places.ts';
import type { Prepared } from '../../protocol/preparation.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { Unseen } from '../../state/unseen.ts';
import { controlsOf } from '../checks/all.ts';
import type { SecondRun } from '../checks/check.ts';
import type { Context } from '../context.ts';
import type { Counterexample } from '../trial/counterexample.ts';
import {
  countChanges,
  type Fault,
  hasExactFrame,
  isFatal,
  isFault,
  NOT_PLAIN,
  type Outcome,
  signature,
} from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { FIRST_EXPLORED } from './provider.ts';

/** A failure as the search saw it. */
export interface Finding {
  origin: CheckName | 'first run';
  trial: Trial;
  readonly fault: Fault;
  readonly ordinal: number;
  /** For a failure that was saved by an earlier search, and still happens. */
  readonly saved?: {
    readonly file: string;
    readonly counterexample: Counterexample;
    readonly context: Context;
  };
}

/** A state that changes in a smaller share of the frames than this, in every case, hardly changes. */
export const MIN_CHANGE_SHARE = 0.01;

/**
 * Checks whose divergence is explained and held at once. `interleave` and `process` wait for the round's end, since
 * holding shared state would hide it from whichever of them had yet to show it.
 */
const ENDS_ROUND: readonly string[] = ['repeat', 'locale'];
const MAX_CRASHES = 10;
const MAX_SURVEYED = 20;

const PREPARED_OTHERWISE =
  ', unlike when the case was first played, so the game does not play the same way each time';

/** What a search has seen so far. Where workers race, the earliest case wins, as it would with one worker. */
export class SearchState {
  cases = 0;
  exploredCases = 0;
  /** No case from this one on is played in the present round. */
  stopsAt = Infinity;
  private readonly compared = new Map<CheckName, number>();
  /** The counts that earlier rounds got to. */
  private readonly most = { cases: 0, exploredCases: 0, compared: new Map<CheckName, number>() };
  /** Faults that end a check, unless they come to be held. */
  readonly faults = new Map<CheckName, Finding>();
  /** By the invariant's name. The check goes on for those that are left. */
  private readonly violations = new Map<string, Finding>();
  /** A throw does not end a check: a divergence in a later case matters more. */
  private readonly throws = new Map<CheckName, Finding>();
  /** The game crashed in a first run, which is no one check's doing. */
  private crash: Finding | undefined;
  /** Throws of first runs, by where they came from. */
  private readonly crashes = new Map<string, Finding>();
  private readonly taken = new Set<Finding>();
  private readonly closed = new Set<CheckName>();
  /** Those that have failed in any round. */
  readonly failedChecks = new Set<CheckName>();
  private hasFailed = false;
  /** The blocks that have run in a case in which this check matched. */
  readonly testedBlocks = { repeat: new Set<number>(), locale: new Set<number>() };
  /** Whether any case that was checked has read a source. */
  hasRead = false;
  /** The first case, and some that read a source, each with code that none before it ran. */
  readonly readingCases: Case[] = [];
  readonly inconclusive = new Map<CheckName, string>();
  readonly notes = new Map<CheckName, string>();
  readonly unavailable = new Map<string, { check: CheckName; reason: string }>();
  private readonly asked = new Set<string>();
  unseen: readonly Unseen[] = [];
  opaqueProxy: string | undefined;
  changedInput: string | undefined;
  /** The game failed whenever its getters were called. */
  gettersFail = false;
  unmatchedIgnores: readonly string[] | undefined;
  /** The largest share of a case's frames in which the state changed. */
  changeShare = 0;
  /** Some case had a frame to play. */
  hasStepped = false;
  /** The earliest frame at which a case that was checked reached each goal. */
  readonly goalFrames = new Map<string, number>();

  private readonly bail: boolean;
  private readonly invariants: number;

  /** With `bail`, any fault ends the round. `invariants` is how many the game has. */
  constructor(bail = false, invariants = 1) {
    this.bail = bail;
    this.invariants = invariants;
  }

  /** The state has changed, and nothing has gone wrong. */
  get isClean(): boolean {
    return this.changeShare > 0 && !this.hasFailed;
  }

  get hasBailed(): boolean {
    return this.bail && this.stopsAt < Infinity;
  }

  private addCrash(fault: Fault, ordinal: number, found: () => Finding): void {
    const { crash, crashes } = this;
    const isAsSerious = crash && isFatal(fault) === isFatal(crash.fault);
    const isChief = !crash || (isAsSerious ? ordinal < crash.ordinal : isFatal(fault));
    const key = signature(fault);
    const isNew = crashes.has(key) ? isChief : crashes.size < MAX_CRASHES;
    if (!isChief && !isNew) return;
    const finding = found();
    if (isChief) this.crash = finding;
    crashes.set(key, finding);
  }

  /** Keeps a fault, unless an earlier case has shown one as serious. */
  add(
    origin: Finding['origin'],
    fault: Fault,
    ordinal: number,
    trial: () => Trial,
    saved?: Finding['saved'],
  ): void {
    const found = () => ({ origin, trial: trial(), fault, ordinal, ...(saved && { saved }) });
    const keepEarliest = <Key>(known: Map<Key, Finding>, key: Key) => {
      const other = known.get(key);
      if (!other || (ordinal < other.ordinal && !this.taken.has(other))) known.set(key, found());
    };
    const isThrow = fault.verdict === 'crashed' && !isFatal(fault);
    if (origin === 'first run') this.addCrash(fault, ordinal, found);
    else if (fault.verdict === 'violated') keepEarliest(this.violations, fault.invariant);
    else keepEarliest(isThrow ? this.throws : this.faults, origin);
    if (origin !== 'first run' && !isThrow) this.failedChecks.add(origin);
    this.hasFailed ||= origin === 'first run' || !isThrow;
    if (this.bail || (ENDS_ROUND.includes(origin) && fault.verdict === 'diverged'))
      this.stopsAt = Math.min(this.stopsAt, ordinal);
  }

  /** The findings that no earlier call gave: those of each check in turn, and then the crashes. */
  takeNew(): Finding[] {
    const { crash, faults, throws, taken } = this;
    const inOrder = (findings: Iterable<Finding>) => [...findings].sort((a, b) => a.ordinal - b.ordinal);
    const violations = inOrder(this.violations.values());
    for (const found of violations.length > 1 ? violations : [])
      if (found.fault.verdict === 'violated' && !found.saved)
        found.trial = { ...found.trial, onlyInvariant: found.fault.invariant };
    // Another check's throw is most likely the first run's own, met on other inputs.
    const ofChecks = CHECK_NAMES.flatMap(
      (check) => faults.get(check) ?? (crash ? [] : (throws.get(check) ?? [])),
    );
    // A timer that throws goes off first in a second run, and only later in somebody else's first run.
    const [chief] = crash ? inOrder([crash, ...(hasExactFrame(crash.fault) ? [] : throws.values())]) : [];
    if (chief) chief.origin = 'first run';
    const others = inOrder(this.crashes.values()).filter((other) => other !== crash && !isFatal(other.fault));
    const all = [...ofChecks, ...violations, ...(chief ? [chief] : []), ...others];
    return all.filter((found) => taken.size < taken.add(found).size);
  }

  /** Forgets a finding, so that its check goes on. */
  remove(found: Finding): void {
    const tables: Map<string, Finding>[] = [this.faults, this.violations, this.throws, this.crashes];
    for (const table of tables) for (const [key, other] of table) if (other === found) table.delete(key);
    if (this.crash === found) this.crash = undefined;
  }

  /** The check has diverged, perhaps only as another's control, and that cannot be held. */
  close(check: CheckName): void {
    this.closed.add(check);
  }

  /** A round begins with the case of this ordinal. */
  goOnFrom(ordinal: number): void {
    const { most, compared } = this;
    Object.assign(most, this.counts);
    for (const [check, count] of compared) {
      most.compared.set(check, this.runsOf(check));
      compared.set(check, Math.min(count, ordinal));
    }
    this.cases = Math.min(this.cases, ordinal);
    this.exploredCases = Math.min(this.exploredCases, Math.max(0, ordinal - FIRST_EXPLORED));
    this.stopsAt = Infinity;
    // What was tried only once has to be tried again behind a fault.
    this.asked.clear();
  }

  /** The most cases that a round has got through. */
  get counts(): { cases: number; exploredCases: number } {
    const { most } = this;
    return {
      cases: Math.max(this.cases, most.cases),
      exploredCases: Math.max(this.exploredCases, most.exploredCases),
    };
  }

  runsOf(check: CheckName): number {
    return Math.max(this.compared.get(check) ?? 0, this.most.compared.get(check) ?? 0);
  }

  /** For a case whose checks are over. `matched` are those that found nothing in it. */
  noteTested(played: Case, traces: readonly Trace[], matched: (check: CheckName) => boolean): void {
    const blocks = traces.flatMap(({ newBlocks = [] }) => newBlocks);
    const { testedBlocks, readingCases } = this;
    const known = testedBlocks.repeat.size + testedBlocks.locale.size;
    for (const check of ['repeat', 'locale'] as const)
      for (const block of blocks.length > 0 && matched(check) ? blocks : []) testedBlocks[check].add(block);
    const isNew = !this.hasRead || testedBlocks.repeat.size + testedBlocks.locale.size > known;
    const reads = traces[0]?.reads !== undefined;
    if (readingCases.length === 0 || (isNew && reads && readingCases.length < MAX_SURVEYED))
      readingCases.push(played);
    this.hasRead ||= reads;
  }

  /** Keeps whatever a trial showed other than a match. */
  addOutcome(check: CheckName, outcome: Outcome, ordinal: number, trial: () => Trial): void {
    if (isFault(outcome)) this.add(check, outcome, ordinal, trial);
    else if (outcome === NOT_PLAIN) this.notes.set(check, outcome.reason);
    else if (outcome.verdict === 'inconclusive' && !this.inconclusive.has(check))
      this.inconclusive.set(check, outcome.reason + (outcome.notAllowed ? PREPARED_OTHERWISE : ''));
  }

  isFirst(key: string): boolean {
    return this.asked.size < this.asked.add(key).size;
  }

  count(check: CheckName): void {
    this.compared.set(check, (this.compared.get(check) ?? 0) + 1);
  }

  noteFirstRun(trace: Trace): void {
    const { unseen = [], unmatchedIgnores, digests } = trace;
    this.hasStepped ||= digests.length > 2;
    if (this.unseen.length === 0) this.unseen = unseen;
    this.opaqueProxy ??= trace.opaqueProxy;
    this.changedInput ??= trace.changedInput;
    this.noteUnmatched(unmatchedIgnores);
    if (this.changeShare < MIN_CHANGE_SHARE && digests.length > 2) {
      this.changeShare = Math.max(this.changeShare, countChanges(trace) / (digests.length / 2 - 1));
    }
  }

  noteGoals(goals: Prepared['goals'], { digests }: Trace): void {
    for (const [name, frame] of goals) {
      if (2 * frame < digests.length && frame < (this.goalFrames.get(name) ?? Infinity))
        this.goalFrames.set(name, frame);
    }
  }

  noteUnmatched(paths: readonly string[] | undefined): void {
    if (paths) this.unmatchedIgnores = paths.filter((path) => this.unmatchedIgnores?.includes(path) ?? true);
  }

  /** The control whose divergence leaves nothing for this second run to prove. */
  blocker(check: CheckName, second: SecondRun | undefined, ordinal = Infinity): CheckName | undefined {
    return controlsOf(check, second).find((control) => {
      const found = this.faults.get(control);
      return this.closed.has(control) || (found?.fault.verdict === 'diverged' && found.ordinal <= ordinal);
    });
  }

  /** Whether a check still has something to find in this case, or in one after all the others. */
  isOpen(check: CheckName, ordinal = Number.MAX_SAFE_INTEGER): boolean {
    if (this.crash && isFatal(this.crash.fault) && this.crash.ordinal <= ordinal) return false;
    if (ordinal >= this.stopsAt || this.closed.has(check)) return false;
    if (check === 'invariants') {
      const broken = [...this.violations.values()].filter(
        (found) => found.ordinal <= ordinal || this.taken.has(found),
      );
      return broken.length < this.invariants;
    }
    const found = this.faults.get(check);
    const isEarlier = !found || (ordinal < found.ordinal && !this.taken.has(found));
    return isEarlier && !this.blocker(check, undefined, ordinal);
  }

  /** Whether a trial of this case could still show something. */
  wants({ check, second }: Trial, ordinal: number): boolean {
    return (
      this.isOpen(check, ordinal) && !this.blocker(check, second, ordinal) && this.isAvailable(second?.place)
    );
  }

  isAvailable(place: Place | undefined): boolean {
    return this.unavailable.size === 0 || !this.unavailable.has(JSON.stringify(place ?? null));
  }
}
