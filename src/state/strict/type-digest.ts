import type { WriteListener } from '../cell-writer.ts';
import { describeHidden } from '../hidden.ts';
import { IGNORED, type Scope } from '../ignore.ts';
import { isObject, kindOf } from '../kinds.ts';
import { primitiveSlot } from '../stored.ts';
import { type ClassInfo, classOf, inheritedFields } from './classes.ts';
import { closures } from './closures.ts';
import { imitatedKind } from './getters.ts';
import { hashText, labelFunction } from './labels.ts';
import { isOpaqueProxy } from './proxies.ts';

/** The id is absent for a field that holds an object, which only an expanded state shows. */
type InheritedField = readonly [key: string, id: number | undefined];

/** Whether a listener has anything to learn from objects of this class and with these keys. */
export function isWorthHearing(info: ClassInfo | undefined, keys: readonly string[]): boolean {
  return info !== undefined || keys.length === 0 || keys.includes('forEach');
}

/**
 * Digests a state's classes, functions and inherited primitives while its ordinary digest is being written, and
 * calls none of the game's code. Each counts with its position in the encoding. Plain data gives two zeros.
 */
export class TypeDigest implements WriteListener {
  low = 0;
  high = 0;
  /** The state holds more than plain data. If not, none of the other results is set. */
  heard = false;
  /** `expand` would show more than the two digests cover. */
  hasGetters = false;
  /** The same, in the variables of a closure. */
  hasClosures = false;
  /** It met what it was told to look for. */
  foundHidden = false;
  nans = 0;
  looksForUnseen = false;
  /** Of the classes in this state. */
  #inherited: Map<ClassInfo, InheritedField[]> | undefined;

  start(): void {
    if (!this.heard) return;
    this.low = this.high = this.nans = 0;
    this.heard = this.hasGetters = this.hasClosures = this.foundHidden = false;
    this.#inherited = undefined;
  }

  primitive(value: object | symbol, position: number): void {
    this.heard = true;
    if (typeof value !== 'symbol') {
      this.#add(labelFunction(value).id, position);
      this.hasClosures ||= closures.isClosure(value);
    } else if (this.looksForUnseen && !value.description) this.foundHidden = true;
  }

  nan(): void {
    this.heard = true;
    this.nans++;
  }

  object(
    object: object,
    keys: readonly string[] | undefined,
    scope: Scope | undefined,
    position: number,
    info = classOf(object),
  ): void {
    if (!info && !(keys && isWorthHearing(info, keys))) return;
    this.heard = true;
    if (info?.hides || keys?.length === 0) this.#lookForHidden(object);
    if (!info) {
      this.hasGetters ||= keys?.length !== 0 && imitatedKind(object) !== undefined;
      return;
    }
    if (info.label) this.#add(info.label.id, position);
    if (info.hasGetters) {
      this.hasGetters = true;
      // A pattern that names a getter has matched something, even in a run that calls none.
      if (scope) for (const { key } of info.getters) scope.step(key);
    }
    if (info.ancestors.length > 0) this.#addInherited(object, info, scope, position);
  }

  #lookForHidden(object: object): void {
    this.foundHidden ||=
      this.looksForUnseen &&
      (isOpaqueProxy(object) || describeHidden(object, { kind: kindOf(object), values: [] }) !== undefined);
  }

  #addInherited(object: object, info: ClassInfo, scope: Scope | undefined, position: number): void {
    this.#inherited ??= new Map();
    let fields = this.#inherited.get(info);
    if (!fields) {
      fields = Array.from(inheritedFields(info), ([key, value]) => [key, idOf(key, value)]);
      this.#inherited.set(info, fields);
    }
    for (const [key, id] of fields) {
      if (Object.hasOwn(object, key) || scope?.step(key) === IGNORED) continue;
      if (id === undefined) this.hasGetters = true;
      else this.#add(id, position);
    }
  }

  /** A sum, so that the order of inherited keys does not count. */
  #add(id: number, position: number): void {
    let a = Math.imul(id ^ Math.imul(position + 1, 0x9e3779b1), 0x85ebca77);
    a ^= a >>> 15;
    const b = Math.imul(a + position, 0x9e3779b1);
    this.low = (this.low + Math.imul(a, 0x2c1b3c6d)) | 0;
    this.high = (this.high + (b ^ (b >>> 13))) | 0;
  }
}

function idOf(key: string, value: unknown): number | undefined {
  if (isObject(value)) return undefined;
  const text = typeof value === 'function' ? `f${labelFunction(value).id}` : primitiveSlot(value);
  return hashText(`${key.length} ${key}${text}`);
}
