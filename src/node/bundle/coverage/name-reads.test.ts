import { expect, test } from 'vitest';
import { instrument } from './instrument.ts';

const readsName = (code) =>
  instrument(code, () => ({ file: 'game.js', line: 1, column: 0 })).map.nameReads.length > 0;

test.each([
  'unit.constructor.name',
  'unit?.constructor["name"]',
  'const key = Ship.name; class Ship {}',
  'function walk() {} states[walk.name] = 1',
  'const idle = () => {}; idle.name',
  'function add(Type) { pools[Type.name] = new Type(); }',
  'for (const Kind of kinds) byName[Kind.name] = Kind',
  'function run(system) { order.push(system.name); system(); }',
  'class Unit { static tag() { return this.name; } }',
  'const type = unit.constructor; type.name',
  'class Unit { constructor() { this.type = new.target.name; } }',
])('%s reads the name of a class or a function', (code) => {
  expect(readsName(code)).toBe(true);
});

test.each([
  'player.name',
  'const Config = { name: "pong" }; Config.name',
  'class Unit { label() { return this.name; } }',
  'const ship = new Ship(); ship.name',
  'class Ship {} Ship.name = "Ship"',
  'unit.constructor.type',
])('%s does not', (code) => {
  expect(readsName(code)).toBe(false);
});
