import { countFrames } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import { describeFailure, explain } from '../cause/explain.ts';
import { type Context, heldContext } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import {
  allBut,
  asReported,
  CALL_KINDS,
  canBeHeld,
  type FoundCause,
  sourcesOf,
  withCausesHeld,
} from '../holding/causes.ts';
import { storeHolding } from '../holding/stored.ts';
import type { Cause, Failed } from '../results/report.ts';
import type { Finding } from '../search/findings.ts';
import { indexAt, type Share } from '../search/generated.ts';
import { FIRST_EXPLORED } from '../search/provider.ts';
import { shrinkExplored } from '../shrink/explored.ts';
import { shrink } from '../shrink/shrink.ts';
import { confirmApart } from '../trial/apart.ts';
import { confirm, isHang, seenOnce, withoutLateFrames } from '../trial/confirm.ts';
import { failedControl } from '../trial/controls.ts';
import { attemptUntil, type Counterexample, isSlow, measure } from '../trial/counterexample.ts';
import { cutAtFault, isFatal, isFault } from '../trial/judge.ts';
import type { HeldInFailure } from '../trial/saved-failure.ts';
import { bothRuns } from '../trial/trial-runner.ts';

/** For a failure that takes seconds to play: the share of shrinking for all but the first, the time for its cause, and how far its second run goes. */
const SLOW = { laterShrinkShare: 1 / 8, attemptsForCause: 15, framesAfterFault: 60 };

const LEAST_CANDIDATES = 3;

export interface Investigation {
  /** With what was held when the failure was found. */
  readonly context: Context;
  readonly cases: Cases;
  readonly shard: Share['shard'];
  /** A brief play of a level comes after all of these, and is not counted as one. */
  readonly playedCases: number;
  readonly withHistory: boolean;
  /** The game is slow to play. */
  readonly isSlow: boolean;
  /** A case with several causes is left as it is. */
  readonly bail: boolean;
  /** Gives nothing if the user interrupts the work. What was found by then is still reported. */
  unlessInterrupted<Result>(work: () => Promise<Result>): Promise<Result | undefined>;
  onPhase(phase: 'shrinking' | 'explaining', check: CheckName): void;
  /** Writes the replay, and gives its path. */
  save(counterexample: Counterexample, holding: HeldInFailure): Promise<string | undefined>;
}

/** One fault, and the causes that the experiments found for it. */
export interface Explained {
  readonly result: Failed;
  readonly causes: readonly FoundCause[];
}

/** Takes one failure from the search to its shrunk case, its replay and its cause, or as far as it gets. */
export class Investigator {
  private readonly found: Finding;
  private given: Investigation;
  private readonly isListed: (result: Failed) => boolean;
  /** The next fault is the first, which a report shows in full. */
  private isFirst: boolean;

  /** A fault that `isListed` already gets no second replay. */
  constructor(found: Finding, given: Investigation, isListed: (result: Failed) => boolean, isFirst: boolean) {
    this.isFirst = isFirst;
    this.isListed = isListed;
    this.found = found;
    this.given = given;
  }

  private async shrink(
    context: Context,
    found: Counterexample,
    isExplored: boolean,
  ): Promise<Counterexample> {
    const { cases, unlessInterrupted } = this.given;
    if (isHang(found.fault) || found.rate.failures === 0) return found;
    const { laterShrinkShare } = context.traits;
    const share = this.isFirst
      ? 1
      : isSlow(found)
        ? Math.min(laterShrinkShare, SLOW.laterShrinkShare)
        : laterShrinkShare;
    const limited = { ...context, shrinkBudgetMs: share * context.shrinkBudgetMs };
    // Hardly a candidate could be tried.
    if (share < 1 && limited.shrinkBudgetMs < LEAST_CANDIDATES * (found.ms ?? 0))
      return { ...found, trial: cutAtFault(found.trial, found.fault) };
    // A share of the time is too little for an explorer to find a shorter way.
    const shrinking = () =>
      isExplored && share === 1
        ? shrinkExplored(limited, cases, found)
        : shrink(limited, cases.domain, found);
    return (await unlessInterrupted(shrinking)) ?? found;
  }

  private async explain(
    context: Context,
    counterexample: Counterexample,
    released?: Cause,
  ): Promise<Explained> {
    const { ordinal, trial } = this.found;
    const { cases, shard, playedCases, withHistory, onPhase, unlessInterrupted } = this.given;
    const runs = Math.min(ordinal + 1, playedCases);
    const result = describeFailure(context, counterexample, runs, countFrames(trial.case.inputs));
    const example = cases.examples[indexAt(shard, ordinal)];
    if (example && !this.found.saved) result.example = example.name;
    if (ordinal >= FIRST_EXPLORED) result.exploredCase = ordinal - FIRST_EXPLORED + 1;
    const causes = await unlessInterrupted(() => {
      onPhase('explaining', counterexample.trial.check);
      const leastMs = context.scalesBudgets ? SLOW.attemptsForCause * (counterexample.ms ?? 0) : 0;
      const causeBudgetMs = Math.max(context.causeBudgetMs, leastMs);
      return explain({ ...context, causeBudgetMs }, counterexample, result, { withHistory, released });
    });
    return { result, causes: causes ?? [] };
  }

  private async save(
    context: Context,
    counterexample: Counterexample,
    { result, causes }: Explained,
  ): Promise<void> {
    if (this.isListed(result)) return;
    const { saved } = this.found;
    const [own, ...more] = causes.flatMap((cause) => (cause.confirmed ? sourcesOf(context, cause) : []));
    const replay =
      counterexample === saved?.counterexample
        ? saved.file
        : await this.given.save(counterexample, {
            hold: context.holding.vouched,
            importSeed: context.holding.importSeed,
            held: await storeHolding(context, more.length === 0 && causes.length === 1 ? own : undefined),
          });
    if (replay) result.replay = replay;
  }

  /** The fault of one of a case's causes, with the others held. Nothing if it does not show by itself. */
  private async alone(
    joint: Counterexample,
    causes: readonly Cause[],
    own: Cause,
  ): Promise<Explained | undefined> {
    const { context: shared } = this.given;
    const others = causes.filter((cause) => cause !== own);
    const holding = withCausesHeld(shared, shared.holding, others);
    // Lines that call one function of an engine can only be held together.
    if (withCausesHeld(shared, holding, [own]) === holding) return undefined;
    const sources = sourcesOf(shared, own);
    const isByLine = sources.length > 0 && sources.every(({ kind, at }) => at && CALL_KINDS.includes(kind));
    const { explainsTwice, mostRetries, hangWhenApartMs: hangMs } = shared.traits;
    const released = isByLine && !explainsTwice ? own : undefined;
    const context = heldContext(shared, released ? allBut(holding, sources) : holding);
    const { outcome, trial } = await attemptUntil(
      context,
      joint,
      { attempts: joint.fresh ? 3 : mostRetries, ms: 2000, reseeds: true },
      (attempt) => isFault(attempt.outcome),
      () => bothRuns(hangMs ? { hangMs } : {}),
    );
    if (outcome.verdict !== 'diverged' || isFatal(outcome)) return undefined;
    const found = await measure(context, withoutLateFrames(context, trial, outcome), outcome, false);
    const counterexample = await this.shrink(context, found, false);
    const explained = await this.explain(context, counterexample, released);
    if (explained.causes.length !== 1 || !explained.causes[0]?.confirmed) return undefined;
    await this.save(context, counterexample, explained);
    return explained;
  }

  /** A fault for each cause of one case. Causes that show only together share its replay. */
  private async separate(counterexample: Counterexample, joint: Explained): Promise<Explained[]> {
    const { causes, result } = joint;
    const faults: Explained[] = [];
    for (const cause of causes) {
      const alone = await this.given.unlessInterrupted(() => this.alone(counterexample, causes, cause));
      if (!alone && !result.replay) await this.save(this.given.context, counterexample, joint);
      this.isFirst = false;
      const { otherCauses: _, ...shared } = result;
      faults.push(alone ?? { result: { ...shared, cause: asReported(cause) }, causes: [cause] });
    }
    return faults;
  }

  /** Gives the name of a control instead, if the failure turns out to be that control's and `isKnown` says that it has one. */
  async run(isKnown: (check: CheckName) => boolean): Promise<Explained[] | CheckName> {
    const { bail, onPhase, unlessInterrupted } = this.given;
    const { fault, saved, ordinal } = this.found;
    const endsEarly = this.given.isSlow && fault.verdict === 'diverged';
    const trial = {
      ...this.found.trial,
      ...(endsEarly && { secondEndsAt: fault.frame + SLOW.framesAfterFault }),
    };
    await unlessInterrupted(async () => onPhase('shrinking', trial.check));
    const apart =
      this.given.isSlow && !saved
        ? await unlessInterrupted(() => confirmApart(this.given.context, trial, fault))
        : undefined;
    const context = apart?.context ?? this.given.context;
    this.given = { ...this.given, context };
    const confirmed =
      saved?.counterexample ??
      apart?.counterexample ??
      (await unlessInterrupted(() => confirm(context, trial, fault))) ??
      seenOnce(cutAtFault(trial, fault), fault);
    let control = await unlessInterrupted(() => failedControl(context, confirmed));
    if (control && isKnown(control.trial.check)) return control.trial.check;
    const unshrunk = control ?? confirmed;
    let counterexample =
      saved && !control ? unshrunk : await this.shrink(context, unshrunk, ordinal >= FIRST_EXPLORED);
    let explained = await this.explain(context, counterexample);
    if (counterexample !== unshrunk && explained.causes[0]?.confirmed !== true) {
      // Shrinking may have slipped to a shorter case of another fault, which is a control's.
      const shrunk = counterexample;
      control = await unlessInterrupted(() => failedControl(context, shrunk));
      if (control && isKnown(control.trial.check)) return control.trial.check;
      if (control) {
        counterexample = await this.shrink(context, control, false);
        explained = await this.explain(context, counterexample);
      }
    }
    const { causes } = explained;
    if (!bail && causes.length > 1 && causes.every((cause) => cause.confirmed && canBeHeld(context, cause)))
      return this.separate(counterexample, explained);
    await this.save(context, counterexample, explained);
    return [explained];
  }
}
