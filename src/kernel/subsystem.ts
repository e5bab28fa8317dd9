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
  /** A subsystem with state of its own returns a copy here, and gets it back in `restore`. */
  save?(): unknown;
  restore?(saved: unknown): void;
}
