import { FixedStepLoop, FrameArena, Kernel, Rng, SlotMap, World } from '../../src/kernel/index.ts';
import { GlimmerIsle, WildIsle } from '../../src/kernel/isle/index.ts';
import { FakeClock, FakeIO, FakeNetwork, NullRHI } from '../../src/kernel/testing/index.ts';

/** The real classes. Properties get them only through a `Subject`, so that a faulty one can be swapped in. */
export const realSubject = {
  Rng,
  FrameArena,
  FixedStepLoop,
  SlotMap,
  World,
  Kernel,
  FakeClock,
  NullRHI,
  FakeIO,
  FakeNetwork,
  GlimmerIsle,
  WildIsle,
};

export type Subject = typeof realSubject;
