import { countFrames } from '../../contract/case.ts';
import { toWire } from '../../protocol/wire.ts';
import type { Lens } from '../checks/check.ts';
import type { Shrinkable } from '../minimize.ts';
import { cutAtFault, type Fault, focusedOn, isSameFault, type Outcome } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';

export interface ShrinkBudget {
  /** Attempts at each candidate, for a fault that shows only sometimes. */
  readonly retries: number;
  /** Makes the next attempt's trial from the last one's. */
  readonly again?: (trial: Trial) => Trial;
  isSpent(): boolean;
  /** Try each cut too: the first run's later frames may be what disturbs the second run's early ones. */
  readonly provesCuts?: boolean;
}

/** Longer trials are not worth remembering: they are hardly ever proposed twice. */
const MAX_REMEMBERED_SPANS = 200;

/** Holds the smallest failing trial so far, and tries candidates against it. */
export class Shrinker {
  trial: Trial;
  fault: Fault;
  accepted = 0;
  private readonly run: (trial: Trial) => Promise<Outcome>;
  private readonly budget: ShrinkBudget;
  private readonly tried = new Set<string>();

  constructor(
    start: { trial: Trial; fault: Fault },
    run: (trial: Trial) => Promise<Outcome>,
    budget: ShrinkBudget,
  ) {
    this.trial = start.trial;
    this.fault = start.fault;
    this.run = run;
    this.budget = budget;
  }

  get frames(): number {
    return countFrames(this.trial.case.inputs);
  }

  get spent(): boolean {
    return this.budget.isSpent();
  }

  /** Never goes back to a trial, which is also what ends passes that swap one input for another. */
  private isNew({ seeds: _, comparesAt: __, ...trial }: Trial): boolean {
    if (trial.case.inputs.length > MAX_REMEMBERED_SPANS || trial.before.length > MAX_REMEMBERED_SPANS)
      return true;
    const key = toWire(trial);
    return !this.tried.has(key) && Boolean(this.tried.add(key));
  }

  /** Takes the candidate, cut after its failing frame, if it fails in the same way by frame `latest`. */
  async attempt(candidate: Trial, latest = Infinity): Promise<boolean> {
    this.isNew(this.trial);
    if (this.spent || !this.isNew(candidate)) return false;
    const { retries, again = (same) => same } = this.budget;
    for (let retry = 0, next = candidate; retry < retries && !this.spent; retry++, next = again(next)) {
      const outcome = await this.run(next);
      if (!isSameFault(outcome, this.fault) || outcome.frame > latest) continue;
      this.trial = this.budget.provesCuts ? focusedOn(next, outcome) : cutAtFault(next, outcome);
      this.fault = outcome;
      this.accepted++;
      if (this.budget.provesCuts) await this.cut();
      return true;
    }
    return false;
  }

  async cut(): Promise<void> {
    const shorter = cutAtFault(this.trial, this.fault);
    if (countFrames(shorter.case.inputs) < this.frames) await this.attempt(shorter);
  }

  /** The part of the present trial that `lens` picks out. */
  focus<Value>({ read, write }: Lens<Trial, Value>): Shrinkable<Value> {
    const { trial, spent } = this;
    return {
      value: read(trial),
      spent,
      attempt: (candidates) => this.attemptAny(candidates.map((value) => write(trial, value))),
    };
  }

  /** Takes the first of the candidates that fails. */
  async attemptAny(candidates: Iterable<Trial>, latest?: number): Promise<boolean> {
    for (const candidate of candidates) if (await this.attempt(candidate, latest)) return true;
    return false;
  }
}
