import { expect, test } from 'vitest';
import { Random } from '../../protocol/random.ts';
import { compileIgnore } from '../../state/ignore.ts';
import { Features } from './features.ts';
import { ABSENT } from './fields.ts';

function read(states, ignore) {
  const features = new Features(compileIgnore(ignore), 12, 3);
  for (const [frame, state] of states.entries()) features[frame === 0 ? 'jumpTo' : 'read'](state, frame);
  features.classify();
  const of = (key) => Object.fromEntries(features.dimensions.map((one) => [one.field.name, one[key]]));
  return { features, values: of('value'), roles: of('role') };
}

test('fields are sorted by how they change', () => {
  const random = new Random(1);
  const state = { tick: 0, ms: 0, rng: 0, firedAt: 0, moves: 0, x: 0, keys: 0, lives: 3, scene: 'title' };
  const states = Array.from({ length: 2000 }, (_, tick) => {
    Object.assign(state, {
      tick,
      ms: tick * 16.67,
      rng: random.uint32(),
      x: state.x + random.fraction() - 0.5,
    });
    if (random.chance(0.02)) state.firedAt = tick;
    if (random.chance(0.4)) state.moves++;
    return { ...state, keys: tick >> 9, lives: 3 - (tick >> 10), scene: tick < 99 ? 'title' : 'play' };
  });
  expect(read(states).roles).toEqual({
    ...{ tick: 'noise', ms: 'noise', rng: 'noise', firedAt: 'noise', moves: 'counter', x: 'position' },
    ...{ keys: 'milestone', lives: 'milestone', scene: 'milestone' },
  });
});

test('what leaves the state is absent, and lists are summed and counted', () => {
  const before = { bag: { ore: 2, wood: 1 }, boss: { hp: 9 }, foes: [{ hp: 3 }, { hp: 4 }, { hp: 5 }] };
  const after = { bag: { wood: 5 }, boss: null, foes: [{ hp: 1 }, { hp: 5 }], seen: new Set(['cave']) };
  expect(read([before, after]).values).toMatchObject({
    ...{ 'bag.ore': ABSENT, 'bag.wood': 5, 'boss.hp': ABSENT, 'seen.cave': 1, 'seen.length': 1 },
    ...{ 'foes.length': 2, 'foes.2.hp': ABSENT, 'the sum of foes.*.hp': 6 },
  });
});

test.each([
  ['rows', (rows) => rows],
  ['one typed array', (rows) => Uint8Array.from(rows.flat())],
])('a board of %s gives its filled squares, gaps and edges', (_, store) => {
  const board = (...rows) => ({ board: store(rows.map((row) => Array.from(row, Number))) });
  const empty = '000000';
  const { values } = read([
    board(...Array(6).fill(empty)),
    board(empty, empty, empty, empty, '200000', '031111'),
  ]);
  expect(values).toMatchObject({
    'the filled squares in row 5 of board': 5,
    'the gaps in board': 6,
    'the edges in board': 9,
  });
});

test('ignored paths are not read', () => {
  expect(Object.keys(read([{ x: 1, unit: { id: 5, hp: 2 } }], ['unit.id']).values)).toEqual(['x', 'unit.hp']);
});

test('the work of a read does not grow with a large state, and a late key is still read', () => {
  const workFor = (count) => {
    const entities = Array.from({ length: count }, (_, id) => ({
      id,
      at: { x: id, y: 0 },
      near: Array(50).fill(id),
    }));
    const { features, values } = read([{ entities }, { entities, won: true }]);
    expect(values.won).toBe(1);
    return features.work;
  };
  expect(workFor(20_000)).toBe(workFor(200));
});
