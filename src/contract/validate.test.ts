import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asSimulation, infoOf } from './validate.ts';

const BASE = { name: 'game', create: () => ({}), step() {} };
const infoWith = (fields) => infoOf(asSimulation({ ...BASE, input: fc.nat(), ...fields }));
const hook = () => [];

test('`moves` stands in for `input`', () => {
  const info = infoOf(asSimulation({ ...BASE, moves: hook, done: hook, progress: hook, goals: { a: hook } }));
  expect(info).toMatchObject({ hooks: ['moves', 'done', 'progress', 'goals'], goals: ['a'], strayKeys: [] });
  expect(() => asSimulation(BASE)).toThrow('unless there is `moves` or `examples`');
  expect(() => asSimulation({ ...BASE, move: hook })).toThrow('did you mean `moves`?');
});

test.each([
  ['goal', { a: hook }, 'did you mean `goals`?'],
  ['Done', hook, 'did you mean `done`?'],
  ['progres', 1, 'did you mean `progress`?'],
  ['veiw', hook, 'did you mean `view`?'],
  ['locals', [1, 2], 'did you mean `local`?'],
  ['laod', hook, 'did you mean `load`?'],
  ['render', hook, '`render` is not a hook'],
  ['rules', { a: hook }, '`rules` is not a hook'],
  ['moves', 5, '`moves` must be a function'],
  ['view', { width: 640 }, '`view` must be a function'],
  ['goals', ['a'], 'a function for each goal'],
  ['goals', { home: hook, away: undefined }, 'a function for each goal, and "away" is undefined'],
  ['invariants', new Map([['a', hook]]), 'a function for each rule'],
  ['local', true, 'a list of one or more settings'],
  ['local', [], 'a list of one or more settings'],
  ['hold', 'random', '`hold` must be a list'],
])('`%s: %j` is refused', (key, value, message) => {
  expect(() => infoWith({ [key]: value })).toThrow(message);
});

test('data under a key that is like none of ours is left alone', () => {
  expect(infoWith({ author: 'me' }).strayKeys).toEqual(['author']);
});

test('a hook may be inherited from a class', () => {
  const simulation = Object.assign(Object.create({ view() {} }), BASE, { input: fc.nat() });
  expect(infoOf(asSimulation(simulation)).hooks).toEqual(['view']);
});
