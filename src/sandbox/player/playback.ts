import { type CaseStart, countFrames, type InputSpan, type Json, sliceSpans } from '../../contract/case.ts';
import type { Simulation } from '../../contract/simulation.ts';
import { hasFittedInputs } from '../../contract/validate.ts';
import { noObservations, type Observations } from '../../protocol/experiment.ts';
import type { ModeKind, PlayMode } from '../../protocol/play-modes.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import type { PackedSave, Script } from '../../protocol/script.ts';
import type { Ending, Hook, Trace } from '../../protocol/trace.ts';
import { createWorld } from '../starts.ts';
import { isThenable } from '../thenable.ts';
import { isNextWorld } from './dropped-result.ts';
import { ExperimentNotes } from './experiment-notes.ts';
import { FrameLog } from './frame-log.ts';
import { HookCalls } from './hook-calls.ts';
import { InputCursor } from './inputs.ts';
import type { LoadedGame } from './loaded-game.ts';
import { Stopwatch } from './stopwatch.ts';

const { step: STEP, observe: OBSERVE } = HOOK_CODES;
const { count: COUNT, hook: HOOK, frame: FRAME, aside: ASIDE } = POSITION;

/** A world in a box, so that `await` never takes one with a `then` for a promise twice. */
export interface WorldHandle {
  readonly world: unknown;
}

/** What a player has to say beyond the frames it recorded. Nothing means that it completed. */
export type PlayResult = { ending?: Ending; saves?: PackedSave[] } | undefined;

/** Plays the script's case in one mode. */
export type Player<Kind extends ModeKind> = (playback: Playback, mode: PlayMode<Kind>) => Promise<PlayResult>;

/** One run in progress: calls the game's hooks, and says where it is. */
export class Playback {
  readonly game: LoadedGame;
  readonly simulation: Simulation;
  readonly script: Script;
  /** It comes sooner if the time runs out. */
  lastFrame: number;
  isCut = false;
  readonly stopwatch: Stopwatch;
  /** Makes of each of the case's inputs what `step` gets. */
  send: ((input: Json) => Json) | undefined;
  readonly observations: Observations = noObservations();
  readonly log: FrameLog;
  readonly hooks: HookCalls;
  readonly experiment: ExperimentNotes | undefined;
  /** What a player adds to the trace, even if the run then throws. */
  readonly notes: { -readonly [Key in keyof Trace]?: Trace[Key] } = {};
  /** The frame that the world is at, or that the running step is making. */
  frame = 0;
  inputs: InputCursor;
  private firstFrame = 0;
  private steps = 0;
  private readonly hasFrameTimers: boolean;
  private readonly limitsInputs: boolean;
  private readonly asksOfState: boolean;
  private readonly alive = new Set<WorldHandle>();

  constructor(game: LoadedGame, script: Script) {
    this.game = game;
    this.simulation = game.simulation;
    this.script = script;
    this.lastFrame = countFrames(script.case.inputs);
    this.stopwatch = new Stopwatch(game.nowMs, script.time);
    this.inputs = new InputCursor(script.case.inputs, script.watchesInputs);
    this.log = new FrameLog(this);
    this.experiment = script.experiment && new ExperimentNotes(game, script.experiment, this.observations);
    this.hasFrameTimers = game.runtime.fireFrameTimers !== undefined;
    this.hooks = new HookCalls(this);
    this.limitsInputs = this.hooks.limitsInputs;
    this.asksOfState = this.hooks.asksOfState;
  }

  /** `enter` for a hook that is called in every frame, and so is timed only now and then. */
  enterByCode(hook: number, frame = this.frame): void {
    const { position, heartbeat } = this.game;
    position[COUNT] = (position[COUNT] as number) + 1;
    position[HOOK] = hook;
    position[FRAME] = frame;
    if (heartbeat !== undefined) heartbeat();
    if (this.stopwatch.skipped-- <= 0) this.stopwatch.lap(hook);
  }

  /** Says which hook is about to be called. */
  enter(hook: Hook, frame = this.frame): void {
    this.enterByCode(HOOK_CODES[hook], frame);
    this.stopwatch.lapAlways(HOOK_CODES[hook]);
  }

  /** Does `work` off the case's own timeline. After a throw the position still says so, for the crash. */
  async aside<Result>(work: () => Promise<Result>): Promise<Result> {
    this.game.position[ASIDE] = 1;
    const result = await work();
    this.game.position[ASIDE] = 0;
    return result;
  }

  /** Makes a world with `hook`. It is disposed of when the run ends, if not before. */
  async make(hook: 'create' | 'load', make: () => unknown): Promise<WorldHandle> {
    this.enter(hook);
    const made = make();
    const handle = { world: isThenable(made) ? await made : made };
    this.alive.add(handle);
    return handle;
  }

  create(start: CaseStart = this.script.case): Promise<WorldHandle> {
    return this.make('create', () => createWorld(this.game, start));
  }

  async dispose(handle: WorldHandle): Promise<void> {
    this.alive.delete(handle);
    this.enter('dispose');
    await this.simulation.dispose?.(handle.world);
  }

  /** Disposes of every world that is left, and then throws the first error. */
  async disposeAll(): Promise<void> {
    const errors: unknown[] = [];
    for (const handle of [...this.alive].reverse())
      await this.dispose(handle).catch((error) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  }

  abandonWorlds(): undefined {
    this.alive.clear();
  }

  /** Goes on from `frame`, for a run that does not play the frames before it. */
  startAt(frame: number): void {
    this.frame = frame;
    this.firstFrame = this.script.observesOnce ? frame + 1 : frame;
    this.inputs = new InputCursor(sliceSpans(this.script.case.inputs, frame));
  }

  /** Makes the frame that is being made the last, if the time is up. */
  cutIfLate(): void {
    if (!this.stopwatch.isLate || this.frame >= this.lastFrame) return;
    this.lastFrame = this.frame;
    this.isCut = true;
  }

  /** The case's next input. The run ends here if it is not allowed. */
  nextInput(world: unknown): Json {
    this.cutIfLate();
    const input = this.inputs.next();
    if (this.limitsInputs) this.hooks.demand(world, input);
    return this.send === undefined ? input : this.send(input);
  }

  /** Fires the timers that go by the frame and are due before this frame's step. Says whether there were any. */
  fireTimers(): boolean {
    if (!this.hasFrameTimers || this.game.position[ASIDE] === 1) return false;
    this.enter('timer');
    return this.game.runtime.fireFrameTimers?.() === true;
  }

  /** Gives what `step` returned: await it if it is a promise. */
  step(world: unknown, input = this.nextInput(world)): unknown {
    // The turn is for whatever has been awaiting a timer.
    if (this.hasFrameTimers && this.fireTimers())
      return this.game.runtime.nextTurn().then(() => this.step(world, input));
    this.enterByCode(STEP);
    this.steps++;
    return this.simulation.step(world, input);
  }

  /** Off the case's own timeline, an input that is not allowed is skipped. */
  stepAside(world: unknown, input: Json): unknown {
    return !this.limitsInputs || this.hooks.allows(world, input) ? this.step(world, input) : undefined;
  }

  /** Steps and records up to `toFrame`. */
  async advance({ world }: WorldHandle, toFrame: number): Promise<void> {
    for (
      let pending = this.stepWhileSync(world, toFrame);
      pending;
      pending = this.stepWhileSync(world, toFrame)
    ) {
      this.noteResult(await pending, world);
      this.record(world);
    }
  }

  /** The hot loop, kept out of an async function so that a synchronous game pays nothing for promises. */
  private stepWhileSync(world: unknown, toFrame: number): PromiseLike<unknown> | undefined {
    while (this.frame < toFrame && this.frame < this.lastFrame) {
      this.frame++;
      const result = this.step(world);
      if (isThenable(result)) return result;
      if (result !== undefined) this.noteResult(result, world);
      this.record(world);
    }
    return undefined;
  }

  private noteResult(result: unknown, world: unknown): void {
    const { script, notes, game } = this;
    if (
      script.findsBlanks &&
      notes.droppedResultAt === undefined &&
      isNextWorld(result, world, game.saveDigester)
    )
      notes.droppedResultAt = this.frame;
  }

  /** Steps through inputs that are not the case's, and records nothing. */
  detour({ world }: WorldHandle, spans: readonly InputSpan[]): Promise<void> {
    return this.aside(async () => {
      const inputs = new InputCursor(spans);
      try {
        for (let left = countFrames(spans); left > 0; left--) {
          const result = this.stepAside(world, inputs.next());
          if (isThenable(result)) await result;
        }
      } catch (error) {
        // These inputs were meant for other states. A load follows.
        if (!hasFittedInputs(this.simulation) || this.hooks.stopped) throw error;
      }
    });
  }

  observe(world: unknown): unknown {
    this.enterByCode(OBSERVE);
    return this.simulation.observe === undefined ? world : this.simulation.observe(world);
  }

  record(world: unknown): void {
    const state = this.log.add(world, this.asksOfState);
    if (this.asksOfState) this.hooks.noteFrame(state, this.log.digest);
    if (this.experiment !== undefined) this.experiment.noteFrame(this.frame, world);
  }

  trace(ending: Ending): Trace {
    const changedInput = this.inputs.changedPath();
    return {
      firstFrame: this.firstFrame,
      ending,
      steps: this.steps,
      ms: this.stopwatch.result(),
      ...this.log.result(),
      ...this.hooks.result(),
      ...this.notes,
      ...(changedInput !== undefined && { changedInput }),
      ...(this.script.experiment && { observations: this.observations }),
    };
  }
}
