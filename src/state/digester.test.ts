import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../contract/refusal.ts';
import { CellWriter } from './cell-writer.ts';
import { diffSnapshots } from './diff.ts';
import { Digester, digestToHex } from './digester.ts';
import { specialise } from './fast/specialise.ts';
import { snapshot } from './snapshot.ts';

function hexOf(digester, state) {
  const words = new Uint32Array(4);
  digester.write(state, words, 2);
  return digestToHex(words, 2);
}

function list(length, { doubly = false, last = 0 }) {
  let head = { value: last };
  for (let at = 1; at < length; at++) {
    head = { value: at, next: head };
    if (doubly) head.next.previous = head;
  }
  return head;
}

describe.each([
  ['generic', () => undefined],
  ['specialised', () => specialise(new CellWriter(), 1)],
])('the %s path', (_, accelerate) => {
  const create = (ignore?) => new Digester({ ignore, accelerator: accelerate() });
  const equal = (a, b, ignore?) => {
    const digester = create(ignore);
    const same = hexOf(digester, a) === hexOf(digester, b);
    const { differences } = diffSnapshots(snapshot(a, { ignore }), snapshot(b, { ignore }));
    expect(differences.length === 0).toBe(same);
    return same;
  };

  test('reads fields as JSON does, but for toJSON', () => {
    expect(equal({ a: 1, b: undefined }, { a: 1 })).toBe(true);
    expect(equal(Object.defineProperty({}, 'a', { get: () => 1, enumerable: true }), { a: 1 })).toBe(true);
    expect(equal({ a: 1, toJSON: () => 0 }, { a: 2, toJSON: () => 0 })).toBe(false);
    expect(equal(Object.assign(Object.create({ inherited: 1 }), { a: 1 }), { a: 1 })).toBe(true);
    expect(equal(new Array(2), [undefined, undefined])).toBe(true);
    expect(equal([undefined], [])).toBe(false);
  });

  test('tells apart objects that nearly fit one encoder', () => {
    const states = [
      ...[
        { a: 1 },
        { a: 1, b: 2 },
        { b: 1 },
        {},
        [],
        new Map(),
        new Date(0),
        { 0: 1 },
        [1],
        Uint8Array.of(1),
      ],
      ...[Object.assign(new Set(), { a: 1 }), Object.assign(new Error(), { a: 1 })],
    ];
    const digester = create();
    for (const before of states) {
      for (const state of states) {
        hexOf(digester, before);
        expect(hexOf(digester, state)).toBe(hexOf(new Digester(), state));
      }
    }
  });

  test('does not take an inherited or hidden field for an own one', () => {
    const prototype = {};
    const digester = create();
    hexOf(digester, Object.assign(Object.create(prototype), { a: 1 }));
    prototype.a = 1;
    expect(hexOf(digester, Object.create(prototype))).toBe(hexOf(digester, {}));
    hexOf(digester, { a: 1 });
    expect(hexOf(digester, Object.defineProperty({}, 'a', { value: 1 }))).toBe(hexOf(digester, {}));
  });

  test('knows built-ins from another realm, and subclasses', () => {
    const source =
      '[new Map([[1, 2]]), new Set([1]), new Date(5), /a/g, new TypeError("x"), new ArrayBuffer(1), {}]';
    const local = [
      new Map([[1, 2]]),
      new Set([1]),
      new Date(5),
      /a/g,
      new TypeError('x'),
      new ArrayBuffer(1),
      {},
    ];
    expect(equal(runInNewContext(source), local)).toBe(true);
    class Bag extends Map {
      weight = 1;
      get [Symbol.toStringTag]() {
        return 'Bag';
      }
    }
    expect(equal(new Bag([[1, 2]]), Object.assign(new Map([[1, 2]]), { weight: 1 }))).toBe(true);
    expect(equal(new Bag([[1, 2]]), new Map([[1, 2]]))).toBe(false);
    expect(equal(new Error('a', { cause: 1 }), new Error('a', { cause: 2 }))).toBe(false);
    expect(equal(new Error('a'), new RangeError('a'))).toBe(false);
  });

  test('reads a detached buffer as empty', () => {
    const floats = new Float32Array(4);
    structuredClone(floats.buffer, { transfer: [floats.buffer] });
    expect(equal([floats, floats.buffer], [new Float32Array(), new ArrayBuffer(0)])).toBe(true);
  });

  test('counts sharing only in a state with cycles', () => {
    const point = { x: 1 };
    const [shared, copied] = [
      { a: point, b: point },
      { a: { x: 1 }, b: { x: 1 } },
    ];
    expect(equal(shared, copied)).toBe(true);
    shared.self = shared;
    copied.self = copied;
    expect(equal(shared, copied)).toBe(false);
    expect(equal(shared, copied, ['self'])).toBe(true);
  });

  test.each([false, true])(
    'takes a list 100,000 long (doubly linked: %s)',
    (doubly) => {
      const digester = create();
      const [a, b] = [list(100_000, { doubly }), list(100_000, { doubly, last: 1 })];
      expect(hexOf(digester, a)).toBe(hexOf(new Digester(), list(100_000, { doubly })));
      expect(hexOf(digester, a)).not.toBe(hexOf(digester, b));
    },
    30_000,
  );

  test('takes wide objects, nested past a flush', () => {
    const wide = (depth, width) =>
      Object.fromEntries(
        Array.from({ length: width }, (_, at) => [
          `k${at}`,
          at === 99 && depth ? wide(depth - 1, width) : at,
        ]),
      );
    for (const width of [120, 121])
      expect(hexOf(create(), wide(60, width))).toBe(hexOf(new Digester(), wide(60, width)));
  });

  test('takes a cycle whose laps would pass the limit on size', () => {
    const state = { bulk: new Uint8Array(5_000_000) };
    state.self = state;
    expect(create().fields(state)).toHaveLength(2);
    expect(hexOf(create(), state)).toMatch(/^[0-9a-f]{16}$/);
  }, 30_000);

  test('refuses what is too large', () => {
    let shared = [new Uint8Array(100_000)];
    for (let level = 0; level < 100; level++) shared = [shared, shared];
    expect(() => hexOf(create(), shared)).toThrow(Refusal);
    expect(() => hexOf(create(), [[1], new Array(2 ** 32 - 1)])).toThrow(/256 MiB/);
  }, 30_000);

  test('stays right over more shapes than it keeps', () => {
    const digester = create();
    const first = hexOf(digester, { units: { first: 1 } });
    const digests = new Set();
    for (let frame = 0; frame < 1200; frame++) {
      const units = Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((at) => [`u${frame + at}`, 1]));
      digests.add(hexOf(digester, { units }));
    }
    expect(digests.size).toBe(1200);
    expect(hexOf(digester, { units: { first: 1 } })).toBe(first);
  }, 30_000);

  test('counts work from the state alone, with little for bytes and more for cycles', () => {
    const digester = create();
    const workOf = (state) => hexOf(digester, state) && digester.work;
    const ring = { list: [1, 2, 3] };
    ring.self = ring;
    const states = [[1, 2, 3], new Uint8Array(64_000), ring, list(500, {})];
    const first = states.map(workOf);
    expect(first.slice(0, 3)).toEqual([4, 1017, 8 + 2 * 8]);
    expect(states.toReversed().map(workOf)).toEqual(first.toReversed());
  });

  test('stays usable after a getter threw', () => {
    const digester = create();
    const state = { bulk: new Uint8Array(40_000), x: 1 };
    const before = hexOf(digester, state);
    const broken = {
      get x() {
        throw new RangeError('broken');
      },
    };
    expect(() => hexOf(digester, [state, broken])).toThrow('broken');
    expect(hexOf(digester, state)).toBe(before);
  });

  test('leaves out what is ignored, and nothing else', () => {
    const world = (id, x = 0) => ({
      list: [{ id, x }],
      map: new Map([['a.b', { id, x }]]),
      set: new Set([{ id }]),
    });
    expect(equal(world(1), world(2), ['*.*.id'])).toBe(true);
    expect(equal(world(1), world(2), ['list.0.id', 'map.a\\.b', 'set'])).toBe(true);
    expect(equal(world(1), world(2), ['list.1.id', 'map', 'set'])).toBe(false);
    expect(equal(world(1), world(1, 1), ['*.*.id'])).toBe(false);
    expect(equal(Float32Array.of(1, 2), Float32Array.of(1, 3), ['1'])).toBe(true);
    expect(equal(Float32Array.of(1, 2), Float32Array.of(0, 3), ['1'])).toBe(false);
    expect(equal([1], [1, 2], ['*'])).toBe(false);
    const keyed = (id) => new Map([[{ id }, { id: 0 }]]);
    expect(equal(keyed(1), keyed(2), ['*.key.id'])).toBe(true);
    expect(equal(keyed(1), keyed(2), ['*.value.id'])).toBe(false);
  });

  test('ignores a field of a graph whichever path reaches it first', () => {
    const world = (id, x = 0) => {
      const body = { id, x };
      body.parts = [body];
      return { active: body, bodies: [body] };
    };
    expect(equal(world(1), world(2), ['bodies.*.id'])).toBe(true);
    expect(equal(world(1), world(1, 1), ['bodies.*.id'])).toBe(false);
  });

  test('names the patterns that have not matched yet', () => {
    const digester = create(['list.*.id', 'typo', 'clock', 'clock.ms', '*.tpyo']);
    hexOf(digester, { list: [], clock: { ms: 1 } });
    expect(digester.unmatchedIgnores()).toEqual(['list.*.id', 'typo', '*.tpyo']);
    hexOf(digester, { list: [{ id: 1 }] });
    expect(digester.unmatchedIgnores()).toEqual(['typo', '*.tpyo']);
  });

  test('gives each top-level field a digest of its own', () => {
    const changed = (a, b) => {
      const [before, after] = [a, b].map((state) => create(['noise']).fields(state));
      return before.map(({ name, digest }, at) => [name, String(digest) !== String(after[at].digest)]);
    };
    const world = (score) => {
      const state = { score, noise: score, hero: {} };
      state.hero.home = state;
      return state;
    };
    expect(changed(world(1), world(2))).toEqual([
      ['hero', false],
      ['score', true],
    ]);
    expect(
      changed(
        new Map([
          [2, 0],
          [1, 0],
          ['1', 0],
        ]),
        new Map([
          [2, 0],
          [1, 1],
          ['1', 0],
        ]),
      ),
    ).toEqual([
      ['1', true],
      ['2', false],
    ]);
    expect(changed([1], [2])).toEqual([['', true]]);
  });
});
