export { FakeClock } from './fake-clock.ts';
export { FakeIO } from './fake-io.ts';
export { type Endpoint, FakeNetwork } from './fake-network.ts';
export { type HarnessOptions, KernelHarness } from './kernel-harness.ts';
export type { Latency, NetworkEvent } from './network-event.ts';
export { NullRHI, type RhiCall } from './null-rhi.ts';
