import {
  type Case,
  countFrames,
  cutCase,
  type InputSpan,
  type Json,
  mergeSpans,
} from '../../contract/case.ts';
import { PLAY_HOOKS, type SimulationInfo } from '../../contract/validate.ts';
import { MOVE_STYLES, type Preparation, type Prepared } from '../../protocol/preparation.ts';
import { Random } from '../../protocol/random.ts';
import { drawRunSeed } from '../../protocol/run-seed.ts';
import type { Runner } from '../../protocol/runner.ts';
import { type RunTime, type Script, STRAIGHT } from '../../protocol/script.ts';
import {
  type Crash,
  isCrash,
  isOutOfTime,
  knowsFrame,
  type NotAllowed,
  notAllowedIn,
  type Trace,
} from '../../protocol/trace.ts';
import { type Context, HANG_AGAIN_MS, startBudget } from '../context.ts';
import { gallop } from '../minimize.ts';

/** What preparing has shown of a case. */
export interface CaseNotes {
  /** The goals that it reaches, each with the first frame. */
  readonly goals: Prepared['goals'];
  /** The case leads up to this. */
  readonly crash?: Crash | undefined;
  /** A given case was cut before this move. */
  readonly notAllowed?: NotAllowed | undefined;
  /** Preparing ran out of time. */
  readonly isCut?: true;
}

export interface PreparedCase {
  readonly notes: CaseNotes;
  readonly trace: Trace;
  /** Made anew at each call, since a search holds on to many of these. */
  case(): Case;
  /** Moves other than the case's own, from `frame` on. Only the first is sure to be allowed. */
  otherMoves(frame: number, count: number): InputSpan[];
}

/** As with a search's processes, so that a game's leak does not grow. */
const RECYCLE_AFTER_MS = 60_000;

const NOTHING: Prepared = {
  frames: 0,
  moves: [],
  chosen: new Uint32Array(),
  others: new Uint32Array(),
  goals: [],
};

export const needsPreparing = ({ hooks }: SimulationInfo) => PLAY_HOOKS.some((hook) => hooks.includes(hook));

const spansOf = ({ moves }: Prepared, indices: Uint32Array) =>
  mergeSpans(Array.from(indices, (index) => ({ frames: 1, input: moves[index] as Json })));

const drawsFor = (frames: number, random: Random) =>
  Uint32Array.from({ length: 2 * (frames + 1) }, () => random.uint32());

/** One draw for a stretch of frames gives much the same input in each, as when a player holds a key. */
function held(draws: Uint32Array, random: Random): Uint32Array {
  const longest = random.pick([1, 1, 12, 60]);
  for (let at = 0; at < draws.length; ) {
    const end = at + 2 * random.logBetween(1, longest);
    draws.fill(draws[at] as number, at, end);
    at = end;
  }
  return draws;
}

function toPreparedCase(trace: Trace, prepared: Prepared, make: () => Case): PreparedCase {
  const { ending } = trace;
  return {
    notes: {
      goals: prepared.goals,
      crash: isCrash(ending) ? ending : undefined,
      notAllowed: notAllowedIn(trace),
      ...(isOutOfTime(trace) && { isCut: true }),
    },
    trace,
    case: make,
    otherMoves: (frame, count) => spansOf(prepared, prepared.others.subarray(frame, frame + count)),
  };
}

/** Plays each case once before it is checked, in a process that takes part in no check. */
export class Preparer {
  private readonly hasMoves: boolean;
  private readonly context: Context;
  private runner: Runner | undefined;
  private isOld = () => false;
  private hasHung = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(context: Context) {
    this.context = context;
    this.hasMoves = context.info.hooks.includes('moves');
  }

  /** One at a time, so that the process can be replaced between two. */
  private play(script: Omit<Script, 'mode'>): Promise<Trace> {
    const played = this.queue.then(async () => {
      const { context } = this;
      if (this.isOld()) await this.closeRunner();
      if (!this.runner) this.isOld = startBudget(context, RECYCLE_AFTER_MS);
      this.runner ??= context.runners.open(context.firstPlace);
      const trace = await this.runner.play({
        ...script,
        mode: STRAIGHT,
        seed: drawRunSeed(new Random(script.case.seed), context.todayMs),
        isCompared: true,
        sampling: { seed: script.case.seed },
        ...(this.hasHung && { hangMs: HANG_AGAIN_MS }),
      });
      this.hasHung ||= trace.ending.kind === 'hung';
      if (script.prepare?.stopAt !== undefined) await this.closeRunner();
      return trace;
    });
    this.queue = played.catch(() => {});
    return played;
  }

  /** Cuts a case at `done`, or before a move that is not allowed. */
  async cut(given: () => Case, random: Random, time?: RunTime): Promise<PreparedCase> {
    const played = given();
    const draws = this.hasMoves ? drawsFor(countFrames(played.inputs), random) : new Uint32Array();
    const trace = await this.play({ case: played, prepare: { draws }, callsGoals: true, time });
    const { prepared } = trace;
    // A case that took its process down is left whole: the checks will lose theirs in the same place.
    if (!prepared) return toPreparedCase(trace, NOTHING, given);
    return toPreparedCase(trace, prepared, cutOf(given, prepared.frames));
  }

  /** Chooses up to `frames` moves or inputs. */
  async choose(
    start: Omit<Case, 'inputs'>,
    frames: number,
    random: Random,
    callsGoals: boolean,
    time?: RunTime,
  ) {
    const style = { name: random.pick(MOVE_STYLES), salt: random.uint32() };
    const draws = drawsFor(frames, random);
    const prepare = { style, draws: this.hasMoves ? draws : held(draws, random) };
    const play = (more?: Partial<Preparation>) =>
      this.play({
        case: { ...start, inputs: frames > 0 ? [{ frames, input: null }] : [] },
        prepare: { ...prepare, ...more },
        callsGoals,
        time: more ? undefined : time,
      });
    const trace = await play();
    const prepared = trace.prepared ?? (await recoverMoves(trace.ending as Crash, frames, play));
    return toPreparedCase(trace, prepared, caseOf(start, prepared));
  }

  /** The frames whose moves are not allowed, if each of those is left out. */
  async skippedFrames(played: Case): Promise<readonly number[]> {
    return (await this.play({ case: played, skips: true, hangMs: HANG_AGAIN_MS })).skipped ?? [];
  }

  private async closeRunner(): Promise<void> {
    const { runner } = this;
    this.runner = undefined;
    await runner?.close();
  }

  async close(): Promise<void> {
    await this.queue;
    await this.closeRunner();
  }
}

// Apart from the methods, so that these closures hold on to no whole case and no random numbers.

function cutOf(given: () => Case, frames: number): () => Case {
  return () => cutCase(given(), frames);
}

function caseOf(start: Omit<Case, 'inputs'>, prepared: Prepared): () => Case {
  return () => ({ ...start, inputs: spansOf(prepared, prepared.chosen) });
}

/** The moves of a run that was lost with its process: it is played again, up to the step that was lost. */
async function recoverMoves(
  crash: Crash,
  frames: number,
  play: (more: Partial<Preparation>) => Promise<Trace>,
): Promise<Prepared> {
  let longest = NOTHING;
  const survives = async (stopAt: number) => {
    const { prepared } = await play({ stopAt });
    longest = prepared ?? longest;
    return prepared !== undefined;
  };
  const { frame } = crash;
  if (!knowsFrame(crash) || (frame > 0 && !(await survives(frame)))) await gallop(frames, survives);
  return longest;
}
