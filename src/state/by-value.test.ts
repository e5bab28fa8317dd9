import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestByValue } from './by-value.ts';
import { diffSnapshots } from './diff.ts';
import { areEqual, Digester, digestToHex } from './digester.ts';
import { compileIgnore } from './ignore.ts';
import { snapshot } from './snapshot.ts';

function digest(state, ignore = []) {
  const words = new Uint32Array(2);
  digestByValue(state, compileIgnore(ignore), words, 0);
  return digestToHex(words);
}

function army(typeOf, count = 3) {
  const world = { units: [], target: undefined };
  for (let at = 0; at < count; at++) world.units.push({ type: typeOf(at), world });
  [world.target] = world.units;
  return world;
}

test('a constant may be shared or copied in a state with cycles, but not changed', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (one, other) => {
      const type = { stats: one };
      const shared = army(() => type);
      expect(digest(army(() => structuredClone(type)))).toBe(digest(shared));
      const changed = army((at) => (at === 1 ? { stats: other } : type));
      expect(digest(changed) === digest(shared)).toBe(areEqual(new Digester(), one, other));
    }),
    { seed: 1 },
  );
});

test('which object of a cycle a field points to still counts', () => {
  const [first, second, copied] = [0, 1, 2].map(() => army(() => 'orc'));
  second.target = second.units[1];
  copied.target = { ...copied.target };
  expect(new Set([first, second, copied].map((world) => digest(world))).size).toBe(3);
});

test('what is ignored does not count', () => {
  const [a, b] = [army((at) => ({ id: at })), army((at) => ({ id: at + 1 }))];
  expect(digest(a)).not.toBe(digest(b));
  expect(digest(a, ['units.*.type.id'])).toBe(digest(b, ['units.*.type.id']));
});

test('a constant is read once, however many paths lead to it', () => {
  let type = [];
  for (let depth = 0; depth < 10_000; depth++) type = [type, type];
  expect(digest(army(() => type))).toHaveLength(16);
});

test('a copied constant is listed as a difference only when there is no other', () => {
  const type = { speed: 2 };
  const paths = (other) =>
    diffSnapshots(snapshot(army(() => type, 2)), snapshot(other)).differences.map(({ path }) => path);
  expect(paths(army(() => ({ ...type }), 2))).toEqual(['units.1.type']);
  expect(
    paths(
      Object.assign(
        army(() => ({ ...type }), 2),
        { gold: 1 },
      ),
    ),
  ).toEqual(['gold']);
});
