import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { assertSameState } from '../src/properties/index.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

const SYMBOL = Symbol('tag');

/** Each makes one object that holds `parts`. JSON can hold the first two. */
const MAKERS: Record<string, (parts: unknown[]) => object> = {
  object: (parts) => ({ ...parts }),
  array: (parts) => [...parts],
  set: (parts) => new Set(parts),
  map: (parts) => new Map(parts.map((part, at) => [parts.at(-at), part])),
  table: (parts) => Object.assign(Object.create(null), parts),
  'array with holes and a name': (parts) =>
    Object.assign(new Array(parts.length + 2), parts, { name: parts[0] }),
  'odd keys': ([a, b, c]) =>
    Object.defineProperty({ ['__proto__']: a, [SYMBOL]: b }, 'hidden', {
      value: c,
      writable: true,
      configurable: true,
    }),
  floats: (parts) => new Float32Array([9, parts.length, -0]).subarray(1),
  buffer: (parts) => Buffer.from([parts.length]),
  view: (parts) => new DataView(Uint8Array.of(9, parts.length).buffer, 1),
  bytes: (parts) => Uint8Array.of(parts.length).buffer,
};

/** Objects, each made of earlier ones and of primitives, so that many are shared. */
const recipes = (kinds: string[]) =>
  fc.array(fc.tuple(fc.constantFrom(...kinds), fc.array(fc.nat(5), { maxLength: 3 })), { minLength: 1 });

function build(recipe: readonly [string, number[]][]): object[] {
  const objects: object[] = [];
  for (const [kind, picks] of recipe)
    objects.push(
      MAKERS[kind]?.(picks.map((pick) => objects.at(-1 - pick) ?? [null, 'a', 0][pick % 3])) as object,
    );
  return objects;
}

/** All that a game could tell about the values, which places share an object included. It adds the objects to `met`. */
function shapeOf(value: unknown, met: unknown[] = []): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (met.includes(value)) return `object ${met.indexOf(value)} again`;
  met.push(value);
  const prototype = Object.getPrototypeOf(value);
  if (value instanceof ArrayBuffer) return [prototype, ...new Uint8Array(value)];
  if (ArrayBuffer.isView(value)) {
    met.push(value.buffer.byteLength > 100 ? {} : value.buffer);
    return [prototype, ...new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
  }
  const items = value instanceof Map ? [...value].flat() : value instanceof Set ? [...value] : [];
  const fields = Reflect.ownKeys(value).map((key) => {
    const field = Object.getOwnPropertyDescriptor(value, key);
    return [key, { ...field, value: shapeOf(field?.value, met) }];
  });
  return [prototype, items.map((item) => shapeOf(item, met)), fields];
}

/** Equal in all that a game could tell, with no object in common. */
function assertCopied(originals: unknown[], copies: unknown[]): void {
  const [ours, theirs]: [unknown[], unknown[]] = [[], []];
  assert.deepEqual(shapeOf(copies, theirs), shapeOf(originals, ours));
  assert.ok(!theirs.some((object) => ours.includes(object)), 'A copy shares an object with its original.');
}

const WAYS = [
  { title: 'as it is', kinds: Object.keys(MAKERS), carry: (saved: object) => saved },
  {
    title: 'as JSON',
    kinds: ['object', 'array'],
    carry: (saved: object) => JSON.parse(JSON.stringify(saved)),
  },
  {
    title: 'in a format that has Maps and Sets, but no references',
    kinds: ['object', 'array', 'set', 'map'],
    carry: function expand(value: unknown): unknown {
      if (value instanceof Map) return new Map(expand([...value]) as []);
      if (value instanceof Set) return new Set(expand([...value]) as []);
      if (Array.isArray(value)) return value.map(expand);
      if (typeof value !== 'object' || value === null) return value;
      return Object.fromEntries(expand(Object.entries(value)) as []);
    },
  },
];

for (const { title, kinds, carry } of WAYS) {
  property(
    `data comes back from a save kept ${title}, and what shared an object, within an entity or between two, still does`,
    { recipe: recipes(kinds) },
    ({ recipe }, { World }) => {
      const [world, loaded] = [new World(), new World()];
      const data = build(recipe).slice(-3);
      for (const own of data) world.spawn('chest', 0, 0, 0).entity.data = own;
      const saved = world.save();
      const dataOf = (entities: { data?: unknown }[]) => entities.map((entity) => entity.data);
      const inSave = dataOf(saved.slots.map(({ value }) => value ?? {}));
      assertCopied(data, inSave);
      loaded.restore(carry(saved));
      assertCopied(inSave, dataOf(loaded.all()));
    },
    0.5,
  );
}

property(
  'spawning and sending copy all that data may hold',
  { recipe: recipes(Object.keys(MAKERS)) },
  ({ recipe }, { World, FakeClock, FakeNetwork }) => {
    const data = build(recipe);
    assertCopied([data], [new World().spawn('chest', 0, 0, 0, data).entity.data]);
    const peer = new FakeNetwork(new FakeClock()).endpoint('a');
    peer.send('a', data);
    assertCopied([data], [peer.receive()[0]?.message]);
  },
  0.5,
);

property(
  "an entity's data comes back from a save, also through JSON, whatever happened to it since",
  { stats: fc.option(fc.dictionary(fc.string(), fc.nat()), { nil: undefined }), despawns: fc.boolean() },
  ({ stats, despawns }, { World }) => {
    const world = new World<{ stats: Record<string, number> } | undefined>();
    const data = stats && { stats };
    const { handle } = world.spawn('cube', 0, 0, 0, data);
    const saved = world.save();
    for (const from of [saved, saved, JSON.parse(JSON.stringify(saved))]) {
      for (const entity of world.all()) {
        entity.data ??= { stats: {} };
        entity.data.stats.hp = -1;
      }
      if (despawns) world.despawn(handle);
      world.restore(from);
      assertSameState(data, world.get(handle)?.data);
    }
  },
);

const range = fc.tuple(fc.nat(8), fc.nat(4));

property(
  'typed arrays over one buffer are refused exactly when two have a byte in common',
  { ranges: fc.array(range, { minLength: 2, maxLength: 4 }) },
  ({ ranges }, { World, Kernel }) => {
    const buffer = new ArrayBuffer(12);
    const views = ranges.map(([start, length]) => new Uint8Array(buffer, start, length));
    for (const view of views) view.set(view.map((count) => count + 1));
    const [world, kernel] = [
      new World(),
      new Kernel({ frameArenaBytes: 0, stepSeconds: 1, maxStepsPerFrame: 1 }),
    ];
    for (const view of views) world.spawn('chest', 0, 0, 0).entity.data = view;
    kernel.register({ name: 'heap', step() {}, save: () => views, restore() {} }).boot();
    const calls = [
      [() => world.save(), /"chest" has a second view of some bytes, which cannot be copied\. Keep only one/],
      [() => world.spawn('bag', 0, 0, 0, views), /"bag" has a second view of some bytes at \d/],
      [() => kernel.save(), /subsystem "heap" has a second view/],
    ] as const;
    for (const [call, message] of calls) {
      if (new Uint8Array(buffer).some((count) => count > 1)) assert.throws(call, message);
      else call();
    }
  },
);

sample(
  'what cannot be copied is refused by its path, in a new world and in a restored one alike',
  ({ World }) => {
    const cycle: unknown[] = [];
    cycle.push({ back: cycle });
    const refused = [
      [{ items: [new (class Sword {})()] }, /data of a "chest" has an instance of Sword at items\.0,/],
      [
        new (class Bag extends Map {})(),
        /has an instance of Bag, which cannot be copied\. Use plain objects/,
      ],
      [[new (class {})()], /an instance of a class at 0/],
      [Object.create(Object.create(Object.create(null))), /an instance of a class,/],
      [new Map([[1, new Date(0)]]), /an instance of Date at 0\.1,/],
      [{ onHit() {} }, /a function at onHit/],
      [Object.defineProperty({}, 'hp', { get: () => 1 }), /a getter or setter at hp/],
      [cycle, /a cycle at 0\.back,/],
    ] as const;
    const [first, restored] = [new World(), new World()];
    const { handle } = first.spawn('chest', 0, 0, 0, {});
    restored.restore(first.save());
    for (const world of [first, restored]) {
      const entity = world.get(handle) ?? assert.fail('The chest is gone.');
      for (const [data, message] of refused) {
        assert.throws(() => world.spawn('chest', 0, 0, 0, data), message);
        entity.data = data;
        assert.throws(() => world.save(), message);
      }
      for (const target of [entity, entity.transform]) {
        entity.data = { target };
        assert.throws(
          () => world.save(),
          /an entity or its transform at target, .* Keep the entity's handle/,
        );
      }
      assert.equal(world.size, 1);
    }
  },
);

sample('frozen data is copied to data that can change', ({ World }) => {
  const frozen = Object.freeze({ list: Object.freeze([1]), ['__proto__']: 2 });
  const { data } = new World().spawn('chest', 0, 0, 0, frozen).entity;
  assertCopied([{ list: [1], ['__proto__']: 2 }], [data]);
});

sample('a save still opens when its format has left out a shared object', ({ World }) => {
  const world = new World();
  const gem = { cut: 1 };
  world.spawn('chest', 0, 0, 0, { bag: new Map([[gem, [gem]]]), best: gem, none: null });
  world.restore(JSON.parse(JSON.stringify(world.save())));
  assert.deepEqual(world.all()[0]?.data, { bag: {}, best: gem, none: null });
});

sample('a world without data is saved byte for byte as in the first release', ({ World }) => {
  const released =
    '{"slots":[{"generation":1},{"generation":0,"value":{"kind":"pearl","vx":0,"vz":0,"transform":{"x":4,"y":5,"z":6}}}],"free":[0]}';
  const world = new World();
  const [cube, pearl] = [world.spawn('cube', 1, 2, 3), world.spawn('pearl', 4, 5, 6)];
  world.despawn(cube.handle);
  Object.assign(pearl.entity, { mesh: new WeakMap() });
  assert.equal(JSON.stringify(world.save()), released);
  assert.deepEqual(world.save(), JSON.parse(released));
  const loaded = new World();
  loaded.restore(JSON.parse(released));
  assert.deepEqual(loaded.save(), JSON.parse(released));
});

sample('a save with data opens, and is written the same way again', ({ World }) => {
  const stored = JSON.parse(
    readFileSync(new URL('../fixtures/formats/world-with-data.json', import.meta.url), 'utf8'),
  );
  const world = new World();
  world.restore(stored);
  assert.deepEqual(
    world.all().map(({ data }) => data),
    [{ hp: 10, bag: ['pearl'] }, undefined],
  );
  assert.deepEqual(world.save(), stored);
});
