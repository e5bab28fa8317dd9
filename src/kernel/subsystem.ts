import { expectString, show, tagOf } from './arguments.ts';
import type { FrameArena } from './frame-arena.ts';
import type { World } from './world.ts';

/** What the kernel passes to its subsystems. There is no clock in it, on purpose. */
export interface SubsystemContext<Data = unknown> {
  readonly world: World<Data>;
  readonly arena: FrameArena;
}

export interface Subsystem<Data = unknown> {
  readonly name: string;
  /** Names of the subsystems that must run earlier. */
  readonly dependencies?: readonly string[];
  /** Names of those that must run later. Use it to run before a subsystem that you cannot change. */
  readonly before?: readonly string[];
  boot?(context: SubsystemContext<Data>): void;
  /** `dt` is the fixed step, in seconds. */
  step(dt: number, context: SubsystemContext<Data>): void;
  shutdown?(): void;
  /** A subsystem with state of its own returns it here, and gets it back in `restore`. It has both or neither. */
  save?(): unknown;
  restore?(saved: unknown): void;
}

const HOOKS = ['step', 'boot', 'shutdown', 'save', 'restore'] as const;

/** Refuses a subsystem that the kernel would run only in part. */
export function expectSubsystem<Data>(subsystem: Subsystem<Data>): void {
  expectString('subsystem.name', subsystem?.name);
  const refuse = (problem: string) => new TypeError(`Subsystem "${subsystem.name}": ${problem}`);
  for (const field of ['dependencies', 'before'] as const) {
    const { [field]: names = [] } = subsystem;
    if (!Array.isArray(names) || names.some((name) => typeof name !== 'string'))
      throw refuse(`${field} must be an array of the names of other subsystems.`);
  }
  for (const hook of HOOKS) {
    const isLeftOut = hook !== 'step' && subsystem[hook] === undefined;
    // The kernel would neither wait for an async function nor run a generator.
    if (!isLeftOut && tagOf(subsystem[hook]) !== 'Function')
      throw refuse(
        `${hook} must be a function that finishes before it returns, not ${show(subsystem[hook])}.`,
      );
  }
  if (!subsystem.save !== !subsystem.restore)
    throw refuse('save and restore go together, or it is never rolled back. Add the one that is missing.');
}
