import { canCopy, copyData } from './copy-data.ts';
import { type Handle, SlotMap, type SlotMapState } from './slot-map.ts';

export interface Transform {
  x: number;
  y: number;
  z: number;
}

export interface Entity {
  kind: string;
  vx: number;
  vz: number;
  readonly transform: Transform;
}

/** Tested against in this direction, so that a world with data is also a `World`. */
type Defined = NonNullable<unknown> | null;

/** An entity with the game's own data, which may be absent if its type allows `undefined`. */
export type EntityWith<Data> = Entity & { data?: Data } & ([Data] extends [Defined]
    ? { data: Data }
    : unknown);

export interface Spawned<Data = unknown> {
  readonly handle: Handle;
  readonly entity: EntityWith<Data>;
}

export type WorldState<Data = unknown> = SlotMapState<EntityWith<Data>>;

/** Without data there is no such field, so the entity is saved as it always was. */
function withData<Data>(entity: Entity, data: Data | undefined): EntityWith<Data> {
  return (data === undefined ? entity : { ...entity, data }) as EntityWith<Data>;
}

function copyEntity<Data>({
  kind,
  vx,
  vz,
  transform: { x, y, z },
  data,
}: EntityWith<Data>): EntityWith<Data> {
  const copied = data === undefined ? data : copyData(data, `The data of a "${kind}"`);
  return withData<Data>({ kind, vx, vz, transform: { x, y, z } }, copied);
}

/** Not a field of the world, whose fields stored digests may cover. */
const spawnedWithData = new WeakSet<object>();

/** `Data` is the type of what the game keeps on each entity. */
export class World<Data = unknown> {
  private readonly entities = new SlotMap<EntityWith<Data>>();

  get size(): number {
    return this.entities.size;
  }

  /** The entity gets its own copy of `data`, as it would after a restore. */
  spawn(
    kind: string,
    x: number,
    y: number,
    z: number,
    ...[data]: [Data] extends [Defined] ? [data: Data] : [data?: Data]
  ): Spawned<Data> {
    if (data !== undefined) spawnedWithData.add(this);
    const entity = copyEntity(withData<Data>({ kind, vx: 0, vz: 0, transform: { x, y, z } }, data));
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

  /** A game that never spawns with data may use that name for a field of its own, such as a sprite. */
  private savesDataOf({ data }: EntityWith<Data>): boolean {
    return data === undefined || spawnedWithData.has(this) || canCopy(data);
  }

  save(): WorldState<Data> {
    return this.entities.save((entity) =>
      copyEntity(this.savesDataOf(entity) ? entity : { ...entity, data: undefined }),
    );
  }

  /** An entity that lives both now and in the save stays the same object, so references to it hold. Its `data` is replaced. */
  restore(saved: WorldState<Data>): void {
    this.entities.restore(saved, (from, handle) => {
      const entity = this.get(handle);
      const copied = copyEntity(from);
      if (!entity) return copied;
      if ('data' in entity && !('data' in copied) && this.savesDataOf(entity))
        Reflect.deleteProperty(entity, 'data');
      const transform = Object.assign(entity.transform, from.transform);
      return Object.assign(entity, from, copied, { transform });
    });
  }
}
