import { areEqual, type Digester } from '../../state/digester.ts';
import { isObject, kindOf } from '../../state/kinds.ts';

/**
 * Whether `step` has returned the next world as a reducer does, alone or beside something else: another object with
 * all of the world's fields, that the world does not hold, and whose values are not the world's.
 */
export function isNextWorld(result: unknown, world: unknown, digester: Digester): boolean {
  if (!isObject(result) || result === world || !isObject(world) || kindOf(world) !== 'Object') return false;
  const keys = Object.keys(world);
  const isWorldLike = (value: unknown): value is object =>
    isObject(value) && value !== world && keys.length > 0 && keys.every((key) => Object.hasOwn(value, key));
  const isSmall = !ArrayBuffer.isView(result) && !(Array.isArray(result) && result.length > 4);
  const next = [result, ...(isSmall ? Object.values(result) : [])].find(isWorldLike);
  if (
    !next ||
    Object.values(world).some((held) => held === next || (Array.isArray(held) && held.includes(next)))
  )
    return false;
  return Object.keys(next).some(
    (key) => !areEqual(digester, Reflect.get(world, key), Reflect.get(next, key)),
  );
}
