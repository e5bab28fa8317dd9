import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { FrameArena, Handle } from '../src/kernel/index.ts';
import { command } from '../src/properties/index.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { modelProperty, sample } = family(import.meta.url);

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
  const { transform } = stays.entity;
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
    assert.equal(stays.entity.transform, transform);
    assert.deepEqual(stays.entity, { kind: 'cube', vx: 0, vz: 0, transform: { x: 1, y: 2, z: 3 } });
    assert.deepEqual([saved, world.save()], [asSaved, asSaved]);
  }
});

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

sample('the arena aligns to 8 by default, and can be filled to its last byte', ({ FrameArena }) => {
  const arena = new FrameArena(16);
  assert.deepEqual([arena.alloc(1).byteOffset, arena.alloc(8).byteOffset], [0, 8]);
  assert.throws(() => arena.alloc(1, 1), /overflowed/);
});
