import { isCount } from './arguments.ts';
import { FixedStepLoop, type LoopOptions, type LoopState, type StepsDue } from './fixed-step-loop.ts';
import { FrameArena } from './frame-arena.ts';
import { copySubsystemState } from './save-copiers.ts';
import { expectSubsystem, type Subsystem } from './subsystem.ts';
import { orderSubsystems } from './subsystem-order.ts';
import { World, type WorldState } from './world.ts';

export interface KernelOptions extends LoopOptions {
  readonly frameArenaBytes: number;
}

export interface KernelState<Data = unknown> {
  readonly frame: number;
  readonly loop: LoopState;
  readonly world: WorldState<Data>;
  readonly subsystems: SubsystemStates;
}

/** One entry for each subsystem with a `save`, in running order. */
type SubsystemStates = readonly (readonly [name: string, saved: unknown])[];

const listNames = (states: SubsystemStates) =>
  Array.isArray(states) && JSON.stringify(states.map((entry) => entry?.[0]));

const PHASES = {
  new: 'before boot(). Call boot() first.',
  running: 'after boot(). Register every subsystem first, then boot once.',
  busy: 'from inside a subsystem. Wait until the kernel has returned.',
  halfway:
    'from inside a subsystem, with the others only part of the way. Wait until the kernel has returned.',
  stopped: 'after shutdown() or a failed boot(). Make a new Kernel.',
};

type Phase = keyof typeof PHASES;

/** `Data` is the type of what the game keeps on each entity of `world`. */
export class Kernel<Data = unknown> {
  readonly world = new World<Data>();
  readonly arena: FrameArena;
  readonly loop: FixedStepLoop;
  private readonly registered = new Map<string, Subsystem<Data>>();
  private readonly booted: Subsystem<Data>[] = [];
  private phase: Phase = 'new';
  private frames = 0;

  constructor(options: KernelOptions) {
    this.arena = new FrameArena(options.frameArenaBytes);
    this.loop = new FixedStepLoop(options);
  }

  /** Display frames so far, however many steps each ran. */
  get frame(): number {
    return this.frames;
  }

  register(subsystem: Subsystem<Data>): this {
    this.expectPhase('new', 'register');
    expectSubsystem(subsystem);
    if (this.registered.has(subsystem.name)) {
      throw new Error(`A subsystem named "${subsystem.name}" is registered already. Rename one of the two.`);
    }
    this.registered.set(subsystem.name, subsystem);
    return this;
  }

  /** If a subsystem fails to boot, those before it are shut down again. */
  boot(): void {
    this.expectPhase('new', 'boot');
    const ordered = orderSubsystems(this.registered);
    const context = { world: this.world, arena: this.arena };
    this.phase = 'halfway';
    try {
      for (const subsystem of ordered) {
        subsystem.boot?.(context);
        this.booted.push(subsystem);
      }
    } catch (error) {
      this.stop([error]);
    }
    this.phase = 'running';
  }

  /** One display frame, with as many steps as are due. */
  tick(elapsedSeconds: number): StepsDue {
    this.expectPhase('running', 'tick');
    const due = this.loop.advance(elapsedSeconds);
    this.runFrame(due.steps);
    return due;
  }

  /** A frame of exactly one step, whatever the accumulator holds: for replays and rollback. */
  step(): void {
    this.expectPhase('running', 'step');
    this.runFrame(1);
  }

  shutdown(): void {
    this.expectPhase('running', 'shutdown');
    this.stop([]);
  }

  /** Also allowed from the first and the last subsystem of a step, where all have run equally often. */
  save(): KernelState<Data> {
    if (this.phase !== 'busy') this.expectPhase('running', 'save');
    return {
      frame: this.frames,
      loop: this.loop.save(),
      world: this.world.save(),
      subsystems: this.saveSubsystems(),
    };
  }

  /** If any part refuses its save, all are put back as they were. */
  restore(saved: KernelState<Data>): void {
    this.expectPhase('running', 'restore');
    const before = { frame: this.frames, loop: this.loop.save(), subsystems: this.saveSubsystems() };
    const names = listNames(before.subsystems);
    if (!isCount(saved?.frame) || listNames(saved.subsystems) !== names) {
      throw new TypeError(`This is not a save of a kernel whose subsystems with state are ${names}.`);
    }
    const undoWorld = this.world.checkpoint();
    try {
      this.world.restore(saved.world);
      this.restoreRest(saved);
    } catch (error) {
      undoWorld();
      this.restoreRest(before);
      throw error;
    }
  }

  private saveSubsystems(): SubsystemStates {
    return this.booted.flatMap((subsystem) =>
      subsystem.save ? [[subsystem.name, copySubsystemState(subsystem.save(), subsystem.name)] as const] : [],
    );
  }

  private restoreRest({ frame, loop, subsystems }: Omit<KernelState, 'world'>): void {
    this.frames = frame;
    this.loop.restore(loop);
    this.arena.reset();
    for (const [name, state] of subsystems) {
      (this.registered.get(name) as Required<Subsystem<Data>>).restore(copySubsystemState(state, name));
    }
  }

  private runFrame(steps: number): void {
    const context = { world: this.world, arena: this.arena };
    const [first, last] = [this.booted[0], this.booted.at(-1)];
    this.arena.reset();
    try {
      for (let step = 0; step < steps; step++) {
        for (const subsystem of this.booted) {
          this.phase = subsystem === first || subsystem === last ? 'busy' : 'halfway';
          subsystem.step(this.loop.stepSeconds, context);
        }
      }
    } finally {
      this.phase = 'running';
    }
    this.frames++;
  }

  /** Shuts down every booted subsystem, even when an earlier one throws. */
  private stop(errors: unknown[]): void {
    this.phase = 'stopped';
    for (const subsystem of this.booted.splice(0).reverse()) {
      try {
        subsystem.shutdown?.();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 1) throw new AggregateError(errors, `Subsystems failed: ${errors.join('; ')}`);
    if (errors.length > 0) throw errors[0];
  }

  private expectPhase(phase: Phase, method: string): void {
    if (this.phase !== phase) throw new Error(`Kernel.${method}() was called ${PHASES[this.phase]}`);
  }
}
