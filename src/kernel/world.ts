import { expectFinite, expectString, refuseSave } from './arguments.ts';
import { Copier } from './copier.ts';
import {
  copyEntity,
  type Defined,
  type EntityWith,
  isSavedEntity,
  markLive,
  overwriteEntity,
} from './entity.ts';
import { DataLoader, DataSaver, type SharedPaths } from './save-copiers.ts';
import { type Handle, SlotMap, type SlotMapState } from './slot-map.ts';

export interface Spawned<Data = unknown> {
  readonly handle: Handle;
  readonly entity: EntityWith<Data>;
}

export interface WorldState<Data = unknown> extends SlotMapState<EntityWith<Data>> {
  /** The places in the entities' data that hold one object, as a slot's index and then keys. Absent if none do. */
  readonly shared?: SharedPaths;
}

function copyWithData<Data>(entity: EntityWith<Data>, copier: Copier, index?: number): EntityWith<Data> {
  const { kind, data } = entity;
  return copyEntity<Data>(entity, data && copier.copy(data, `The data of a "${kind}"`, index));
}

/** `Data` is the type of what the game keeps on each entity. */
export class World<Data = unknown> {
  private readonly entities = new SlotMap<EntityWith<Data>>();

  get size(): number {
    return this.entities.size;
  }

  /** The entity gets its own copy of `data`. */
  spawn(
    kind: string,
    x: number,
    y: number,
    z: number,
    ...[data]: [Data] extends [Defined] ? [data: Data] : [data?: Data]
  ): Spawned<Data> {
    expectString('spawn(): kind', kind);
    expectFinite('spawn(): x', x);
    expectFinite('spawn(): y', y);
    expectFinite('spawn(): z', z);
    const copier = new Copier();
    const given = { kind, vx: 0, vz: 0, transform: { x, y, z }, data } as EntityWith<Data>;
    const entity = markLive(copyWithData(given, copier));
    copier.refuseSharedBytes();
    return { handle: this.entities.insert(entity), entity };
  }

  /** False if the entity is gone already. */
  despawn(handle: Handle): boolean {
    return this.entities.remove(handle);
  }

  get(handle: Handle): EntityWith<Data> | undefined {
    return this.entities.get(handle);
  }

  /** In the order of their slots: spawning and despawning never reorder the other entities. */
  all(): EntityWith<Data>[] {
    return this.entities.values();
  }

  /** `all()`, each with its handle. */
  entries(): Spawned<Data>[] {
    return this.entities
      .handles()
      .map((handle) => ({ handle, entity: this.get(handle) as EntityWith<Data> }));
  }

  save(): WorldState<Data> {
    const saver = new DataSaver();
    const saved = this.entities.save((entity, { index }) => copyWithData(entity, saver, index));
    saver.refuseSharedBytes();
    return saver.shared.length > 0 ? { ...saved, shared: saver.shared } : saved;
  }

  /**
   * An entity that lives both now and in the save stays the same object, so references to it hold. Its `data` is
   * replaced. A save that is refused changes nothing.
   */
  restore(saved: WorldState<Data>): void {
    const loaded = new SlotMap<EntityWith<Data>>();
    let loader: DataLoader | undefined;
    loaded.restore(saved, (entity) => {
      if (!isSavedEntity(entity)) refuseSave('World');
      loader ??= new DataLoader(
        saved.slots.map(({ value }) => value?.data),
        saved.shared,
      );
      return copyWithData(entity, loader);
    });
    this.entities.restore(saved, (_, handle) => {
      const [entity, copy] = [this.get(handle), loaded.get(handle) as EntityWith<Data>];
      if (entity) overwriteEntity(entity, copy);
      return entity ?? markLive(copy);
    });
  }

  /** For the kernel: gives a function that undoes a later `restore`, with every entity the object that it is now. */
  checkpoint(): () => void {
    const before = this.entities.save((entity) => ({ entity, fields: copyEntity(entity, entity.data) }));
    return () =>
      this.entities.restore(before, ({ entity, fields }) => {
        overwriteEntity(entity, fields);
        return entity;
      });
  }
}
