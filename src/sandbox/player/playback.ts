import type { CaseStart } from '../../contract/case.ts';
import { countFrames, type InputSpan, type Json, sliceSpans } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { Simulation } from '../../contract/simulation.ts';
import { hasFittedInputs } from '../../contract/validate.ts';
import { noObservations, type Observations } from '../../protocol/experiment.ts';
import type { ModeKind, PlayMode } from '../../protocol/play-modes.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import type { PackedSave, Script } from '../../protocol/script.ts';
import type { Ending, Hook, Trace } from '../../protocol/trace.ts';
import type { TypeDigest } from '../../state/strict/type-digest.ts';
import { maySave } from '../play-hooks.ts';
import { createWorld } from '../starts.ts';
import { isThenable } from '../thenable.ts';
import { ComparedFrames } from './compared-frames.ts';
import { isNextWorld } from './dropped-result.ts';
import { ExperimentNotes } from './experiment-notes.ts';
import { HookCalls } from './hook-calls.ts';
import { InputCursor } from './inputs.ts';
import type { LoadedGame } from './loaded-game.ts';
import { Rules } from './rules.ts';
import { RunDigester } from './run-digester.ts';
import { Stopwatch } from './stopwatch.ts';
import { TraceDetails } from './trace-details.ts';

const { step: STEP, observe: OBSERVE, invariants: INVARIANTS } = HOOK_CODES;
const { count: COUNT, hook: HOOK, frame: FRAME, aside: ASIDE } = POSITION;

/** A world in a box, so that `await` never takes one with a `then` for a promise twice. */
export interface WorldHandle {
  readonly world: unknown;
}

/** What a player has to say beyond the frames it recorded. Nothing means that it completed. */
export type PlayResult = { ending?: Ending; saves?: PackedSave[] } | undefined;

/** Plays the script's case in one mode. */
export type Player<Kind extends ModeKind> = (playback: Playback, mode: PlayMode<Kind>) => Promise<PlayResult>;

/** One run in progress: calls the game's hooks, says where it is, and digests each frame. */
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
  readonly hooks: HookCalls;
  readonly experiment: ExperimentNotes | undefined;
  /** What a player adds to the trace, even if the run then throws. */
  readonly notes: {
    -readonly [Key in 'prepared' | 'skipped' | 'wireLosses' | 'droppedResultAt']?: Trace[Key];
  } = {};
  /** The frame that the world is at, or that the running step is making. */
  frame = 0;
  inputs: InputCursor;
  private firstFrame = 0;
  private recorded = -1;
  private digested = -1;
  private steps = 0;
  private readonly compared: ComparedFrames | undefined;
  private hasGaps = false;
  private readonly saveable: number[] | undefined;
  private readonly digests: Uint32Array;
  private readonly details: TraceDetails;
  private readonly types: TypeDigest | undefined;
  private readonly digester: RunDigester;
  private nextNote = 0;
  private readonly rules: Rules;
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
    this.compared = script.sampling && new ComparedFrames(game, script.sampling);
    this.saveable = script.findsSaves ? [] : undefined;
    this.inputs = new InputCursor(script.case.inputs, script.watchesInputs);
    this.digests = new Uint32Array(2 * (this.lastFrame + 1));
    this.details = new TraceDetails(game, script, this.lastFrame, () => this.mark(OBSERVE));
    this.types = this.details.types;
    this.digester = new RunDigester(game, script);
    this.rules = new Rules(game.simulation, script);
    this.experiment = script.experiment && new ExperimentNotes(game, script.experiment, this.observations);
    this.hasFrameTimers = game.runtime.fireFrameTimers !== undefined;
    this.hooks = new HookCalls(this);
    this.limitsInputs = this.hooks.limitsInputs;
    this.asksOfState = this.hooks.asksOfState;
  }

  private mark(hook: number, frame = this.frame): void {
    const { position, heartbeat } = this.game;
    position[COUNT] = (position[COUNT] as number) + 1;
    position[HOOK] = hook;
    position[FRAME] = frame;
    if (heartbeat !== undefined) heartbeat();
    if (this.stopwatch.skipped-- <= 0) this.stopwatch.lap(hook);
  }

  enter(hook: Hook, frame = this.frame): void {
    this.mark(HOOK_CODES[hook], frame);
    this.stopwatch.lapAlways(HOOK_CODES[hook]);
  }

  /** Does `work` off the case's own timeline. After a throw the position still says so, for the crash. */
  async aside<PlayResult>(work: () => Promise<PlayResult>): Promise<PlayResult> {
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
    this.mark(STEP);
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
    this.mark(OBSERVE);
    return this.simulation.observe === undefined ? world : this.simulation.observe(world);
  }

  get isSampled(): boolean {
    return this.compared === undefined || this.compared.includes(this.frame);
  }

  private isCompared(): boolean {
    const { compared, frame } = this;
    if (compared === undefined || compared.stride === 1) return true;
    const { from = Infinity, to = 0 } = this.script.keep ?? {};
    compared.watch(frame);
    return frame === this.lastFrame || (frame >= from && frame <= to) || compared.includes(frame);
  }

  private noteSaveable(world: unknown, saveable: number[]): void {
    this.enter('canSave');
    if (!maySave(this, world)) return;
    // A save is of use only in a frame that is compared.
    if (saveable.at(-1) !== this.frame - 1) this.compared?.offer(this.frame);
    saveable.push(this.frame);
  }

  record(world: unknown): void {
    const { types } = this;
    if (this.saveable !== undefined) this.noteSaveable(world, this.saveable);
    const isCompared = this.isCompared();
    // In both runs alike, although only the first checks the rules.
    const isObserved = isCompared || this.asksOfState || this.simulation.invariants !== undefined;
    const state = isObserved ? this.observe(world) : undefined;
    if (isCompared) {
      this.digester.write(state, this.digests, 2 * this.frame, types);
      this.compared?.noteWork(this.digester.workOf(state));
      this.digested = this.frame;
    } else this.hasGaps = true;
    this.recorded = this.frame;
    if (isCompared && types?.heard && this.details.addTypes(this.frame, types)) this.nextNote = this.frame;
    if (isCompared && (this.frame >= this.nextNote || this.isCut)) this.note(state);
    if (this.rules.asked.length > 0) this.checkRules(state);
    if (this.asksOfState)
      this.hooks.noteFrame(state, isCompared ? this.digests.subarray(2 * this.frame) : undefined);
    if (this.experiment !== undefined) this.experiment.noteFrame(this.frame, world);
  }

  digestOf(state: unknown): Uint32Array {
    const words = new Uint32Array(2);
    this.digester.write(state, words, 0);
    if (this.script.prepare) this.compared?.noteWork(this.digester.workOf(state));
    return words;
  }

  /** What cannot be digested has no digest that another equals. */
  digestOfWorld(world: unknown): Uint32Array {
    const words = new Uint32Array(2);
    try {
      this.game.saveDigester.write(world, words, 0);
      if (this.script.prepare) this.compared?.noteWork(this.game.saveDigester.work);
    } catch {
      words.fill(this.game.position[COUNT] as number);
    }
    return words;
  }

  /** Whether the state is still the one recorded for this frame, if one was. */
  isUnchanged(world: unknown): boolean {
    if (this.digested !== this.frame) return true;
    const now = this.digestOf(this.observe(world));
    return now[0] === this.digests[2 * this.frame] && now[1] === this.digests[2 * this.frame + 1];
  }

  private note(state: unknown): void {
    if (this.simulation.observe && isThenable(state)) {
      throw new Refusal('`observe` returned a promise; it must return the state at once');
    }
    this.nextNote = this.details.add(this.frame, state, this.frame === this.lastFrame);
  }

  private checkRules(state: unknown): void {
    this.mark(INVARIANTS);
    this.rules.check(state, this.frame);
  }

  trace(ending: Ending): Trace {
    const words = 2 * (this.recorded + 1);
    const { violations, hasCompared } = this.rules;
    const changedInput = this.inputs.changedPath();
    this.compared?.end();
    return {
      firstFrame: this.firstFrame,
      digests: words === this.digests.length ? this.digests : this.digests.slice(0, words),
      ending,
      steps: this.steps,
      ms: this.stopwatch.result(),
      ...(this.hasGaps && { moments: this.compared?.moments ?? [] }),
      ...(this.saveable && { saveable: this.saveable }),
      ...this.details.result(),
      ...this.hooks.result(),
      ...this.notes,
      ...(this.digester.hasLayout && { hasLayout: true }),
      ...(changedInput !== undefined && { changedInput }),
      ...(violations.length > 0 && { violations }),
      ...(hasCompared.size > 0 && { hasCompared: [...hasCompared] }),
      ...(this.script.experiment && { observations: this.observations }),
    };
  }
}
