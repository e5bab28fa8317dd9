import { countBase64Bytes } from './base64.ts';
import { isBinary, isObject, KINDS, type Kind } from './kinds.ts';
import { elementBytes, objectIndex, type Snapshot, withoutCycles } from './stored.ts';

/** Whether data read from a file is a whole snapshot, which every reader can then take on trust. */
export function isSnapshot(value: unknown): value is Snapshot {
  if (!isObject(value)) return false;
  const { format, cyclic, root, shapes, objects } = value as Record<string, unknown>;
  if (format !== 1 || typeof cyclic !== 'boolean') return false;
  if (!Array.isArray(shapes) || !Array.isArray(objects)) return false;
  return (
    isSlot(root, objects.length) &&
    shapes.every(isKeyList) &&
    objects.every((object) => isStoredObject(object, shapes, objects.length)) &&
    (cyclic || withoutCycles(value as Snapshot).size === objects.length)
  );
}

function isKeyList(keys: unknown): boolean {
  return (
    Array.isArray(keys) && keys.every((key) => typeof key === 'string') && new Set(keys).size === keys.length
  );
}

function isSlot(slot: unknown, objects: number): boolean {
  if (typeof slot !== 'string') return slot === null || typeof slot === 'boolean' || Number.isFinite(slot);
  if (/^@(0|[1-9]\d*)$/.test(slot)) return (objectIndex(slot) as number) < objects;
  return /^([sy]|([uf]|n(-0|NaN|-?Infinity)|b(0|-?[1-9]\d*))$)/.test(slot);
}

const ITEMS: Partial<Record<Kind, number>> = { Object: 0, Error: 0, Date: 1, Boxed: 1, RegExp: 3 };

function isStoredObject(object: unknown, shapes: string[][], objects: number): boolean {
  if (!Array.isArray(object) || !KINDS.includes(object[0])) return false;
  const [kind, shape, ...slots] = object as [Kind, unknown, ...unknown[]];
  if (isBinary(kind)) return shape === -1 && slots.length === 1 && isBase64(slots[0], elementBytes(kind));
  if (!slots.every((slot) => isSlot(slot, objects))) return false;
  if (kind === 'Array') return shape === -1;
  const keys = typeof shape === 'number' ? shapes[shape] : undefined;
  if (!keys) return false;
  const items = slots.length - keys.length;
  return items >= 0 && items === (ITEMS[kind] ?? items) && (kind !== 'Map' || items % 2 === 0);
}

function isBase64(text: unknown, elementBytes: number): boolean {
  if (typeof text !== 'string' || /[^A-Za-z0-9+/]/.test(text)) return false;
  return text.length % 4 !== 1 && countBase64Bytes(text) % elementBytes === 0;
}
