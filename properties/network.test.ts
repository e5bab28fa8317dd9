import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { Latency, NetworkEvent } from '../src/kernel/testing/index.ts';
import { networkEvents } from '../src/properties/index.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

const NAMES = ['a', 'b', 'c'];
const MAX_MS = 6;

/** Knows no time of day: it counts each packet and each partition down, one millisecond at a time. */
class CountdownModel {
  packets: { link: string; id: number; leftMs: number }[] = [];
  private readonly blockedMs = new Map<string, number>();
  private readonly latencies = new Map<string, number[]>();

  constructor(latency: Latency) {
    for (const from of NAMES) for (const to of NAMES) this.apply({ type: 'latency', from, to, ...latency });
  }

  send(link: string, id: number): void {
    const times = this.latencies.get(link) as number[];
    const leftMs = times.shift() as number;
    times.push(leftMs);
    if ((this.blockedMs.get(link) ?? 0) <= 0) this.packets.push({ link, id, leftMs });
  }

  passMillisecond(): void {
    for (const packet of this.packets) packet.leftMs--;
    for (const [link, ms] of this.blockedMs) this.blockedMs.set(link, ms - 1);
  }

  receive(name: string): { from: string; message: number }[] {
    const received = [];
    for (let leftMs = Math.min(...this.packets.map((packet) => packet.leftMs)); leftMs <= 0; leftMs++) {
      const due = this.packets.filter((packet) => packet.link[1] === name && packet.leftMs === leftMs);
      received.push(...due.map(({ link, id }) => ({ from: link[0] as string, message: id })));
      this.packets = this.packets.filter((packet) => !due.includes(packet));
    }
    return received;
  }

  apply(event: NetworkEvent): boolean {
    if (event.type === 'partition') {
      const others = NAMES.filter((name) => !event.endpoints.includes(name));
      const cut = event.endpoints.flatMap((one) => others.flatMap((other) => [one + other, other + one]));
      for (const link of cut) this.blockedMs.set(link, Math.max(event.ms, this.blockedMs.get(link) ?? 0));
      if (event.ms > 0)
        this.packets = this.packets.filter(({ link, leftMs }) => leftMs <= 0 || !cut.includes(link));
      return true;
    }
    const link = event.from + event.to;
    if (event.type === 'latency') {
      const { delayMs = 0, jitterMs = [] } = event;
      this.latencies.set(link, jitterMs.length > 0 ? jitterMs.map((ms) => delayMs + ms) : [delayMs]);
      return true;
    }
    const last = this.packets.findLast((packet) => packet.link === link);
    if (!last) return false;
    if (event.type === 'drop') this.packets = this.packets.filter((packet) => packet !== last);
    if (event.type === 'delay') last.leftMs += event.ms;
    if (event.type === 'duplicate') this.packets.push({ ...last, leftMs: last.leftMs + event.ms });
    if (event.type !== 'reorder') return true;
    const previous = this.packets.findLast((packet) => packet.link === link && packet !== last);
    if (previous) [previous.id, last.id] = [last.id, previous.id];
    return previous !== undefined;
  }
}

const plain = { noNullPrototype: true };
const ms = fc.nat(MAX_MS);

const step = fc.oneof(
  { withCrossShrink: true },
  {
    weight: 2,
    arbitrary: fc.record({ type: fc.constant('send' as const), from: fc.constantFrom(...NAMES) }, plain),
  },
  {
    weight: 1,
    arbitrary: fc.record({ type: fc.constant('wait' as const), ms, receivers: fc.subarray(NAMES) }, plain),
  },
  { weight: 3, arbitrary: networkEvents(NAMES, { maxMs: MAX_MS }) },
);

property(
  'the network agrees with a countdown model on which packets arrive, when, and in which order',
  {
    latency: fc.record({ delayMs: ms, jitterMs: fc.array(ms, { maxLength: 3 }) }, plain),
    steps: fc.array(step, { maxLength: 40, size: 'max' }),
  },
  ({ latency, steps }, { FakeClock, FakeNetwork }) => {
    const clock = new FakeClock(1000);
    const network = new FakeNetwork<number>(clock, latency);
    const model = new CountdownModel(latency);
    for (const name of NAMES) network.endpoint(name);
    const wait = (ms: number, receivers: string[]) => {
      clock.advance(ms);
      for (let left = ms; left > 0; left--) model.passMillisecond();
      for (const name of receivers) assert.deepEqual(network.endpoint(name).receive(), model.receive(name));
    };
    for (const [id, step] of steps.entries()) {
      if (step.type === 'wait') wait(step.ms, step.receivers);
      else if (step.type !== 'send') assert.equal(network.apply(step), model.apply(step));
      else {
        for (const to of NAMES.filter((name) => name !== step.from)) {
          network.endpoint(step.from).send(to, id);
          model.send(step.from + to, id);
        }
      }
      assert.equal(network.pending, model.packets.length);
    }
    for (wait(0, NAMES); model.packets.length > 0; ) wait(1, NAMES);
    assert.equal(network.pending, 0);
  },
);

property(
  'a message is copied when it is sent and when it is duplicated',
  { bytes: fc.array(fc.nat(255), { minLength: 1 }) },
  ({ bytes }, { FakeClock, FakeNetwork }) => {
    const network = new FakeNetwork<{ payload: Uint8Array }>(new FakeClock());
    const [a, b] = [network.endpoint('a'), network.endpoint('b')];
    const scribble = ({ payload }: { payload: Uint8Array }) => payload.set(payload.map((byte) => byte + 1));
    const sent = { payload: Buffer.from(bytes) };
    a.send('b', sent);
    scribble(sent);
    network.apply({ type: 'duplicate', from: 'a', to: 'b', ms: 0 });
    const received = b.receive();
    assert.equal(received.length, 2);
    for (const { message } of received) {
      assert.deepEqual([...message.payload], bytes);
      scribble(message);
    }
  },
  0.3,
);

property(
  'a delay of whole frames takes exactly that many, whatever the rounding',
  { hertz: fc.constantFrom(60, 30, 59.94, 120, 144), frames: fc.integer({ min: 1, max: 9 }) },
  ({ hertz, frames }, { FakeClock, FakeNetwork }) => {
    const clock = new FakeClock();
    const network = new FakeNetwork<number>(clock, { delayMs: (frames * 1000) / hertz });
    const [a, b] = [network.endpoint('a'), network.endpoint('b')];
    for (let frame = 0; frame < 200; frame++) {
      a.send('b', frame);
      assert.deepEqual(b.receive(), frame < frames ? [] : [{ from: 'a', message: frame - frames }]);
      clock.advance(1000 / hertz);
    }
  },
  0.2,
);

sample('names, events and messages that make no sense are refused', ({ FakeClock, FakeNetwork }) => {
  const clock = new FakeClock();
  const network = new FakeNetwork(clock);
  const a = network.endpoint('a');
  for (const name of ['b', 'a']) assert.equal(network.endpoint(name).name, name);
  assert.throws(() => new FakeNetwork(undefined as never), /needs a clock/);
  assert.throws(() => new FakeNetwork(clock, { jitterMs: 5 as never }), /must list the extra time/);
  assert.throws(() => a.send('x', 1), /no endpoint "x", only \["a","b"\]/);
  assert.throws(() => network.apply({ type: 'drop', from: 'x', to: 'b' }), /no endpoint "x"/);
  assert.throws(() => network.apply({ type: 'partition', endpoints: ['x'], ms: 1 }), /no endpoint "x"/);
  assert.throws(() => network.apply({ type: 'partition', ms: 1 } as never), /needs `endpoints`/);
  for (const bad of [null, { type: 'lose' }])
    assert.throws(() => network.apply(bad as never), /not a network event/);
  assert.throws(() => a.send('b', { reply() {} }), /from "a" to "b" has a function at reply/);
  assert.equal(network.pending, 0);
});
