import { expectDuration, expectOptions, expectString, show } from '../arguments.ts';
import type { Clock } from '../clock.ts';
import { Copier } from '../copier.ts';
import type { Latency, NetworkEvent } from './network-event.ts';

/** One peer's side of the network. */
export interface Endpoint<Message = unknown> {
  readonly name: string;
  /** Sends a copy of the message. */
  send(to: string, message: Message): void;
  /** Takes all that has arrived by now, the earliest first. */
  receive(): { from: string; message: Message }[];
}

interface Packet<Message> {
  readonly from: string;
  readonly to: string;
  message: Message;
  arrivesAtMs: number;
}

interface Link {
  readonly from: string;
  readonly to: string;
  latency: Required<Latency>;
  /** Packets sent under this latency, for its jitter. */
  sent: number;
}

interface Partition {
  readonly endpoints: readonly string[];
  readonly endsAtMs: number;
}

function checkedLatency(latency: Latency): Required<Latency> {
  expectOptions('A latency', latency, ['delayMs', 'jitterMs']);
  const { delayMs = 0, jitterMs = [] } = latency;
  expectDuration('delayMs', delayMs);
  if (!Array.isArray(jitterMs)) {
    throw new TypeError(
      `jitterMs must list the extra time of each packet, such as [0, 12, 5], not ${show(jitterMs)}.`,
    );
  }
  for (const ms of jitterMs) expectDuration('jitterMs', ms);
  return { delayMs, jitterMs: [...jitterMs] };
}

const copyMessage = <Message>(from: string, to: string, message: Message) =>
  new Copier().copy(message, `The message from "${from}" to "${to}"`);

/** A FakeClock rounds to the nanosecond. Without this slack, a delay of one frame would now and then take two. */
const SLACK_MS = 2e-6;

const hasCome = (timeMs: number, nowMs: number) => timeMs <= nowMs + SLACK_MS;

const separates = ({ endpoints }: Partition, from: string, to: string) =>
  endpoints.includes(from) !== endpoints.includes(to);

/** Packets between named endpoints, timed by a clock. Nothing is random: what goes wrong is what `apply` is given. */
export class FakeNetwork<Message = unknown> {
  private readonly clock: Clock;
  private readonly latency: Required<Latency>;
  private readonly names: string[] = [];
  private readonly links: Link[] = [];
  private partitions: Partition[] = [];
  /** In the order in which they were sent. */
  private packets: Packet<Message>[] = [];

  constructor(clock: Clock, latency: Latency = {}) {
    if (typeof clock?.now !== 'function')
      throw new TypeError('A network needs a clock. Use new FakeNetwork(clock).');
    this.clock = clock;
    this.latency = checkedLatency(latency);
  }

  /** Packets that are neither lost nor received yet. */
  get pending(): number {
    return this.packets.length;
  }

  /** Adds the endpoint, unless there is one of that name. */
  endpoint(name: string): Endpoint<Message> {
    expectString('endpoint(): name', name);
    if (!this.names.includes(name)) this.names.push(name);
    return { name, send: (to, message) => this.send(name, to, message), receive: () => this.receive(name) };
  }

  /** False if the event found no packet to act on. */
  apply(event: NetworkEvent): boolean {
    switch (event?.type) {
      case 'drop':
      case 'delay':
      case 'duplicate':
      case 'reorder':
        return this.disturb(event);
      case 'latency': {
        const { type: _, from, to, ...times } = event;
        const latency = checkedLatency(times);
        Object.assign(this.link(from, to), { latency, sent: 0 });
        return true;
      }
      case 'partition':
        this.partition(event.endpoints, event.ms);
        return true;
      default:
        throw new TypeError(
          `${JSON.stringify(event)} is not a network event. Its type must be drop, delay, duplicate, reorder, latency or partition.`,
        );
    }
  }

  private send(from: string, to: string, message: Message): void {
    const link = this.link(from, to);
    const copy = copyMessage(from, to, message);
    const nowMs = this.clock.now();
    const { delayMs, jitterMs } = link.latency;
    const takesMs = delayMs + (jitterMs[link.sent++ % jitterMs.length] ?? 0);
    this.partitions = this.partitions.filter(({ endsAtMs }) => !hasCome(endsAtMs, nowMs));
    if (this.partitions.some((partition) => separates(partition, from, to))) return;
    this.packets.push({ from, to, message: copy, arrivesAtMs: nowMs + takesMs });
  }

  private receive(name: string): { from: string; message: Message }[] {
    const nowMs = this.clock.now();
    const hasArrived = ({ to, arrivesAtMs }: Packet<Message>) => to === name && hasCome(arrivesAtMs, nowMs);
    const arrived = this.packets.filter(hasArrived).sort((a, b) => a.arrivesAtMs - b.arrivesAtMs);
    this.packets = this.packets.filter((packet) => !hasArrived(packet));
    return arrived.map(({ from, message }) => ({ from, message }));
  }

  private disturb(event: Exclude<NetworkEvent, { type: 'latency' | 'partition' }>): boolean {
    const { from, to } = this.link(event.from, event.to);
    const ms = event.type === 'delay' || event.type === 'duplicate' ? event.ms : 0;
    expectDuration('ms', ms);
    const [last, previous] = this.packets
      .filter((packet) => packet.from === from && packet.to === to)
      .reverse();
    if (!last) return false;
    const arrivesAtMs = last.arrivesAtMs + ms;
    if (event.type === 'drop') this.packets.splice(this.packets.indexOf(last), 1);
    else if (event.type === 'delay') last.arrivesAtMs = arrivesAtMs;
    else if (event.type === 'duplicate')
      this.packets.push({ from, to, message: copyMessage(from, to, last.message), arrivesAtMs });
    else if (previous) [last.message, previous.message] = [previous.message, last.message];
    else return false;
    return true;
  }

  private partition(endpoints: readonly string[], ms: number): void {
    if (!Array.isArray(endpoints)) {
      throw new TypeError(
        `A partition needs \`endpoints\`, the names on one side of it, not ${show(endpoints)}.`,
      );
    }
    expectDuration('ms', ms);
    for (const name of endpoints) this.expectEndpoint(name);
    if (ms === 0) return;
    const nowMs = this.clock.now();
    const partition = { endpoints: [...endpoints], endsAtMs: nowMs + ms };
    this.partitions.push(partition);
    this.packets = this.packets.filter(
      ({ from, to, arrivesAtMs }) => hasCome(arrivesAtMs, nowMs) || !separates(partition, from, to),
    );
  }

  private link(from: string, to: string): Link {
    const known = this.links.find((link) => link.from === from && link.to === to);
    if (known) return known;
    this.expectEndpoint(from);
    this.expectEndpoint(to);
    const link = { from, to, latency: this.latency, sent: 0 };
    this.links.push(link);
    return link;
  }

  private expectEndpoint(name: string): void {
    if (this.names.includes(name)) return;
    throw new RangeError(
      `There is no endpoint ${JSON.stringify(name)}, only ${JSON.stringify(this.names)}. Add it with endpoint() first.`,
    );
  }
}
