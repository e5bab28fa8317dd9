import type { CheckName } from '../../contract/simulation.ts';
import type { Holding } from '../../protocol/holding.ts';
import { isEngineKind } from '../../protocol/source-kinds.ts';
import { CHECKS } from '../checks/all.ts';
import type { Context } from '../context.ts';
import { canBeHeld, withCausesHeld } from '../holding/causes.ts';
import { hasSameCause } from '../results/faults.ts';
import type { CauseKind, Failed } from '../results/report.ts';
import type { Finding, Findings } from '../search/findings.ts';
import { isFatal } from '../trial/judge.ts';
import type { Baseline } from './baseline.ts';
import { type Explained, type Investigation, Investigator } from './investigate.ts';

/** Past this many, a check that fails is not held and searched again. */
const MAX_FAULTS = 200;

/** The causes that are no source, and so cannot be held, except for the fields that a save loses. */
const ENDS_CHECK: readonly CauseKind[] = [
  'incomplete-save',
  'variable-step',
  'local-state',
  'view-write',
  'lossy-input',
  'build',
];

const ALL_SHARED_STATE = 'all shared state is held at once, so more of it may remain';

const isThrow = ({ fault }: Finding) => fault.verdict === 'crashed' && !isFatal(fault);

/** Faults that cannot be held one at a time may have others of their sort behind them. */
function whatItHides({ check, cause }: Failed, { fault }: Finding, isHeld: boolean): string | undefined {
  if (isFatal(fault)) return 'a hang or an exit ends the search, so more faults may remain';
  const endsCheck = !isHeld && cause !== undefined && ENDS_CHECK.includes(cause.kind);
  return endsCheck ? `\`${check}\` ends at this fault, so more of its sort may remain` : undefined;
}

/** The same fault, and one more for each of its shared variables. A new variable may first show beside a known one. */
function withEachVariable(explained: Explained): Explained[] {
  const { write: _, otherCauses: __, ...result } = explained.result;
  const variables = explained.causes.flatMap(({ shared = [] }) => shared);
  return [explained, ...variables.map(({ cause }) => ({ ...explained, result: { ...result, cause } }))];
}

/** The faults of one search, and what it holds in order to go on past them. */
export class FaultList {
  readonly faults: Failed[] = [];
  /** Each check's first, also if another check has shown the same fault before. */
  readonly byCheck = new Map<CheckName, Failed>();
  /** The checks that have shown a fault of the baseline. */
  readonly withKnown = new Set<CheckName>();
  /** The game crashed in a first run, so no check that has no failure of its own got to finish. */
  crash: Failed | undefined;
  readonly closed: Findings['closed'];
  /** Checks whose failure turned out to be that of such a check. */
  readonly explainedByControl = new Map<CheckName, CheckName>();
  holding: Holding;
  private readonly findings: Findings;
  private readonly baseline: Baseline | undefined;

  constructor(findings: Findings, holding: Holding, baseline?: Baseline) {
    this.baseline = baseline;
    this.findings = findings;
    this.closed = findings.closed;
    this.holding = holding;
  }

  /** For a search whose faults are all in the baseline: why a new one might not have shown, if so. */
  get whyHidden(): string | undefined {
    if (!this.baseline || this.faults.length === 0) return undefined;
    // To accept a fault that ends only its own check is to do without that check, which the report lists as skipped.
    const isAccepted = (ended: CheckName) =>
      this.faults.some(({ check, cause }) => check === ended && cause && ENDS_CHECK.includes(cause.kind));
    const ended = [...this.closed].find((check) => !isAccepted(check));
    if (ended)
      return `\`${ended}\` ends at a fault of the baseline, so it could not find a new one; fix that fault, or leave the check out with \`skip\` or --checks`;
    const whole = this.holding.sources.find(({ kind, at }) => !at && !isEngineKind(kind));
    const kind = this.holding.throws ? 'an uncaught error' : whole && `of the kind \`${whole.kind}\``;
    return (
      kind &&
      `a fault of the baseline is ${kind}, and going on past it hides any new one of its sort; fix that fault`
    );
  }

  /** Says whether the search can go on past this fault. `tried` is what it held in the round that has shown it. */
  private add({ result, causes }: Explained, found: Finding, context: Context, tried: Holding): boolean {
    const { faults, byCheck } = this;
    const known = faults.find((other) => hasSameCause(other, result));
    const isHeld = causes.length > 0 && causes.every((cause) => canBeHeld(context, cause));
    const holdsModules = result.cause?.kind === 'shared-state' && !this.baseline;
    const hides = holdsModules ? ALL_SHARED_STATE : whatItHides(result, found, isHeld);
    if (hides) result.note ??= hides;
    if (known ? known.known : this.baseline?.claim(result)) result.known = true;
    if (!known) faults.push(result);
    // A search that a hang has ended is no match, whoever knew of it.
    if (found.origin === 'first run' && (!result.known || isFatal(found.fault))) this.crash ??= result;
    else if (result.known) this.withKnown.add(result.check);
    else if (!byCheck.has(result.check)) byCheck.set(result.check, result);
    if (context.traits.playsPastThrows && isThrow(found) && !context.holding.throws) {
      result.note ??= 'the search went on past all uncaught errors, so more of those may remain';
      this.holding = { ...this.holding, throws: true };
      return true;
    }
    if (faults.length >= MAX_FAULTS || !isHeld) return false;
    if ([context.holding, tried].some((holding) => withCausesHeld(context, holding, causes) === holding)) {
      // It was held, and has shown all the same.
      (known ?? result).moreFaults = true;
      return false;
    }
    this.holding = withCausesHeld(context, this.holding, causes);
    return true;
  }

  /**
   * Investigates what the search has found since the last call, controls first. Findings that are now held, or that may
   * have followed from those, are taken out of the findings. Gives those, as their cases have to be played again.
   */
  async settle(given: Investigation): Promise<Finding[]> {
    const { findings, closed, holding } = this;
    const held = new Set<CheckName>();
    const hasFailed = (check: CheckName) => held.has(check) || closed.has(check);
    const isListed = (result: Failed) =>
      this.faults.some((fault) => fault.check === result.check && hasSameCause(fault, result));
    const again: Finding[] = [];
    for (const found of findings.takeNew()) {
      const { check } = found.trial;
      const context = found.saved?.context ?? given.context;
      const isDivergence = found.fault.verdict === 'diverged';
      // A save or a loop can be wrong in its own right. The other checks would only tell the control's fault again.
      let control: CheckName | undefined =
        isDivergence && !CHECKS[check].lacks ? CHECKS[check].controls.find(hasFailed) : undefined;
      // With one of two readings of a clock held, a game may break in ways that it never does.
      let canGoOn = !isDivergence && held.size > 0 && context.holding.sources.length > 0;
      const outcome =
        control || canGoOn
          ? []
          : await new Investigator(found, { ...given, context }, isListed, this.faults.length === 0).run(
              hasFailed,
            );
      if (typeof outcome === 'string') control = outcome;
      else if (outcome[0]) {
        const blamed = outcome[0].result.check;
        const tried = found.saved ? context.holding : holding;
        const faults = this.baseline ? outcome.flatMap(withEachVariable) : outcome;
        canGoOn = faults.map((fault) => this.add(fault, found, context, tried)).every(Boolean) && !given.bail;
        if (outcome[0].result.verdict === 'diverged') (canGoOn ? held : closed).add(blamed);
        if (blamed !== check) control = blamed;
      }
      if (control && !this.byCheck.has(check)) findings.failedChecks.delete(check);
      // Only the late joiners of `restore` rest on `local`, and its other runs go on without them.
      if (control && control !== 'local' && closed.has(control)) this.explainedByControl.set(check, control);
      else if (control || canGoOn) {
        findings.remove(found);
        again.push(found);
      }
      if (given.bail && this.faults.length > 0) break;
    }
    return again;
  }
}
