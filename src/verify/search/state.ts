import type { CheckName } from '../../contract/simulation.ts';
import type { Place } from '../../protocol/places.ts';
import type { Prepared } from '../../protocol/preparation.ts';
import { lastFrameOf, type Trace, type WireLoss } from '../../protocol/trace.ts';
import type { Unseen } from '../../state/unseen.ts';
import { TestedCode } from '../reach/tested-code.ts';
import type { RunnerTraits } from '../traits.ts';
import { countChanges, isFault, NOT_PLAIN, OUT_OF_TIME, type Outcome } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { Blanks } from './blanks.ts';
import type { Cost } from './cost.ts';
import type { EffortTally } from './effort.ts';
import type { Findings } from './findings.ts';
import { type DrawnCase, FIRST_EXPLORED } from './provider.ts';
import { SpareTime } from './spare-time.ts';

/** A state that changes in a smaller share of the frames than this, in every case, hardly changes. */
export const MIN_CHANGE_SHARE = 0.01;
/** A round goes back only a few cases, so a long search need not remember all. */
const MOST_REMEMBERED_CASES = 100_000;
const MAX_WIRE_LOSSES = 5;

const PREPARED_OTHERWISE =
  ', unlike when the case was first played, so the game does not play the same way each time';

/** What a search has seen so far. */
export class SearchState {
  readonly findings: Findings;
  readonly cost: Cost;
  readonly effort: EffortTally;
  readonly spare = new SpareTime();
  /** Those of the listed levels that have had a case. */
  readonly playedLevels = new Set<string>();
  /** By an example's index, the frame up to which it has been checked; `Infinity` for all of it. */
  readonly exampleFrames = new Map<number, number>();
  /** `canSave` has been false in every frame. */
  neverSaves: boolean | undefined;
  private readonly listedLevels: ReadonlySet<string>;
  readonly tested = new TestedCode();
  cases = 0;
  exploredCases = 0;
  private readonly compared = new Map<CheckName, number>();
  /** The counts that earlier rounds got to. */
  private readonly most = { cases: 0, exploredCases: 0, compared: new Map<CheckName, number>() };
  readonly inconclusive = new Map<CheckName, string>();
  readonly notes = new Map<CheckName, string>();
  /** What a check could not play, and why. A place that cannot be had is under its JSON. */
  readonly unavailable = new Map<string, { check: CheckName; reason: string }>();
  private readonly comparedCases = new Set<number>();
  private readonly asked = new Set<string>();
  unseen: readonly Unseen[] = [];
  changedInput: string | undefined;
  /** One example for each of the first few fields of the input that `wire` has changed. */
  readonly wireLosses = new Map<string, WireLoss>();
  readonly blanks = new Blanks();
  /** The game failed whenever its getters were called. */
  gettersFail = false;
  unmatchedIgnores: readonly string[] | undefined;
  /** The largest share of a case's frames in which the state changed. */
  changeShare = 0;
  /** Of any case. */
  longestFrames = 0;
  /** The earliest frame at which a case that was checked reached each goal. */
  readonly goalFrames = new Map<string, number>();

  constructor(findings: Findings, cost: Cost, effort: EffortTally, levels: readonly string[] = []) {
    this.cost = cost;
    this.effort = effort;
    this.listedLevels = new Set(levels);
    this.findings = findings;
  }

  get hasStepped(): boolean {
    return this.longestFrames > 0;
  }

  /** The state has changed, and nothing has gone wrong. */
  get isClean(): boolean {
    return this.changeShare > 0 && !this.findings.hasFailed;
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
    this.findings.stopsAt = Infinity;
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

  /** Keeps whatever a trial showed other than a match. */
  addOutcome(check: CheckName, outcome: Outcome, ordinal: number, trial: () => Trial): void {
    if (isFault(outcome)) this.findings.add(check, outcome, ordinal, trial);
    else if (outcome === NOT_PLAIN) this.notes.set(check, outcome.reason);
    else if (outcome.verdict === 'inconclusive' && outcome !== OUT_OF_TIME && !this.inconclusive.has(check))
      this.inconclusive.set(check, outcome.reason + (outcome.notAllowed ? PREPARED_OTHERWISE : ''));
  }

  isFirst(key: string): boolean {
    return this.asked.size < this.asked.add(key).size;
  }

  count(check: CheckName): void {
    this.compared.set(check, (this.compared.get(check) ?? 0) + 1);
  }

  noteFirstRun(trace: Trace, { framesToAppear }: RunnerTraits): void {
    const { unseen = [], unmatchedIgnores } = trace;
    this.cost.note(trace);
    if (trace.saveable) this.neverSaves = this.neverSaves !== false && trace.saveable.length === 0;
    const frames = lastFrameOf(trace);
    this.longestFrames = Math.max(this.longestFrames, frames);
    if (this.unseen.length === 0) this.unseen = unseen;
    this.changedInput ??= trace.changedInput;
    this.noteUnmatched(unmatchedIgnores);
    this.blanks.note(trace);
    if (this.changeShare < MIN_CHANGE_SHARE && frames > 0) {
      const from = Math.min(frames >> 1, framesToAppear);
      this.changeShare = Math.max(this.changeShare, countChanges(trace, from) / (frames - from));
    }
  }

  /** `cutAt` is `Infinity`, unless the time ran out before the case's end. */
  notePlayed({ case: { level }, draw }: DrawnCase, cutAt: number): void {
    if (this.listedLevels.has(level) && cutAt > 0) this.playedLevels.add(level);
    if (draw.example !== undefined)
      this.exampleFrames.set(draw.example, Math.max(cutAt, this.exampleFrames.get(draw.example) ?? 0));
  }

  /** False if an earlier round has compared this case. */
  isNewlyCompared(ordinal: number): boolean {
    const { comparedCases } = this;
    if (comparedCases.size >= MOST_REMEMBERED_CASES) comparedCases.clear();
    return comparedCases.size < comparedCases.add(ordinal).size;
  }

  noteGoals(goals: Prepared['goals'], first: Trace): void {
    for (const [name, frame] of goals)
      if (frame <= lastFrameOf(first) && frame < (this.goalFrames.get(name) ?? Infinity))
        this.goalFrames.set(name, frame);
  }

  noteWireLosses(losses: readonly WireLoss[] = []): void {
    const { wireLosses } = this;
    for (const loss of losses) {
      // The same field of every player, or of every order in a list, is one field.
      const field = loss.path.replace(/\b\d+\b/g, '*');
      if (!wireLosses.has(field) && wireLosses.size < MAX_WIRE_LOSSES) wireLosses.set(field, loss);
    }
  }

  noteUnmatched(paths: readonly string[] | undefined): void {
    if (paths) this.unmatchedIgnores = paths.filter((path) => this.unmatchedIgnores?.includes(path) ?? true);
  }

  /** Whether a trial of this case could still show something. */
  wants({ check, second }: Pick<Trial, 'check' | 'second'>, ordinal: number): boolean {
    return (
      this.findings.isOpen(check, ordinal) &&
      !this.findings.blocker(check, second, ordinal) &&
      this.isAvailable(second?.place)
    );
  }

  isAvailable(place: Place | undefined): boolean {
    return !place || !this.unavailable.has(JSON.stringify(place));
  }
}
