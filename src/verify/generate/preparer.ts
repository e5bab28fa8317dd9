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
import { type Script, STRAIGHT } from '../../protocol/script.ts';
import { type Crash, isCrash, type NotAllowed, type Trace } from '../../protocol/trace.ts';
import { type Context, startBudget } from '../context.ts';
import { gallop } from '../minimize.ts';

/** What preparing has shown of a case. */
export interface CaseNotes {
  /** The goals that it reaches, each with the first frame. */
  readonly goals: Prepared['goals'];
  /** The case leads up to this. */
  readonly crash?: Crash | undefined;
  /** A given case was cut before this move. */
  readonly notAllowed?: NotAllowed | undefined;
}

export interface PreparedCase {
  readonly notes: CaseNotes;
  /** Made anew at each call, since a search holds on to many of these. */
  case(): Case;
  /** Moves other than the case's own, from `frame` on. Only the first is sure to be allowed. */
  otherMoves(frame: number, count: number): InputSpan[];
}

/** As with a search's processes, so that a game's leak does not grow. */
const RECYCLE_AFTER_MS = 30_000;
/** How long a hang is waited for once the game is known to hang. */
const HANG_AGAIN_MS = 1000;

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

function toPreparedCase({ ending }: Trace, prepared: Prepared, make: () => Case): PreparedCase {
  const notAllowed = ending.kind === 'not-allowed' ? ending : undefined;
  return {
    notes: { goals: prepared.goals, crash: isCrash(ending) ? ending : undefined, notAllowed },
    case: make,
    otherMoves: (frame, count) => spansOf(prepared, prepared.others.subarray(frame, frame + count)),
  };
}

/** Plays each case once before it is checked, in a process that takes part in no check. */
export class Preparer {
  readonly hasMoves: boolean;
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
  async cut(given: () => Case, random: Random): Promise<PreparedCase> {
    const played = given();
    const draws = this.hasMoves ? drawsFor(countFrames(played.inputs), random) : new Uint32Array();
    const trace = await this.play({ case: played, prepare: { draws }, callsGoals: true });
    const { prepared } = trace;
    // A case that took its process down is left whole: the checks will lose theirs in the same place.
    if (!prepared) return toPreparedCase(trace, NOTHING, given);
    return toPreparedCase(trace, prepared, cutOf(given, prepared.frames));
  }

  /** Chooses up to `frames` moves. */
  async choose(start: Omit<Case, 'inputs'>, frames: number, random: Random, callsGoals: boolean) {
    const style = { name: random.pick(MOVE_STYLES), salt: random.uint32() };
    const prepare = { style, draws: drawsFor(frames, random) };
    const play = (more?: Partial<Preparation>) =>
      this.play({
        case: { ...start, inputs: frames > 0 ? [{ frames, input: null }] : [] },
        prepare: { ...prepare, ...more },
        callsGoals,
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
  { kind, message, frame }: Crash,
  frames: number,
  play: (more: Partial<Preparation>) => Promise<Trace>,
): Promise<Prepared> {
  let longest = NOTHING;
  const survives = async (stopAt: number) => {
    const { prepared } = await play({ stopAt });
    longest = prepared ?? longest;
    return prepared !== undefined;
  };
  // A process that was killed was last seen some frames before its end.
  const isExact = kind === 'hung' || message.startsWith('exit code');
  if (!isExact || (frame > 0 && !(await survives(frame)))) await gallop(frames, survives);
  return longest;
}
