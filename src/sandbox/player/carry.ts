import type { AnyField, Sharing } from '../../protocol/experiment.ts';
import { isObject, isObjectOrFunction } from '../../state/kinds.ts';
import { reading, readParts } from '../../state/parts.ts';
import { anyIndex, formatPath, parsePath } from '../../state/path.ts';
import { extentOf } from './sharing.ts';

interface FieldAccess {
  read(): unknown;
  write(value: unknown): void;
}

function accessIn(owner: unknown, key: string): FieldAccess | undefined {
  if (!isObjectOrFunction(owner)) return undefined;
  if (owner instanceof Map) {
    const keys = [...owner.keys()];
    // A path does not say whether a key that is not there yet is a number.
    const isNumber = String(Number(key)) === key && !keys.some((other) => typeof other === 'string');
    const found = keys.find((candidate) => String(candidate) === key) ?? (isNumber ? Number(key) : key);
    return {
      read: () => owner.get(found),
      write: (value) => (value === undefined ? owner.delete(found) : owner.set(found, value)),
    };
  }
  if (owner instanceof Set) return { read: () => [...owner][Number(key)], write: () => {} };
  const field = reading.symbolKeys?.(owner)?.get(key) ?? key;
  return {
    read: () => Reflect.get(owner, field),
    write: (value) =>
      value === undefined ? Reflect.deleteProperty(owner, field) : Reflect.set(owner, field, value),
  };
}

export function accessAt(world: unknown, path: string): FieldAccess | undefined {
  let access: FieldAccess | undefined = { read: () => world, write: () => {} };
  for (const key of parsePath(path)) access = accessIn(access?.read(), key);
  return access;
}

/** A clone's objects are plain, so they are given the classes of their originals. */
function withClasses(clone: unknown, original: unknown): unknown {
  const pairs = new Map([[clone, original]]);
  for (const [copied, from] of pairs) {
    if (!isObject(copied) || !isObject(from) || ArrayBuffer.isView(copied)) continue;
    Object.setPrototypeOf(copied, Object.getPrototypeOf(from));
    const values = readParts(from, undefined).values;
    for (const [at, value] of readParts(copied, undefined).values.entries())
      if (isObject(value) && !pairs.has(value)) pairs.set(value, values[at]);
  }
  return clone;
}

function copy(value: unknown): unknown {
  try {
    return withClasses(structuredClone(value), value);
  } catch {
    return value;
  }
}

/** A view like `view` of the memory of `loaded`, at the same distance from it as `view` is from `saved`. */
function viewBeside(view: unknown, saved: unknown, loaded: unknown): unknown {
  const [own, before, after] = [extentOf(view), extentOf(saved), extentOf(loaded)];
  if (!own || !before || !after || !ArrayBuffer.isView(view)) return after?.buffer;
  const View = view.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => unknown;
  try {
    return new View(
      after.buffer,
      after.from + own.from - before.from,
      Reflect.get(view, 'length') ?? view.byteLength,
    );
  } catch {
    return copy(view);
  }
}

/** A world, and ways to its observed state and to the modules' variables. */
export type Roots = Record<AnyField['of'], () => unknown>;

/** The fields that a path stands for, which are several if it has a `*`. */
function expandWildcards(roots: Roots, { of, path }: AnyField): AnyField[] {
  const [, before = '', after] = /^(?:(.*?)\.)??\*(\..*|)$/.exec(path) ?? [];
  if (after === undefined) return [{ of, path }];
  const owner = accessAt(roots[of](), before)?.read();
  return (owner instanceof Map ? [...owner.keys()] : Object.keys(owner ?? {}))
    .map((key) => formatPath([String(key)]))
    .filter((key) => anyIndex(key) === '*')
    .flatMap((key) => expandWildcards(roots, { of, path: `${before}${before && '.'}${key}${after}` }));
}

/** Copies these fields out of a world, and gives a function that puts them into another. What was shared is shared again. */
export function copyFields(
  from: Roots,
  fields: readonly AnyField[],
  sharing: readonly Sharing[],
): (to: Roots) => void {
  const pastes = fields
    .flatMap((field) => expandWildcards(from, field))
    .map(({ of, path }) => {
      const read = (roots: Roots, at: string) => accessAt(roots[of](), at)?.read();
      const value = read(from, path);
      const { how, first = '' } = (of === 'world' && sharing.find((shared) => shared.path === path)) || {};
      const kept = how ? read(from, first) : copy(value);
      const valueFor = {
        copy: () => copy(kept),
        module: () => value,
        object: (to: Roots) => read(to, first),
        memory: (to: Roots) => viewBeside(value, kept, read(to, first)),
      }[how ?? 'copy'];
      return (to: Roots) => accessAt(to[of](), path)?.write(valueFor(to));
    });
  return (to) => {
    for (const paste of pastes) paste(to);
  };
}
