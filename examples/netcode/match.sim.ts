// A whole match as one simulation. In each frame one player changes direction, or the network does something, or nothing happens.
// The first peer to confirm a frame sets what is expected of the others. The goal keeps a match that never gets going from passing.
import * as fc from 'fast-check';
import { defineSimulation } from 'helio-verify';
import { networkEvents } from 'helio-verify/properties';
import { FakeClock, FakeNetwork } from 'helio-verify/testing';
import { JOIN_FRAME, JOINER, type Message, NAMES, Peer, type State } from './peer.ts';

const press = fc.record({ player: fc.constantFrom(...NAMES), move: fc.integer({ min: -1, max: 1 }) });

function create() {
  const clock = new FakeClock(0);
  const network = new FakeNetwork<Message>(clock, { delayMs: 40 });
  const seats = NAMES.map((name) => ({ name, peer: new Peer(network.endpoint(name)), move: 0, checked: -1 }));
  return {
    clock,
    network,
    seats,
    previous: '',
    agreed: [] as State[],
    confirmed: [] as [string, number, State][],
  };
}

export default defineSimulation({
  name: 'match',
  input: fc.option(fc.oneof(press, networkEvents(NAMES))),
  create,
  step(match, input) {
    // The verifier holds an input for many frames. An event happens once, in the first of them.
    const text = JSON.stringify(input);
    if (input && 'type' in input && text !== match.previous) match.network.apply(input);
    match.previous = text;
    match.clock.advance(1000 / 60);
    match.confirmed = [];
    for (const seat of match.seats) {
      const { name, peer } = seat;
      if (input && 'player' in input && input.player === name) seat.move = input.move;
      if (name === JOINER && match.clock.now() < 200) continue;
      peer.tick(seat.move);
      for (let frame = Math.max(seat.checked + 1, peer.start); frame <= peer.confirmed; frame++) {
        match.agreed[frame] ??= peer.stateAt(frame);
        match.confirmed.push([name, frame, peer.stateAt(frame)]);
      }
      seat.checked = peer.confirmed;
    }
  },
  observe: ({ seats, agreed, confirmed }) => ({
    slowest: Math.min(...seats.map(({ checked }) => checked)),
    confirmed: confirmed.map(([name, frame, state]) => ({
      at: `${name}'s frame ${frame}`,
      state,
      agreed: agreed[frame],
    })),
  }),
  invariants: {
    'the peers agree on every confirmed frame': ({ confirmed }) => ({
      expected: Object.fromEntries(confirmed.map(({ at, agreed }) => [at, agreed])),
      actual: Object.fromEntries(confirmed.map(({ at, state }) => [at, state])),
    }),
  },
  goals: { 'all four play together': ({ slowest }) => slowest > JOIN_FRAME + 30 },
});
