import { expect, test } from 'vitest';
import { assertSameState, assertSameTrace } from '../../src/properties/index.ts';

const showing =
  (...states) =>
  (see) =>
    states.forEach(see);

test('states that differ are shown field by field, bit for bit', () => {
  const state = (hp, x) => ({ players: new Map([['ann', { hp, x }]]) });
  assertSameState(state(NaN, 1), state(NaN, 1));
  expect(() => assertSameState(state(3, 0), state(2, -0))).toThrow(
    'The states differ.\n  players.ann.hp: expected 3, got 2\n  players.ann.x: expected 0, got -0',
  );
  expect(() => assertSameState(1, 2)).toThrow('(the state itself): expected 1, got 2');
  expect(() => assertSameState(new Uint8Array(25), new Uint8Array(25).fill(1))).toThrow(/\n {2}and 5 more$/);
});

test('`ignore` leaves paths out of both assertions', () => {
  const [a, b] = [1, 2].map((id) => ({ bodies: [{ id, x: 0, cache: new WeakMap() }] }));
  const ignore = ['bodies.*.id', 'bodies.*.cache'];
  expect(() => assertSameState(a, b)).toThrow('bodies.0.id');
  assertSameState(a, b, { ignore });
  assertSameTrace(showing(a), showing(b), { ignore });
});

test('runs are told apart by their first differing frame, and then by their length', () => {
  expect(() => assertSameTrace(showing({ x: 0 }, { x: 1 }), showing({ x: 0 }, { x: 2 }, { x: 3 }))).toThrow(
    'The runs part at frame 1.\n  x: expected 1, got 2',
  );
  expect(() => assertSameTrace(showing(0, 1), showing(0))).toThrow('expected 2 states, got 1');
});

test('nothing passes without having been compared', () => {
  class Player {
    #hp = Math.random();
    get hp() {
      return this.#hp;
    }
  }
  expect(() => assertSameState(new Player(), new Player())).toThrow('Cannot compare private field #hp');
  expect(() => assertSameTrace(showing(new Player()), showing(new Player()))).toThrow('Cannot compare');
  expect(() => assertSameTrace(showing(), showing())).toThrow('No frame was compared');
  expect(() => assertSameTrace(async (see) => see(1), showing(1))).toThrow('returned a promise');
});
