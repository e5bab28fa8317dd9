export { type Arithmetic, floats } from './arithmetic.ts';
export type { Clock } from './clock.ts';
export { type FileSystem, IoError } from './file-system.ts';
export { FixedStepLoop, type LoopOptions, type LoopState, type StepsDue } from './fixed-step-loop.ts';
export { FrameArena } from './frame-arena.ts';
export { Kernel, type KernelOptions, type KernelState } from './kernel.ts';
export { MoveSubsystem } from './move-subsystem.ts';
export { normalizePath } from './path.ts';
export { type BufferId, type Color, FLOATS_PER_RECT, type IRhiBackend, type RenderPass } from './rhi.ts';
export { Rng, type RngState } from './rng.ts';
export { seedFromString } from './seed.ts';
export { type Handle, SlotMap, type SlotMapState } from './slot-map.ts';
export type { Subsystem, SubsystemContext } from './subsystem.ts';
export { TimeSubsystem } from './time-subsystem.ts';
export {
  type Entity,
  type EntityWith,
  type Spawned,
  type Transform,
  World,
  type WorldState,
} from './world.ts';
