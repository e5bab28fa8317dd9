import { CHECK_NAMES, type CheckName } from '../../contract/simulation.ts';
import { controlsOf } from '../checks/all.ts';
import type { SecondRun } from '../checks/check.ts';
import type { Context } from '../context.ts';
import type { Counterexample } from '../trial/counterexample.ts';
import { type Fault, hasExactFrame, isFatal, signature } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';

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

/**
 * Checks whose divergence is explained and held at once. `interleave` and `process` wait for the round's end, since
 * holding shared state would hide it from whichever of them had yet to show it.
 */
const ENDS_ROUND: readonly string[] = ['repeat', 'locale'];
const MAX_CRASHES = 10;

/** The failures that a search has seen, and which checks they leave open. Where workers race, the earliest case wins. */
export class Findings {
  /** No case from this one on is played in the present round. */
  stopsAt = Infinity;
  /** Faults that end a check, unless they come to be held. */
  readonly faults = new Map<CheckName, Finding>();
  /** By the check and the name of its invariant or property. The check goes on for those that are left. */
  private readonly violations = new Map<string, Finding>();
  /** A throw does not end a check: a divergence in a later case matters more. */
  private readonly throws = new Map<string, Finding>();
  /** The game crashed in a first run, which is no one check's doing. */
  private crash: Finding | undefined;
  /** Throws of first runs, by where they came from. */
  private readonly crashes = new Map<string, Finding>();
  private readonly taken = new Set<Finding>();
  /** The checks that have diverged, perhaps only as another's control, for a cause that is not held. */
  readonly closed = new Set<CheckName>();
  /** Those that have failed in any round. */
  readonly failedChecks = new Set<CheckName>();
  hasFailed = false;
  private readonly bail: boolean;
  private readonly rules: Partial<Record<CheckName, number>>;
  private readonly hasBaseline: boolean;

  /**
   * With `bail`, any fault ends the round. `rules` is how many invariants and properties the game has. With a baseline no
   * throw stands for another, since one may be known and the other new.
   */
  constructor(bail: boolean, rules: Findings['rules'], hasBaseline = false) {
    this.hasBaseline = hasBaseline;
    this.bail = bail;
    this.rules = rules;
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
    else if (fault.verdict === 'violated') keepEarliest(this.violations, `${origin} ${fault.invariant}`);
    else if (isThrow) keepEarliest(this.throws, this.hasBaseline ? `${origin} ${signature(fault)}` : origin);
    else keepEarliest(this.faults, origin);
    if (origin !== 'first run' && !isThrow) this.failedChecks.add(origin);
    this.hasFailed ||= origin === 'first run' || !isThrow;
    if (this.bail || (ENDS_ROUND.includes(origin) && fault.verdict === 'diverged')) this.endRoundAt(ordinal);
  }

  endRoundAt(ordinal: number): void {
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
    const ownThrows = crash && !this.hasBaseline ? [] : inOrder(throws.values());
    const ofChecks = CHECK_NAMES.flatMap(
      (check) => faults.get(check) ?? ownThrows.filter(({ origin }) => origin === check),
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

  /** The control whose divergence leaves nothing for this second run to prove. */
  blocker(check: CheckName, second: SecondRun | undefined, ordinal = Infinity): CheckName | undefined {
    return controlsOf(check, second).find((control) => {
      const found = this.faults.get(control);
      return this.closed.has(control) || (found?.fault.verdict === 'diverged' && found.ordinal <= ordinal);
    });
  }

  private counts(found: Finding | undefined, ordinal: number): boolean {
    return found !== undefined && (found.ordinal <= ordinal || this.taken.has(found));
  }

  hasBroken(check: CheckName, rule: string, ordinal: number): boolean {
    return this.counts(this.violations.get(`${check} ${rule}`), ordinal);
  }

  /** Whether a check still has something to find in this case, or in one after all the others. */
  isOpen(check: CheckName, ordinal = Number.MAX_SAFE_INTEGER): boolean {
    if (this.crash && isFatal(this.crash.fault) && this.crash.ordinal <= ordinal) return false;
    if (ordinal >= this.stopsAt || this.closed.has(check)) return false;
    const broken = [...this.violations.values()].filter(
      (found) => found.origin === check && this.counts(found, ordinal),
    );
    if (broken.length >= (this.rules[check] ?? Infinity)) return false;
    const found = this.faults.get(check);
    const isEarlier = !found || (ordinal < found.ordinal && !this.taken.has(found));
    return isEarlier && !this.blocker(check, undefined, ordinal);
  }
}
