/** The kinds of object that equality tells apart. The order is part of the digest's format. */
export const KINDS = [
  'Object',
  'Array',
  'Map',
  'Set',
  'Date',
  'RegExp',
  'Error',
  'Boxed',
  'ArrayBuffer',
  'DataView',
  'Int8Array',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int16Array',
  'Uint16Array',
  'Int32Array',
  'Uint32Array',
  'BigInt64Array',
  'BigUint64Array',
  'Float16Array',
  'Float32Array',
  'Float64Array',
] as const;

export type Kind = (typeof KINDS)[number];

export const KIND_NUMBERS = Object.fromEntries(KINDS.map((kind, at) => [kind, at])) as Record<Kind, number>;

export type TypedArray = ArrayBufferView & { readonly length: number; readonly BYTES_PER_ELEMENT: number };

type Method = (this: unknown) => unknown;

function member(prototype: object, name: PropertyKey): Method {
  const found = Object.getOwnPropertyDescriptor(prototype, name);
  return found?.get ?? found?.value;
}

const typedArrayName = member(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag);

/** Each built-in with a method that throws on anything else. Taken now, as a test clock replaces `Date`. */
const BUILT_INS = (
  [
    ['Map', 'size'],
    ['Set', 'size'],
    ['Date', 'getTime'],
    ['RegExp', 'source'],
    ['ArrayBuffer', 'byteLength'],
    ['SharedArrayBuffer', 'byteLength', 'ArrayBuffer'],
    ['Number', 'valueOf', 'Boxed'],
    ['String', 'valueOf', 'Boxed'],
    ['Boolean', 'valueOf', 'Boxed'],
    ['BigInt', 'valueOf', 'Boxed'],
    ['Symbol', 'valueOf', 'Boxed'],
  ] as const
).flatMap(([name, probe, kind]) => {
  const prototype: object | undefined = globalThis[name]?.prototype;
  if (!prototype) return [];
  return { tag: `[object ${name}]`, kind: kind ?? (name as Kind), prototype, read: member(prototype, probe) };
});

const { toString: tagOf, isPrototypeOf: inherits } = Object.prototype;

function builtInOf(value: object, tag: string): (typeof BUILT_INS)[number] | undefined {
  return BUILT_INS.find((builtIn) => {
    // The tag finds one from another realm, and the prototype finds a subclass with a tag of its own.
    if (tag !== builtIn.tag && !inherits.call(builtIn.prototype, value)) return false;
    try {
      builtIn.read.call(value);
      return true;
    } catch {
      return false;
    }
  });
}

export function kindOf(value: object): Kind {
  if (Array.isArray(value)) return 'Array';
  if (Object.getPrototypeOf(value) === Object.prototype) return 'Object';
  if (ArrayBuffer.isView(value)) return (typedArrayName.call(value) as Kind | undefined) ?? 'DataView';
  const tag = tagOf.call(value);
  if (tag === '[object Error]' || value instanceof Error) return 'Error';
  return tag === '[object Object]' ? 'Object' : (builtInOf(value, tag)?.kind ?? 'Object');
}

/** The time of a Date, or the value in a boxed primitive. */
export function unbox(value: object): unknown {
  return builtInOf(value, tagOf.call(value))?.read.call(value);
}

/** Whether `value` inherits from a built-in kind. A Proxy of a Map does, without being one. */
export function inheritsBuiltIn(value: object): boolean {
  return BUILT_INS.some((builtIn) => inherits.call(builtIn.prototype, value));
}

export function isBinary(kind: Kind): boolean {
  return KIND_NUMBERS[kind] >= KIND_NUMBERS.ArrayBuffer;
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

export function isObjectOrFunction(value: unknown): value is object {
  return isObject(value) || typeof value === 'function';
}

/** An object of a browser's own, such as an element, a context or a window, and not a game's data. */
export function isPlatformObject(value: object): boolean {
  const tag = tagOf.call(value);
  return /^\[object (Window|\w*(Element|Document|Context\w*|Node|Event|Storage)|Audio\w+|WebGL\w+|CSS\w+|Text)\]$/.test(
    tag,
  );
}

/** A view of `buffer` as a typed array of the given kind. */
export function viewAs(kind: Kind, buffer: ArrayBufferLike): Uint8Array {
  return new (Reflect.get(globalThis, kind))(buffer);
}
