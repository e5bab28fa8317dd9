// Rollback netcode: replace this file with your own. Three peers start together, and a fourth joins from a snapshot. Each packet repeats
// the inputs that have not been acknowledged. A frame is confirmed once a peer has every player's input for it.
import type { Endpoint } from 'helio-verify/testing';

export const NAMES = ['ann', 'bo', 'cy', 'dee'] as const;
type Name = (typeof NAMES)[number];
export const [HOST, JOINER] = ['ann', 'dee'] as const;
/** The joiner idles up to this frame, as all have agreed. */
export const JOIN_FRAME = 20;
const MAX_PREDICTED = 8;

/** Each player's position. */
export type State = Record<Name, number>;

export type Message =
  | { type: 'inputs'; first: number; inputs: number[]; received: number }
  | { type: 'join' }
  | { type: 'welcome'; frame: number; state: State };

const byName = <Value>(value: (name: Name) => Value) =>
  Object.fromEntries(NAMES.map((name) => [name, value(name)])) as Record<Name, Value>;

export class Peer {
  /** `states[n]` is frame n, and `inputs[name][n]` leads from it to the next. */
  states: State[];
  inputs = byName((name): number[] => new Array(name === JOINER ? JOIN_FRAME : 0).fill(0));
  acknowledged = byName(() => 0);
  /** The first frame that this peer has. */
  start = 0;
  endpoint: Endpoint<Message>;

  constructor(endpoint: Endpoint<Message>) {
    this.endpoint = endpoint;
    this.states = endpoint.name === JOINER ? [] : [byName(() => 0)];
  }

  get frame(): number {
    return this.states.length - 1;
  }

  get confirmed(): number {
    return Math.min(this.frame, ...NAMES.map((name) => this.inputs[name].length));
  }

  stateAt(frame: number): State {
    return this.states[frame] as State;
  }

  tick(move: number): void {
    const name = this.endpoint.name as Name;
    const packets = this.endpoint.receive();
    const wrong = Math.min(...packets.map(({ from, message }) => this.read(from as Name, message)));
    if (this.frame < 0) {
      this.endpoint.send(HOST, { type: 'join' });
      return;
    }

    for (let frame = wrong; frame < this.frame; frame++) this.simulate(frame);
    // Only now: before the rollback, a newly confirmed frame may still hold a prediction.
    if (packets.some(({ message }) => message.type === 'join'))
      this.endpoint.send(JOINER, {
        type: 'welcome',
        frame: this.confirmed,
        state: this.stateAt(this.confirmed),
      });
    if (this.frame - this.confirmed < MAX_PREDICTED) {
      if (this.inputs[name].length === this.frame) this.inputs[name].push(move);
      this.simulate(this.frame);
    }
    for (const to of NAMES.filter((other) => other !== name)) {
      const first = this.acknowledged[to];
      const inputs = this.inputs[name].slice(first);
      this.endpoint.send(to, { type: 'inputs', first, inputs, received: this.inputs[to].length });
    }
  }

  /** Gives the first frame whose prediction the message proves wrong. */
  read(from: Name, message: Message): number {
    if (message.type === 'welcome' && this.frame < 0) {
      this.start = message.frame;
      this.states[message.frame] = message.state;
    } else if (message.type === 'inputs') {
      this.acknowledged[from] = Math.max(this.acknowledged[from], message.received);
      const known = this.inputs[from];
      const predicted = known.at(-1) ?? 0;
      const fresh = message.inputs.slice(known.length - message.first);
      const at = fresh.findIndex((input) => input !== predicted);
      known.push(...fresh);
      if (at >= 0) return Math.max(this.start, known.length - fresh.length + at);
    }
    return Infinity;
  }

  /** The game's step. An input that has not come yet is predicted to stay as it was. */
  simulate(frame: number): void {
    const inputOf = (name: Name) => this.inputs[name][frame] ?? this.inputs[name].at(-1) ?? 0;
    this.states[frame + 1] = byName((name) => this.stateAt(frame)[name] + inputOf(name));
  }
}
