const tagOf = (value: object) => Object.prototype.toString.call(value).slice(8, -1);

/** By the length of the prototype chain, which also holds for the objects of another realm, as under Jest. */
function countPrototypes(value: object): number {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null ? 0 : 1 + countPrototypes(prototype);
}

/** Not `slice`: a Buffer's shares its memory. */
function copyView(view: ArrayBufferView): ArrayBufferView {
  const View = Reflect.get(globalThis, tagOf(view)) as new (buffer: ArrayBufferLike) => ArrayBufferView;
  return new View(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
}

/** One copy in progress. */
interface Trail {
  readonly subject: string;
  readonly keys: (string | number)[];
  readonly parents: object[];
}

function refuse({ subject, keys }: Trail, what: string): never {
  const place = keys.length > 0 ? ` at ${keys.join('.')}` : '';
  throw new TypeError(
    `${subject} has ${what}${place}, which cannot be copied. Use plain objects, arrays, Maps, Sets and typed arrays.`,
  );
}

function copyItems(items: Iterable<unknown>, trail: Trail): unknown[] {
  const copied: unknown[] = [];
  for (const item of items) copied.push(copyValue(item, trail, copied.length));
  return copied;
}

function copyFields(object: object, prototypes: number, trail: Trail): object {
  // Spreading keeps a field named `__proto__` a field.
  const copied: Record<string, unknown> = { ...object };
  for (const key of Object.keys(copied)) copied[key] = copyValue(copied[key], trail, key);
  return prototypes === 0 ? Object.setPrototypeOf(copied, null) : copied;
}

function copyObject(value: object, trail: Trail): unknown {
  const prototypes = countPrototypes(value);
  if (prototypes <= 1) return copyFields(value, prototypes, trail);
  if (ArrayBuffer.isView(value)) return copyView(value);
  // A subclass has a longer chain.
  if (prototypes === 2) {
    if (Array.isArray(value)) return copyItems(value, trail);
    const tag = tagOf(value);
    if (tag === 'Set') return new Set(copyItems(value as Set<unknown>, trail));
    if (tag === 'Map')
      return new Map(copyItems(value as Map<unknown, unknown>, trail) as [unknown, unknown][]);
    if (tag === 'ArrayBuffer') return (value as ArrayBuffer).slice(0);
  }
  return refuse(trail, `an instance of ${value.constructor?.name || 'a class'}`);
}

function copyValue(value: unknown, trail: Trail, key?: string | number): unknown {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
  if (key !== undefined) trail.keys.push(key);
  if (typeof value === 'function') refuse(trail, 'a function');
  if (trail.parents.includes(value)) refuse(trail, 'a cycle');
  trail.parents.push(value);
  const copied = copyObject(value, trail);
  trail.parents.pop();
  trail.keys.pop();
  return copied;
}

/**
 * A deep copy of primitives, plain objects, arrays, Maps, Sets, typed arrays and ArrayBuffers. Anything else would
 * not come back as it was, and is a TypeError that starts with `subject`.
 */
export function copyData<Data>(data: Data, subject: string): Data {
  return copyValue(data, { subject, keys: [], parents: [] }) as Data;
}

export function canCopy(data: unknown): boolean {
  try {
    copyData(data, '');
    return true;
  } catch {
    return false;
  }
}
