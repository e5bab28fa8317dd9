import { expect, test } from 'vitest';
import { Instrumenter } from './instrumenter.ts';
import { ownOrigins } from './origins.ts';
import { parseScript } from './script.ts';

function readsName(...modules) {
  const parse = (code) =>
    parseScript({ file: 'game.js', code, forms: ['module'], findOrigin: ownOrigins(code, 'game.js') });
  return new Instrumenter(modules.map(parse)).map.nameReads.length > 0;
}

test('an import is what its module declares', () => {
  const rules = 'export const Config = {}; export function walk() {}';
  const reading = (name) => readsName(rules, `import { ${name} as Thing } from './rules.js'; Thing.name`);
  expect([reading('Config'), reading('walk')]).toEqual([false, true]);
});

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
