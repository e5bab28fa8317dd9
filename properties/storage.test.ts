import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import type { FrameArena, Handle, WorldState } from '../src/kernel/index.ts';
import { assertSameState, command } from '../src/properties/index.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { property, modelProperty, sample } = family(import.meta.url);

/** A slot map or a world, holding one number for each handle. */
interface Store {
  insert(value: number): Handle;
  remove(handle: Handle): boolean;
  get(handle: Handle): number | undefined;
  values(): number[];
  size(): number;
  save(): unknown;
  restore(saved: never): void;
}

function asSlotMap({ SlotMap }: Subject): Store {
  const map = new SlotMap<number>();
  return {
    insert: (value) => map.insert(value),
    remove: (handle) => map.remove(handle),
    get: (handle) => map.get(handle),
    values: () => map.values(),
    size: () => map.size,
    save: () => map.save((value) => value),
    restore: (saved) => map.restore(saved, (value) => value),
  };
}

function asWorld({ World }: Subject): Store {
  const world = new World();
  return {
    insert: (value) => world.spawn('cube', value, 0, 0).handle,
    remove: (handle) => world.despawn(handle),
    get: (handle) => world.get(handle)?.transform.x,
    values: () => world.all().map(({ transform }) => transform.x),
    size: () => world.size,
    save: () => world.save(),
    restore: (saved) => world.restore(saved),
  };
}

/** The nth handle ever issued holds the value n. `live` is in the order last seen. */
interface Ledger {
  handles: Handle[];
  live: number[];
  saved?: { json: string; handles: Handle[]; live: number[]; nextHandle?: Handle };
}

function assertAgrees({ handles, live }: Ledger, store: Store): void {
  assert.deepEqual(store.values(), live);
  assert.equal(store.size(), live.length);
  for (const [value, handle] of handles.entries()) {
    assert.equal(store.get(handle), live.includes(value) ? value : undefined, `Handle ${value} is wrong.`);
  }
}

const storeCommands = {
  insert: command([], (ledger: Ledger, store: Store) => {
    const value = ledger.handles.length;
    ledger.handles.push(store.insert(value));
    // The new value may go anywhere, but the others must keep their order.
    ledger.live.splice(store.values().indexOf(value), 0, value);
    assertAgrees(ledger, store);
  }),
  remove: command([fc.nat(9)], (ledger: Ledger, store: Store, pick: number) => {
    const value = pick % ledger.handles.length;
    const neverIssued = { index: pick, generation: 0 };
    assert.equal(store.remove(ledger.handles[value] ?? neverIssued), ledger.live.includes(value));
    ledger.live = ledger.live.filter((other) => other !== value);
    assertAgrees(ledger, store);
  }),
  save: command([], (ledger: Ledger, store: Store) => {
    const json = JSON.stringify(store.save());
    // What the next insertion gives now, it must give again after every restore.
    const nextHandle = store.insert(-1);
    store.restore(JSON.parse(json) as never);
    ledger.saved = { json, handles: [...ledger.handles], live: [...ledger.live], nextHandle };
    assertAgrees(ledger, store);
  }),
  restore: command([], (ledger: Ledger, store: Store) => {
    if (!ledger.saved) return;
    const { json, handles, live, nextHandle } = ledger.saved;
    store.restore(JSON.parse(json) as never);
    assert.deepEqual(store.insert(-1), nextHandle);
    store.restore(JSON.parse(json) as never);
    Object.assign(ledger, { handles: [...handles], live: [...live] });
    assertAgrees(ledger, store);
  }),
};

for (const [title, create] of [
  ['slot map', asSlotMap],
  ['world', asWorld],
] as const) {
  modelProperty(
    `the ${title} agrees with a ledger: stale handles reach nothing, and the order survives removing and restoring`,
    (subject) => ({ model: { handles: [], live: [] } as Ledger, real: create(subject) }),
    storeCommands,
    2,
  );
}

sample('a restored world keeps the objects of its survivors and shares none with the save', ({ World }) => {
  const world = new World();
  const [stays, goes] = [world.spawn('cube', 1, 2, 3), world.spawn('pearl', 4, 5, 6)];
  const saved = world.save();
  const asSaved = structuredClone(saved);
  for (let round = 0; round < 2; round++) {
    for (const entity of world.all()) {
      entity.vx = 9;
      entity.transform.x = 9;
    }
    world.despawn(goes.handle);
    world.restore(saved);
    assert.equal(world.get(stays.handle), stays.entity);
    assert.deepEqual(stays.entity, { kind: 'cube', vx: 0, vz: 0, transform: { x: 1, y: 2, z: 3 } });
    assert.deepEqual([saved, world.save()], [asSaved, asSaved]);
  }
  const damaged = [null, { slots: [] }, { ...saved, free: [0] }, { slots: [{ generation: 1 }], free: [5] }];
  for (const bad of damaged) assert.throws(() => world.restore(bad as WorldState), /not a saved/);
});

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

sample('a game that never spawns with data may keep a sprite under that name', ({ World }) => {
  const world = new World();
  const { entity } = world.spawn('cube', 0, 0, 0);
  const bare = world.save();
  const data = { sprite: new (class Sprite {})() };
  entity.data = data;
  assert.deepEqual(world.save(), bare);
  world.restore(bare);
  assert.equal(entity.data, data);
});

sample(
  'data may hold collections and bytes, and what cannot be copied is refused by its path',
  ({ World }) => {
    const make = () => ({
      bag: new Map([['gems', new Set([{ cut: -0 }])]]),
      path: new Float32Array([1, 2, 3]).subarray(1),
      bytes: new ArrayBuffer(2),
      table: Object.assign(Object.create(null), { gold: 2n }),
      odd: JSON.parse('{"__proto__":{"a":null}}'),
    });
    const world = new World();
    const { entity } = world.spawn('chest', 0, 0, 0, make());
    const saved = world.save();
    const live = entity.data as ReturnType<typeof make>;
    live.bag.get('gems')?.clear();
    live.path.fill(0);
    new Uint8Array(live.bytes).fill(1);
    world.restore(saved);
    assert.deepEqual(entity.data, make());

    const cycle: unknown[] = [];
    cycle.push(cycle);
    const refused = [
      [{ items: [new (class Sword {})()] }, /data of a "chest" has an instance of Sword at items\.0,/],
      [new (class Bag extends Map {})(), /has an instance of Bag, which/],
      [{ made: new Date(0) }, /an instance of Date at made/],
      [{ onHit() {} }, /a function at onHit/],
      [cycle, /a cycle at 0/],
    ] as const;
    for (const [data, message] of refused) {
      assert.throws(() => world.spawn('chest', 0, 0, 0, data), message);
      entity.data = data;
      assert.throws(() => world.save(), message);
    }
  },
);

const CAPACITY_BYTES = 256;

interface Blocks {
  top: number;
  blocks: Uint8Array[];
}

modelProperty(
  'the arena hands out aligned, zeroed blocks that never overlap, and refuses what does not fit',
  ({ FrameArena }) => ({ model: { top: 0, blocks: [] } as Blocks, real: new FrameArena(CAPACITY_BYTES) }),
  {
    alloc: command(
      [fc.nat(CAPACITY_BYTES), fc.constantFrom(8, 1, 2, 4, 16, 64)],
      (model: Blocks, arena: FrameArena, size: number, alignment: number) => {
        let start = model.top;
        while (start % alignment !== 0) start++;
        if (start + size > CAPACITY_BYTES) assert.throws(() => arena.alloc(size, alignment), /overflowed/);
        else {
          const block = arena.alloc(size, alignment);
          assert.deepEqual([block.byteOffset, block], [start, new Uint8Array(size)]);
          model.blocks.push(block.fill(model.blocks.length + 1));
          model.top = start + size;
        }
        assert.equal(arena.usedBytes, model.top);
        assert.ok(model.blocks.every((block, at) => block.every((byte) => byte === at + 1)));
      },
    ),
    reset: command([], (model: Blocks, arena: FrameArena) => {
      arena.reset();
      Object.assign(model, { top: 0, blocks: [] });
      assert.equal(arena.usedBytes, 0);
    }),
  },
);

sample('the arena can be filled to its last byte, and refuses bad sizes and alignments', ({ FrameArena }) => {
  const arena = new FrameArena(16);
  for (const size of [-1, 0.5, NaN]) {
    assert.throws(() => new FrameArena(size), /frameArenaBytes must be/);
    assert.throws(() => arena.alloc(size), /size must be/);
  }
  for (const alignment of [0, 3, -4, 1.5, 2 ** 32 + 2])
    assert.throws(() => arena.alloc(1, alignment), /power of two/);
  assert.deepEqual([arena.alloc(1).byteOffset, arena.alloc(8).byteOffset], [0, 8]);
  assert.throws(() => arena.alloc(1, 1), /overflowed/);
});
