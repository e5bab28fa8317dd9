import { describeHidden, isNative } from '../hidden.ts';
import { isObjectOrFunction, type Kind, kindOf } from '../kinds.ts';
import { hasBookkeeping } from './collections.ts';
import { describeGetter, type Getter, imitatedKind } from './getters.ts';
import { hashText, type Label, labelFunction } from './labels.ts';

/** One prototype in a chain. */
interface Ancestor {
  readonly prototype: object;
  /** For a class: its fields that hold primitives. The rest are methods and scratch objects. */
  readonly keys: readonly string[] | undefined;
  readonly accessors: ReadonlySet<string>;
}

/** What all objects with one prototype have in common. */
export interface ClassInfo {
  /** From the names and the source text of its constructors and methods. Nothing if it has none. */
  readonly label: Label | undefined;
  readonly getters: readonly Getter[];
  /** It has getters to call, or entries to list. */
  readonly hasGetters: boolean;
  /** Its instances hold state that equality cannot read. */
  readonly hides: boolean;
  /** The prototypes that may hold fields, nearest first. */
  readonly ancestors: readonly Ancestor[];
}

/** The kinds that can hold fields, or be shown as if they did. */
const SUBCLASSED: readonly Kind[] = ['Object', 'Array', 'Map', 'Set', 'Error'];

const classes = new WeakMap<object, ClassInfo>();

/** Nothing for a plain object or array. */
export function classOf(object: object): ClassInfo | undefined {
  const prototype: object | null = Object.getPrototypeOf(object);
  if (prototype === Object.prototype || prototype === Array.prototype || prototype === null) return undefined;
  let info = classes.get(prototype);
  if (!info) {
    info = readClass(object);
    classes.set(prototype, info);
  }
  return info;
}

/** An object's prototypes, up to the first that is built in. */
function* prototypesOf(object: object): Generator<[prototype: object, type: object | undefined]> {
  for (
    let prototype = Object.getPrototypeOf(object);
    prototype;
    prototype = Object.getPrototypeOf(prototype)
  ) {
    const type: unknown = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
    if (isNative(type) && (type as { prototype: unknown }).prototype === prototype) return;
    yield [prototype, typeof type === 'function' ? type : undefined];
  }
}

function readClass(object: object): ClassInfo {
  const kind = kindOf(object);
  const chain = SUBCLASSED.includes(kind) ? [...prototypesOf(object)] : [];
  const nearest = chain.find(([, type]) => type)?.[1];
  const name = nearest ? labelFunction(nearest).name : 'Object';
  const callsGetters = !hasBookkeeping(object);
  const members: string[] = [];
  const getters: Getter[] = [];
  const ancestors: Ancestor[] = [];
  const overridden = new Set<string>();
  for (const [prototype, type] of chain) {
    const keys: string[] = [];
    const accessors = new Set<string>();
    for (const [key, { get, set, value, enumerable }] of Object.entries(
      Object.getOwnPropertyDescriptors(prototype),
    )) {
      const code: unknown = get ?? set ?? (type || !enumerable ? value : undefined);
      if (typeof code === 'function') members.push(`${key} ${labelFunction(code).id}`);
      if (get || set) accessors.add(key);
      else if (enumerable && !isObjectOrFunction(value)) keys.push(key);
      const getter =
        callsGetters && get && !overridden.has(key) && describeGetter(object, `${name}.${key}`, key, get);
      if (getter) getters.push(getter);
      overridden.add(key);
    }
    if (!type || keys.length > 0) ancestors.push({ prototype, keys: type && keys, accessors });
  }
  return {
    label: members.length > 0 ? { name, id: hashText(members.join()) } : undefined,
    getters,
    hasGetters:
      getters.length > 0 || (callsGetters && kind === 'Object' && imitatedKind(object) !== undefined),
    hides: describeHidden(object, { kind, values: [] }) !== undefined,
    ancestors,
  };
}

/** The fields that objects of this class inherit now, unless they have their own of the same name. */
export function inheritedFields({ ancestors }: ClassInfo): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const { prototype, keys, accessors } of ancestors) {
    for (const key of keys ?? Object.keys(prototype)) {
      if (fields.has(key) || accessors.has(key)) continue;
      const value: unknown = Reflect.get(prototype, key);
      if (value !== undefined && (!keys || !isObjectOrFunction(value))) fields.set(key, value);
    }
  }
  return fields;
}
