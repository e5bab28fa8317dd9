import { countFrames, cutCase } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { Random } from '../../protocol/random.ts';
import { drawRunSeed, type RunSeed } from '../../protocol/run-seed.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { type CaseFacts, CHECKS, planCheck, planFollowUp } from '../checks/all.ts';
import type { FollowUpContext, Plan, PlanContext, Play } from '../checks/check.ts';
import type { Context } from '../context.ts';
import type { CaseDraw } from '../generate/cases.ts';
import type { SearchSettings } from '../settings.ts';
import { historyOf, type QueuedRun, type Regenerate } from '../trial/batching-runner.ts';
import { sendsSaves, type Trial } from '../trial/trial.ts';
import type { TrialRunner } from '../trial/trial-runner.ts';
import { type DrawnCase, FIRST_EXPLORED } from './provider.ts';

export interface QueuedTrial {
  /** Without what its processes have played before. */
  readonly trial: Trial;
  /** Its second run, last, after any that its process has to play first. None: it needs processes of its own. */
  readonly runs: readonly QueuedRun[];
  readonly plan: Plan;
}

/** Apart from `CaseRuns`, so that the closure holds on to no case and no trace. */
function regenerator(draw: CaseDraw, mode: () => PlayMode, seed: RunSeed, frames?: number): Regenerate {
  return () => ({
    case: frames === undefined ? draw.case() : cutCase(draw.case(), frames),
    mode: mode(),
    seed,
  });
}

/** A planned mode can be as large as its case, so it is planned again rather than kept. */
function replanner(check: CheckName, draw: CaseDraw, facts: CaseFacts, index: number): () => PlayMode {
  return () => planCheck(check, draw, facts)[index]?.mode ?? STRAIGHT;
}

/** Queues the runs of one case: its first run, and the second runs that checks compare with that. */
export class CaseRuns {
  readonly drawn: DrawnCase;
  readonly first: QueuedRun;
  readonly trials: QueuedTrial[] = [];
  private readonly runner: TrialRunner;
  private readonly facts: CaseFacts;
  private readonly planned = new Map<CheckName, number>();
  private readonly todayMs: number;
  private readonly seed: RunSeed;

  /** `played` is how many cases the runner's processes have had before this one. */
  constructor(
    drawn: DrawnCase,
    runner: TrialRunner,
    { info, traits, todayMs }: Context,
    settings: SearchSettings,
    played: number,
  ) {
    const ordinal = drawn.ordinal % FIRST_EXPLORED;
    const frames = countFrames(drawn.case.inputs);
    this.drawn = drawn;
    this.runner = runner;
    this.facts = {
      frames,
      played,
      info,
      traits,
      searchSeed: settings.seed,
      engines: settings.selection.engines,
    };
    this.todayMs = todayMs;
    this.seed = this.seedOf(-1, 0);
    // Never a round number, so that what comes and goes at regular intervals is not missed every time.
    const inspectEvery = Math.max(ordinal < 10 ? 37 : 997 + ordinal, (frames >> 5) | 1);
    const script = {
      case: drawn.case,
      mode: STRAIGHT,
      seed: this.seed,
      invariants: settings.checks.includes('invariants'),
      inspectEvery,
      findsBlanks: { hasObserve: info.hooks.includes('observe') },
      typeDigests: true,
      watchesInputs: ordinal < 100 || ordinal % 64 === 0,
    };
    this.first = runner.runner().queue(script, regenerator(drawn.draw, constant(STRAIGHT), this.seed));
  }

  /** A check's seeds do not depend on which other checks run. */
  private seedOf(stream: number, run: number): RunSeed {
    return drawRunSeed(new Random(run, this.facts.searchSeed, this.drawn.draw.index, stream), this.todayMs);
  }

  /** Queues a check's second runs. Their processes start now, side by side. */
  add(check: CheckName): void {
    const { draw } = this.drawn;
    for (const [index, plan] of planCheck(check, draw, this.facts).entries())
      this.queue(check, plan, replanner(check, draw, this.facts, index));
  }

  /** Queues those that depend on what the first run read. */
  addFollowUp(check: CheckName, seen: Omit<FollowUpContext, keyof PlanContext>): void {
    for (const plan of planFollowUp(check, this.drawn.draw, this.facts, seen)) this.queue(check, plan);
  }

  queue(check: CheckName, plan: Plan, replan: () => PlayMode = constant(plan.mode)): void {
    const { mode, place, renew, frames, ownCase } = plan;
    const played = ownCase ?? (frames === undefined ? this.drawn.case : cutCase(this.drawn.case, frames));
    const run = this.planned.get(check) ?? 0;
    this.planned.set(check, run + 1);
    const seed = this.seedOf(CHECKS[check].stream, run);
    const trial: Trial = {
      check,
      case: played,
      seeds: [this.seed, seed],
      second: place ? { mode, place } : { mode },
      before: [],
      beforeSecond: [],
    };
    // Ids that start again in a fresh process only collide with those that another fresh one saved.
    const runner = ownCase || sendsSaves(trial) ? undefined : this.runner.runner(place, renew !== undefined);
    const runs = runner && [
      ...(renew ?? [])
        .map((play, at) => ({ ...play, seed: this.seedOf(-2, at) }))
        .map((play) => runner.queue(play, constant(play))),
      runner.queue(
        { case: played, mode, seed, ...(CHECKS[check].comparesTypes && { typeDigests: true }) },
        regenerator(this.drawn.draw, replan, seed, frames),
      ),
    ];
    this.trials.push({ trial, runs: runs ?? [], plan });
  }

  private historyOf(run: QueuedRun): Play[] {
    return this.facts.traits.worldsShareState ? historyOf(run) : [];
  }

  /** The trial with all that its processes had played. That can be long, so it is put together only for a failure. */
  withHistory({ trial, runs }: QueuedTrial): Trial {
    const second = runs.at(-1);
    if (!second) return trial;
    const before = this.historyOf(this.first);
    // Runs of other checks that came between the two are played before them instead.
    return trial.second?.place
      ? { ...trial, before, beforeSecond: this.historyOf(second) }
      : { ...trial, before: this.historyOf(second).toSpliced(before.length, 1) };
  }

  /** The first run alone, as a trial of `check`. */
  alone(check: CheckName): Trial {
    return {
      check,
      case: this.drawn.case,
      seeds: [this.seed, this.seedOf(-1, 1)],
      before: this.historyOf(this.first),
      beforeSecond: [],
    };
  }
}

const constant =
  <Value>(value: Value) =>
  () =>
    value;
