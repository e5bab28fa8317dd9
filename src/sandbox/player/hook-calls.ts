import { type Json, sameJson } from '../../contract/case.ts';
import type { Simulation } from '../../contract/simulation.ts';
import { drawsInputs } from '../../contract/validate.ts';
import type { Script } from '../../protocol/script.ts';
import type { Hook, NotAllowed, Trace } from '../../protocol/trace.ts';
import { drawInputs } from '../draw-input.ts';
import {
  allowedMoves,
  isDone,
  progressOf,
  reachesGoal,
  undoesHooks,
  undoHooksFromNowOn,
  undoing,
} from '../play-hooks.ts';
import type { FrameLog } from './frame-log.ts';
import { MoveDigests } from './move-digests.ts';

/** What these calls need of the run that makes them. */
interface Run {
  readonly simulation: Simulation;
  readonly script: Script;
  readonly frame: number;
  readonly lastFrame: number;
  enter(hook: Hook, frame?: number): void;
  observe(world: unknown): unknown;
  readonly log: FrameLog;
}

/** One run's calls of `moves`, `input`, `done`, `goals` and `progress`. None of them leaves a change in the world. */
export class HookCalls {
  readonly hasMoves: boolean;
  readonly goalFrames = new Map<string, number>();
  /** Set once the run has been ended from here: `error` is what was thrown through the player. */
  stopped: { readonly error: Error; readonly why: NotAllowed | 'play again' } | undefined;
  private doneAt: number | undefined;
  private readonly moveDigests: MoveDigests | undefined;
  private readonly run: Run;
  private readonly asksDone: boolean;
  private readonly asksProgress: boolean;
  private readonly goals: string[];

  constructor(run: Run) {
    const { simulation, script } = run;
    this.run = run;
    if (script.undoesHooks) undoHooksFromNowOn(simulation);
    this.hasMoves = simulation.moves !== undefined;
    const isCompared = !script.prepare && !script.skips;
    this.moveDigests = this.hasMoves && isCompared ? new MoveDigests(run.lastFrame, script.keep) : undefined;
    this.asksDone = simulation.done !== undefined && !script.ignoresDone;
    this.asksProgress = script.callsGoals === true && simulation.progress !== undefined;
    this.goals = script.callsGoals ? Object.keys(simulation.goals ?? {}) : [];
  }

  /** Whether `step` may not be given just any input. */
  get limitsInputs(): boolean {
    return this.hasMoves || this.asksDone;
  }

  /** `done` held in the latest frame of the case's own timeline. */
  get isOver(): boolean {
    return this.doneAt !== undefined;
  }

  get asksOfState(): boolean {
    return this.asksDone || this.asksProgress || this.goals.length > this.goalFrames.size;
  }

  private stop(why: NotAllowed | 'play again'): never {
    this.stopped = { why, error: new Error('helio-verify has ended this run') };
    throw this.stopped.error;
  }

  /** Where nothing is undone, a digest shows whether that was needed. If so, the run is played again. */
  private leavingUnchanged<Answer>(
    root: unknown,
    what: 'state' | 'world',
    known: Uint32Array | undefined,
    ask: () => Answer,
  ): Answer {
    const { run } = this;
    const digest = () => (what === 'state' ? run.log.digestOf(root) : run.log.digestOfWorld(root));
    const undo = undoing(run.simulation, root);
    const before = undo || !run.log.isSampled ? undefined : (known ?? digest());
    const answer = ask();
    run.enter('observe');
    undo?.();
    const after = before && digest();
    if (after?.[0] === before?.[0] && after?.[1] === before?.[1]) return answer;
    undoHooksFromNowOn(run.simulation);
    return this.stop('play again');
  }

  private askDone(state: unknown): boolean {
    this.run.enter('done');
    return isDone(this.run.simulation, state);
  }

  /** For each frame of the case's own timeline. `digest` is the state's, if it is known. */
  noteFrame(state: unknown, digest?: Uint32Array): void {
    const { run, goalFrames } = this;
    const isOver = this.leavingUnchanged(state, 'state', digest, () => {
      for (const name of this.goals) {
        if (goalFrames.has(name)) continue;
        run.enter('goals');
        if (reachesGoal(run.simulation, name, state)) goalFrames.set(name, run.frame);
      }
      if (this.asksProgress) {
        run.enter('progress');
        progressOf(run.simulation, state);
      }
      return this.asksDone && this.askDone(state);
    });
    this.doneAt = isOver ? run.frame : undefined;
  }

  /** `frame` is the one that the world is at. */
  moves(world: unknown, frame = this.run.frame): Json[] {
    return this.leavingUnchanged(world, 'world', undefined, () => {
      this.run.enter('moves', frame);
      return allowedMoves(this.run.simulation, world);
    });
  }

  input(world: unknown, seed: number): Json {
    return this.leavingUnchanged(world, 'world', undefined, () => {
      this.run.enter('input');
      return drawInputs(this.run.simulation, world, [seed])[0] as Json;
    });
  }

  private ownMoves(world: unknown, frame: number): Json[] {
    const moves = this.moves(world, frame);
    this.moveDigests?.add(frame, moves);
    return moves;
  }

  /** Ends the run unless `input` may make the run's present frame. */
  demand(world: unknown, input: Json, allowed?: readonly Json[]): void {
    const { frame } = this.run;
    if (this.isOver) this.stop({ kind: 'not-allowed', by: 'done', frame, input });
    if (this.hasMoves && !(allowed ?? this.ownMoves(world, frame - 1)).some((move) => sameJson(move, input)))
      this.stop({ kind: 'not-allowed', by: 'moves', frame, input });
  }

  /** For a world off the case's own timeline. */
  allows(world: unknown, input: Json): boolean {
    if (this.asksDone) {
      const state = this.run.observe(world);
      if (this.leavingUnchanged(state, 'state', undefined, () => this.askDone(state))) return false;
    }
    return !this.hasMoves || this.moves(world).some((move) => sameJson(move, input));
  }

  /** After the last frame, so that a case can end where `moves` throws or differs. */
  finish(world: unknown): void {
    // The case of a crash in `input` ends in the frame for which that was called.
    if (this.run.script.callsGoals && drawsInputs(this.run.simulation) && !this.isOver) this.input(world, 0);
    if (this.hasMoves && !this.isOver && !this.run.script.ignoresDone) this.ownMoves(world, this.run.frame);
  }

  result(): Partial<Trace> {
    return {
      ...this.moveDigests?.result(),
      ...(this.doneAt !== undefined && { doneAt: this.doneAt }),
      ...(undoesHooks(this.run.simulation) && { undoesHooks: true }),
    };
  }
}
