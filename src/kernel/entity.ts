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
export type Defined = NonNullable<unknown> | null;

/** An entity with the game's own data, which may be absent if its type allows `undefined`. */
export type EntityWith<Data> = Entity & { data?: Data } & ([Data] extends [Defined]
    ? { data: Data }
    : unknown);

/** Not a field of the entities, which stored digests cover. */
const live = new WeakSet<object>();

/** Notes that the entity is in a world, and not in a save. */
export function markLive<Kind extends Entity>(entity: Kind): Kind {
  live.add(entity).add(entity.transform);
  return entity;
}

/** True for an entity that a world has held, and for its transform. A copy of one would not follow it. */
export const isLive = (value: unknown) => live.has(value as object);

/** The fields that are saved, with `data` as given. Without data there is no such field. */
export function copyEntity<Data>(
  { kind, vx, vz, transform: { x, y, z } }: Entity,
  data: Data | undefined,
): EntityWith<Data> {
  const entity: Entity & { data?: Data } = { kind, vx, vz, transform: { x, y, z } };
  if (data !== undefined) entity.data = data;
  return entity as EntityWith<Data>;
}

/** Keeps the entity and its transform the same objects, and any field that is not saved. */
export function overwriteEntity(entity: EntityWith<unknown>, from: EntityWith<unknown>): void {
  if (!('data' in from)) delete entity.data;
  Object.assign(entity, from, { transform: Object.assign(entity.transform, from.transform) });
}

/** JSON writes NaN as `null`, which arithmetic would take for 0. */
export function isSavedEntity(saved: Entity | undefined): boolean {
  const { kind, vx, vz, transform } = saved ?? {};
  const numbers = [vx, vz, transform?.x, transform?.y, transform?.z];
  return kind !== undefined && numbers.every((value) => typeof value === 'number');
}
