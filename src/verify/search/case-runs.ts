import { countFrames, cutCase } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { Random } from '../../protocol/random.ts';
import { drawRunSeed, type RunSeed } from '../../protocol/run-seed.ts';
import { type RunTime, STRAIGHT } from '../../protocol/script.ts';
import { isOutOfTime, lastFrameOf, type Trace } from '../../protocol/trace.ts';
import { CHECKS, planCheck, planFollowUp } from '../checks/all.ts';
import type { CaseFacts, FollowUpContext, PlanContext, Play } from '../checks/check.ts';
import type { Context } from '../context.ts';
import type { CaseDraw } from '../generate/case-draw.ts';
import type { SearchSettings } from '../settings.ts';
import { historyOf, type QueuedRun, type Regenerate } from '../trial/batching-runner.ts';
import { cutAfter, modeOf, samplingOf, sendsSaves, type Trial } from '../trial/trial.ts';
import type { TrialRunner } from '../trial/trial-runner.ts';
import { fitSaves } from './fit-saves.ts';
import { type DrawnCase, FIRST_EXPLORED } from './provider.ts';
import type { Planned } from './two-runs.ts';

export interface QueuedTrial extends Planned {
  /** Without what its processes have played before. */
  readonly trial: Trial;
  /** Its second run, last, after any that its process has to play first. None: it needs processes of its own. */
  readonly runs: readonly QueuedRun[];
  readonly time: RunTime | undefined;
}

/** Seeds the choices that are no one check's. */
const OWN_STREAM = 1002;

// These are apart from `CaseRuns`, so that their closures hold on to no case and no trace.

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

/** Its case is as long as `length` says by the time that it is asked for. */
function withLength(draw: CaseDraw, length: { frames?: number }): CaseDraw {
  return {
    ...draw,
    case: () => (length.frames === undefined ? draw.case() : cutCase(draw.case(), length.frames)),
  };
}

const constant =
  <Value>(value: Value) =>
  () =>
    value;

/** Queues the runs of one case: its first run, and the second runs that checks compare with that. */
export class CaseRuns {
  drawn: DrawnCase;
  readonly first: QueuedRun;
  readonly trials: QueuedTrial[] = [];
  readonly random: Random;
  private readonly runner: TrialRunner;
  private facts: CaseFacts;
  private readonly length: { frames?: number } = {};
  private readonly planned = new Map<CheckName, number>();
  private readonly replanners = new WeakMap<PlayMode, () => PlayMode>();
  private readonly todayMs: number;
  private readonly seed: RunSeed;

  /** `played` is how many cases the runner's processes have had before this one, and `time` is for the first run. */
  constructor(
    drawn: DrawnCase,
    runner: TrialRunner,
    { info, traits, todayMs }: Context,
    settings: SearchSettings,
    played: number,
    time: RunTime | undefined,
  ) {
    const ordinal = drawn.ordinal % FIRST_EXPLORED;
    const frames = countFrames(drawn.case.inputs);
    const { seed: searchSeed, selection, checks } = settings;
    this.drawn = { ...drawn, draw: withLength(drawn.draw, this.length) };
    this.runner = runner;
    this.facts = { frames, played, info, traits, searchSeed, engines: selection.engines };
    this.todayMs = todayMs;
    this.seed = this.seedOf(-1, 0);
    this.random = new Random(searchSeed, drawn.draw.index, OWN_STREAM);
    const script = {
      case: drawn.case,
      mode: STRAIGHT,
      seed: this.seed,
      time,
      sampling: { seed: this.seed.random, findsMoments: true } as const,
      invariants: checks.includes('invariants'),
      // Never a round number, so that what comes and goes at regular intervals is not missed every time.
      inspectEvery: Math.max(ordinal < 10 ? 37 : 997 + ordinal, (frames >> 5) | 1),
      findsBlanks: { hasObserve: info.hooks.includes('observe') },
      findsSaves: info.hooks.includes('canSave') && checks.includes('restore'),
      typeDigests: true,
      watchesInputs: ordinal < 100 || ordinal % 64 === 0,
    };
    this.first = runner.runner().queue(script, regenerator(this.drawn.draw, constant(STRAIGHT), this.seed));
  }

  get frames(): number {
    return this.facts.frames;
  }

  private get firstTrace(): Trace | undefined {
    return this.first.played?.trace;
  }

  /** A check's seeds do not depend on which other checks run. */
  private seedOf(stream: number, run: number): RunSeed {
    return drawRunSeed(new Random(run, this.facts.searchSeed, this.drawn.draw.index, stream), this.todayMs);
  }

  /** If its time runs out before any second run is planned, the case ends where it has. */
  async playFirst(): Promise<Trace> {
    const { first, drawn } = this;
    const trace = await first.runner.traceOf(first);
    if (!first.played || !isOutOfTime(trace) || this.trials.length > 0) return trace;
    const frames = lastFrameOf(trace);
    this.length.frames = frames;
    this.drawn = { ...drawn, case: cutCase(drawn.case, frames) };
    this.facts = { ...this.facts, frames };
    first.played = { ...first.played, trace: { ...trace, ending: { kind: 'completed' } } };
    return first.played.trace;
  }

  plan(check: CheckName): Planned[] {
    const { draw } = this.drawn;
    return planCheck(check, draw, this.facts).map((plan, index) => {
      this.replanners.set(plan.mode, replanner(check, draw, this.facts, index));
      return { check, plan };
    });
  }

  /** The second runs that depend on what the first run read. */
  planFollowUp(check: CheckName, seen: Omit<FollowUpContext, keyof PlanContext>): Planned[] {
    return planFollowUp(check, this.drawn.draw, this.facts, seen).map((plan) => ({
      check,
      plan,
      isFollowUp: true,
    }));
  }

  /** The same with at most `most` saves, in frames that suit the first run. None if it then cannot save. */
  withSavesFitted(planned: Planned, most = Infinity): Planned[] {
    const { firstTrace } = this;
    const mode = firstTrace ? fitSaves(planned.plan.mode, firstTrace, most, this.random) : planned.plan.mode;
    return mode ? [{ ...planned, plan: { ...planned.plan, mode } }] : [];
  }

  trialOf({ check, plan: { mode, place, frames, ownCase } }: Planned, seed = this.seed): Trial {
    const { moments } = this.firstTrace ?? {};
    return {
      check,
      case: ownCase ?? (frames === undefined ? this.drawn.case : cutCase(this.drawn.case, frames)),
      seeds: [this.seed, seed],
      second: place ? { mode, place } : { mode },
      ...(moments && { comparesAt: moments }),
      before: [],
      beforeSecond: [],
    };
  }

  /** Queues a second run, whose process starts now. With `until`, it is known that later frames do not matter. */
  queue(planned: Planned, time: RunTime | undefined, until?: number, given?: RunSeed): QueuedTrial {
    const { check, plan } = planned;
    const run = this.planned.get(check) ?? 0;
    this.planned.set(check, run + 1);
    const seed = given ?? this.seedOf(CHECKS[check].stream, run);
    const trial = this.trialOf(planned, seed);
    const played = until === undefined ? trial : cutAfter(trial, until);
    const mode = modeOf(played);
    const { sampling: firstSampling } = this.first.script;
    const shared = { time, sampling: samplingOf(trial) ?? (firstSampling && { seed: firstSampling.seed }) };
    // Ids that start again in a fresh process only collide with those that another fresh one saved.
    const runner =
      plan.ownCase || sendsSaves(trial)
        ? undefined
        : this.runner.runner(plan.place, plan.renew !== undefined);
    const runs = runner && [
      ...(plan.renew ?? [])
        .map((play, at) => ({ ...play, seed: this.seedOf(-2, at) }))
        .map((play) => runner.queue({ ...play, ...shared }, constant(play))),
      runner.queue(
        {
          ...{ case: played.case, mode, seed, ...shared, undoesHooks: this.firstTrace?.undoesHooks },
          ...(CHECKS[check].comparesTypes && { typeDigests: true }),
        },
        regenerator(this.drawn.draw, this.replanners.get(mode) ?? constant(mode), seed, until ?? plan.frames),
      ),
    ];
    const queued = { ...planned, trial, runs: runs ?? [], time };
    this.trials.push(queued);
    return queued;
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
      ...(this.firstTrace?.moments && { comparesAt: [] }),
      before: this.historyOf(this.first),
      beforeSecond: [],
    };
  }
}
