import { type Case, type CaseStart, type Json, sameJson } from '../../contract/case.ts';
import type { Simulation } from '../../contract/simulation.ts';
import { drawsInputs } from '../../contract/validate.ts';
import type { RoundRequest } from '../../protocol/exploration.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import type { Hook } from '../../protocol/trace.ts';
import { isObject } from '../../state/kinds.ts';
import { drawInputs } from '../draw-input.ts';
import { allowedMoves, isDone, undoing } from '../play-hooks.ts';
import { copyJson } from '../player/inputs.ts';
import type { LoadedGame } from '../player/loaded-game.ts';
import { childrenOf, contentsOf, isOffLimits } from '../probes/contents.ts';
import { createWorld } from '../starts.ts';
import { isThenable } from '../thenable.ts';
import { toSpans } from './path.ts';

/** A loaded game, and what an explorer needs of its process besides. */
export interface ExploredGame extends LoadedGame {
  readonly hits: Uint8Array;
  isShortOfMemory(): boolean;
}

/** Is thrown through the explorer to end its round. */
export class Stop extends Error {
  readonly why: 'time' | 'asked';

  constructor(why: Stop['why']) {
    super(why);
    this.why = why;
  }
}

const { count: COUNT, hook: HOOK, frame: FRAME, script: RUN } = POSITION;
const STEP = HOOK_CODES.step;
/** Loading a page takes about as long as this many of its frames. */
const FRAMES_PER_LOAD = 300;
/** The browser's part in a frame, however small the state is. */
const PAGE_STEP_WORK = 30;
/** The clock is read after this much work, so in every step of a large game. */
const WORK_BETWEEN_CLOCK_READS = 256;
/** The inputs that are drawn for a policy to choose from, where `input` is a function. */
const DRAWN_INPUTS = 4;

/** The values in a state. The numbers of a typed array are quick to step and to compare, and count for less. */
function countValues(state: unknown): number {
  const objects = new Set(isObject(state) ? [state] : []);
  let values = 1;
  for (const object of objects) {
    if (isOffLimits(object)) continue;
    // Through descriptors, since a world that is never compared may have getters that must not be called.
    const children = ArrayBuffer.isView(object) ? [] : childrenOf(contentsOf(object));
    values += ArrayBuffer.isView(object) ? object.byteLength / 16 : children.length;
    for (const child of children) if (isObject(child)) objects.add(child);
  }
  return values;
}

/** Has one world at a time, with its sources held. It knows the inputs that led there, and counts its work. */
export class Driver {
  readonly game: ExploredGame;
  readonly simulation: Simulation;
  readonly hasMoves: boolean;
  readonly hasDone: boolean;
  world: unknown;
  start: CaseStart = { level: '', seed: 0 };
  /** The start from which the present world was made. One that is loaded in place keeps its level. */
  createdFrom: CaseStart | undefined;
  /** One for each frame so far. */
  inputs: Json[] = [];
  /** Counts up whenever a world is made or goes back. */
  run = 0;
  frames = 0;
  work = 0;
  /** The values in the state and the world, when they were last measured. */
  stateSize = 1;
  deadlineMs = Infinity;
  stopAt: RoundRequest['stopAt'];
  private stepWork = 2;
  private hasWorld = false;
  private readsClockAt = 0;

  constructor(game: ExploredGame) {
    this.game = game;
    this.simulation = game.simulation;
    this.hasMoves = game.simulation.moves !== undefined;
    this.hasDone = game.simulation.done !== undefined;
  }

  get frame(): number {
    return this.inputs.length;
  }

  get case(): Case {
    return { ...this.start, inputs: toSpans(this.inputs) };
  }

  private enterByCode(hook: number): void {
    const { position, heartbeat } = this.game;
    position[COUNT] = (position[COUNT] as number) + 1;
    position[HOOK] = hook;
    position[FRAME] = this.inputs.length;
    if (heartbeat !== undefined) heartbeat();
  }

  enter(hook: Hook): void {
    this.enterByCode(HOOK_CODES[hook]);
  }

  private stopIfAsked({ run, frame }: NonNullable<Driver['stopAt']>): void {
    if (this.run > run || (this.run === run && this.frame >= frame)) throw new Stop('asked');
  }

  private stopIfLate(): void {
    this.readsClockAt = this.work + (this.stateSize > 1 ? WORK_BETWEEN_CLOCK_READS : 0);
    if (this.game.nowMs() > this.deadlineMs) throw new Stop('time');
  }

  /** The world is about to be at an earlier frame. */
  beginRun(frame: number): void {
    this.inputs.length = frame;
    this.game.hits.fill(0);
    this.game.position[RUN] = ++this.run;
    this.game.runtime.beginRun(this.start.seed, this.simulation.stepMs ?? 1000 / 60);
    if (this.stopAt) this.stopIfAsked(this.stopAt);
    this.stopIfLate();
  }

  async dispose(): Promise<void> {
    if (!this.hasWorld) return;
    this.hasWorld = false;
    this.enter('dispose');
    const result = this.simulation.dispose?.(this.world);
    if (isThenable(result)) await result;
  }

  /** Puts what `hook` makes in the place of the world. */
  async replaceWorld(hook: 'create' | 'load', make: () => unknown): Promise<void> {
    await this.dispose();
    this.enter(hook);
    const made = make();
    this.world = isThenable(made) ? await made : made;
    this.hasWorld = true;
    this.createdFrom = this.start;
    this.work += this.game.page ? FRAMES_PER_LOAD * this.stepWork : 50 + this.stateSize;
  }

  async create(start: CaseStart): Promise<void> {
    await this.dispose();
    this.start = start;
    this.beginRun(0);
    await this.replaceWorld('create', () => createWorld(this.game, start));
  }

  /** Await the result if it is a promise. */
  step(input: Json): unknown {
    this.inputs.push(input);
    if (this.stopAt) this.stopIfAsked(this.stopAt);
    if (this.work >= this.readsClockAt) this.stopIfLate();
    this.frames++;
    this.work += this.stepWork;
    const { fireFrameTimers, nextTurn } = this.game.runtime;
    if (fireFrameTimers === undefined) return this.callStep(input);
    this.enter('timer');
    return fireFrameTimers() ? nextTurn().then(() => this.callStep(input)) : this.callStep(input);
  }

  private callStep(input: Json): unknown {
    this.enterByCode(STEP);
    return this.simulation.step(this.world, copyJson(input));
  }

  observe(): unknown {
    if (this.simulation.observe === undefined) return this.world;
    this.enter('observe');
    return this.simulation.observe(this.world);
  }

  /** Nothing for a game without `moves`. */
  moves(): Json[] | undefined {
    return this.hasMoves ? this.ask('moves', allowedMoves) : undefined;
  }

  /** What a policy has to choose from. Nothing if any sample of `input` will do. */
  choices(): Json[] | undefined {
    if (!drawsInputs(this.simulation)) return this.moves();
    const seeds = Array.from({ length: DRAWN_INPUTS }, (_, at) => DRAWN_INPUTS * this.frames + at);
    return this.ask('input', (simulation, world) => drawInputs(simulation, world, seeds));
  }

  private ask(hook: Hook, list: (simulation: Simulation, world: unknown) => Json[]): Json[] {
    this.enter(hook);
    const undo = undoing(this.simulation, this.world);
    try {
      const inputs = list(this.simulation, this.world);
      this.work += 20 + 4 * inputs.length + (undo ? 2 * this.stateSize : 0);
      return inputs;
    } finally {
      undo?.();
    }
  }

  isDone(state: unknown): boolean {
    if (!this.hasDone) return false;
    this.enter('done');
    return isDone(this.simulation, state);
  }

  /** Whether `step` may be given this input now. */
  allows(input: Json): boolean {
    if (this.hasDone && this.isDone(this.observe())) return false;
    return this.moves()?.some((move) => sameJson(move, input)) ?? true;
  }

  /** Plays these from the present frame up to frame `to`, and says whether the game allowed them all. */
  async follow(inputs: readonly Json[], to: number, eachFrame?: () => void): Promise<boolean> {
    const isFree = !this.hasMoves && !this.hasDone;
    while (this.inputs.length < to) {
      const input = inputs[this.inputs.length] as Json;
      if (!isFree && !this.allows(input)) return false;
      const result = this.step(input);
      if (isThenable(result)) await result;
      eachFrame?.();
    }
    return true;
  }

  /** A step's cost cannot be counted, so it is taken to grow with the state. */
  measure(): void {
    this.stateSize = countValues([this.observe(), this.world]);
    this.stepWork = (this.game.page ? PAGE_STEP_WORK : 2) + Math.round(this.stateSize / 16);
  }

  digest(): string {
    return this.game.digester.hex(this.observe());
  }
}
