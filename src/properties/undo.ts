import * as fc from 'fast-check';
import { tagOf } from '../kernel/arguments.ts';
import { isObject } from '../state/kinds.ts';
import { isLiteral } from './describe.ts';

type Undo = () => void;

function noteBytes(bytes: Uint8Array): Undo {
  const before = bytes.slice();
  // A buffer that was transferred away has no bytes to put back.
  return () => bytes.length > 0 && bytes.set(before);
}

function noteFields(object: object, meet: (value: unknown) => void): Undo {
  const keys = Reflect.ownKeys(object);
  const fields = keys.map((key) => Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor);
  for (const { value } of fields) meet(value);
  return () => {
    const now = Reflect.ownKeys(object);
    const isSame = (key: PropertyKey, at: number) =>
      key === keys[at] && Object.is(Object.getOwnPropertyDescriptor(object, key)?.value, fields[at]?.value);
    if (now.length === keys.length && now.every(isSame)) return;
    // All go, so that they come back in their order.
    for (const key of now) Reflect.deleteProperty(object, key);
    for (const [at, key] of keys.entries())
      Reflect.defineProperty(object, key, fields[at] as PropertyDescriptor);
  };
}

/** What a built-in holds apart from its fields. */
function noteContents(object: object, meet: (value: unknown) => void): Undo | undefined {
  const tag = tagOf(object);
  if (tag === 'ArrayBuffer') return noteBytes(new Uint8Array(object as ArrayBuffer));
  if (tag === 'Date') {
    const time = (object as Date).getTime();
    return () => (object as Date).setTime(time);
  }
  if (tag !== 'Map' && tag !== 'Set') return undefined;
  const collection = object as Map<unknown, unknown> | Set<unknown>;
  const entries = [...collection.entries()];
  for (const part of entries.flat()) meet(part);
  return () => {
    collection.clear();
    for (const [key, value] of entries)
      'add' in collection ? collection.add(key) : collection.set(key, value);
  };
}

/**
 * Notes all that `root` holds, and gives a function that puts it back in place. fast-check shrinks and reports the very
 * objects that a check was given, and gives a constant again in later cases. A copy would not be `===` that constant.
 */
export function prepareUndo(root: unknown): Undo {
  const met = new Set<object>();
  const meet = (value: unknown) => isObject(value) && met.add(value);
  const undos: (Undo | undefined)[] = [];
  meet(root);
  for (const object of met) {
    // fast-check makes its own stateful values anew for each run, and reports what a run left in them.
    if (fc.hasCloneMethod(object) && !Array.isArray(object) && !isLiteral(object)) continue;
    if (ArrayBuffer.isView(object))
      undos.push(noteBytes(new Uint8Array(object.buffer, object.byteOffset, object.byteLength)));
    else undos.push(noteFields(object, meet), noteContents(object, meet));
  }
  return () => {
    for (const undo of undos) undo?.();
  };
}
