import { IGNORED, type Scope } from '../../state/ignore.ts';
import { isObject } from '../../state/kinds.ts';
import { formatPath } from '../../state/path.ts';

/** `undefined` is any item of an array. */
type Keys = readonly (string | undefined)[];

const LIMITS = { depth: 6, items: 8, fields: 32 };

function isDefined(value: unknown, keys: Keys, depth = 0): boolean {
  if (depth === keys.length) return value !== undefined;
  const key = keys[depth];
  if (key !== undefined) return isObject(value) && isDefined(Reflect.get(value, key), keys, depth + 1);
  return Array.isArray(value) && value.some((item) => isDefined(item, keys, depth + 1));
}

/**
 * Finds the fields that `observe` names and never has a value for, as with a slip in a name. It looks only at the
 * objects that `observe` builds, which are others in each frame, since the world's own may have optional fields.
 */
export class UndefinedFields {
  /** Whether each field that has been undefined has since had a value, in any run of this process. */
  readonly hasHadValue = new Map<string, boolean>();
  private readonly watched = new Map<string, Keys>();

  get isWatching(): boolean {
    return this.watched.size > 0;
  }

  /** `earlier` is what stood in this place in another frame. */
  look(value: unknown, earlier: unknown, scope: Scope | undefined, keys: Keys = []): void {
    if (value === undefined && keys.length > 0) this.watch(keys);
    if (!isObject(value) || value === earlier || keys.length >= LIMITS.depth) return;
    const isArray = Array.isArray(value);
    if (!isArray && Object.getPrototypeOf(value) !== Object.prototype) return;
    // Where only some items are undefined, each place has a meaning of its own.
    const isTuple =
      isArray &&
      value.length <= LIMITS.items &&
      value.includes(undefined) &&
      value.some((item) => item !== undefined);
    for (const key of Object.keys(isArray ? value.slice(0, LIMITS.items) : value)) {
      const below = scope?.step(key);
      const before: unknown = isObject(earlier) ? Reflect.get(earlier, key) : undefined;
      if (below !== IGNORED)
        this.look(Reflect.get(value, key), before, below, [...keys, isArray && !isTuple ? undefined : key]);
    }
  }

  private watch(keys: Keys): void {
    const field = keys.map((key) => (key === undefined ? '*' : formatPath([key]))).join('.');
    if (this.hasHadValue.has(field) || this.watched.size >= LIMITS.fields) return;
    this.hasHadValue.set(field, false);
    this.watched.set(field, keys);
  }

  noteFrame(state: unknown): void {
    for (const [field, keys] of this.watched) {
      if (!isDefined(state, keys)) continue;
      this.hasHadValue.set(field, true);
      this.watched.delete(field);
    }
  }
}
