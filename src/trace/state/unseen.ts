import { findGraph, Visits } from './graph.ts';
import { compileIgnore, IGNORED, type Scope } from './ignore.ts';
import { inheritsBuiltIn, isObject } from './kinds.ts';
import { checkSize } from './limits.ts';
import { keysTo, type Parts, readParts } from './parts.ts';
import { extendTrail, formatTrail, type Trail } from './path.ts';
import { findPrivateFields } from './private-fields.ts';

/** A place in a state where there is more than equality can see. */
export interface Unseen {
  path: string;
  /** A noun phrase: "a WeakMap", "private field #hp of Player". */
  what: string;
}

const MAX_FOUND = 5;

/** The first few places, shallowest first, and only one for each kind of thing. */
export function findUnseen(state: unknown, options: { readonly ignore?: readonly string[] } = {}): Unseen[] {
  const rootScope = compileIgnore(options.ignore);
  // Only an ignore pattern can tell a graph from a tree here.
  const graph = rootScope && findGraph(state, rootScope);
  const visits = new Visits<true>();
  const found = new Map<string, Unseen>();
  const queue: Place[] = [];
  const meet = (value: unknown, scope: Scope | undefined, owner?: Place, index = 0): void => {
    if (isObject(value)) {
      const known = visits.within(graph ? undefined : scope);
      if (known.has(value)) return;
      known.set(value, true);
      checkSize(0, queue.length);
      queue.push({ parts: readParts(value, graph?.get(value) ?? scope), value, scope, owner, index });
    } else if (typeof value === 'symbol' && !value.description) {
      report('a symbol without a description', owner, index);
    }
  };
  const report = (what: string, owner: Place | undefined, index: number, below: string[] = []): void => {
    if (found.has(what) || found.size >= MAX_FOUND) return;
    found.set(what, { path: formatTrail(extendTrail(trailTo(owner, index), below)), what });
  };

  meet(state, rootScope);
  for (const place of queue) {
    const { value, parts, owner, index } = place;
    const scope = graph?.get(value) ?? place.scope;
    const what = describeHidden(value, parts);
    if (what) report(what, owner, index);
    const extra = parts.shape
      ? undefined
      : extraKeys(value, parts).find((key) => scope?.step(key) !== IGNORED);
    if (extra !== undefined) report(`a named field on ${withArticle(parts.kind)}`, owner, index, [extra]);
    for (let at = 0; at < parts.values.length; at++) meet(parts.values[at], parts.scopes?.[at], place, at);
  }
  return [...found.values()];
}

interface Place {
  readonly value: object;
  readonly scope: Scope | undefined;
  readonly parts: Parts;
  readonly owner: Place | undefined;
  /** Among the owner's values. */
  readonly index: number;
}

function trailTo(owner: Place | undefined, index: number): Trail {
  const steps: string[][] = [];
  for (let place = owner, at = index; place; at = place.index, place = place.owner) {
    steps.push(keysTo(place.parts, at));
  }
  return extendTrail(undefined, steps.reverse().flat());
}

function withArticle(name: string): string {
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

/** Listing an array's keys makes a string of every index, which is too slow for bulk numeric data. */
const MAX_LISTED_ELEMENTS = 1024;

/** The fields on an array or a binary kind, which the digest cannot afford to look for. */
function extraKeys(value: object, { kind, elements }: Parts): string[] {
  const length = kind === 'ArrayBuffer' || kind === 'DataView' ? 0 : (value as unknown[]).length;
  if (elements && length > MAX_LISTED_ELEMENTS && value.constructor?.name === kind) return [];
  const keys = Object.keys(value);
  const lastIndex = keys.findLastIndex((key) => `${Number(key) >>> 0}` === key && Number(key) < length);
  return keys.slice(lastIndex + 1).filter((key) => {
    const field: unknown = Reflect.get(value, key);
    return field !== undefined && typeof field !== 'function';
  });
}

function describeHidden(value: object, parts: Parts): string | undefined {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (parts.kind === 'Object') {
    if (Object.hasOwn(value, '__wbg_ptr'))
      return 'a wasm-bindgen handle, whose state is in WebAssembly memory';
    if (isEmscriptenHandle(value)) return 'an Emscripten handle, whose state is in WebAssembly memory';
  }
  if (prototype === null || prototype === Object.prototype) return undefined;
  if (!byPrototype.has(prototype)) byPrototype.set(prototype, describePrototype(prototype));
  const what = byPrototype.get(prototype);
  if (what || parts.kind !== 'Object' || !inheritsBuiltIn(value)) return what;
  return 'a Proxy or an imitation of a built-in';
}

/** Embind keeps the pointer in `$$`. The WebIDL binder keeps it in `ptr`, which minifiers rename. */
function isEmscriptenHandle(value: object): boolean {
  if (Object.hasOwn(value, '$$') && 'isAliasOf' in value) return true;
  return '__destroy__' in value || ('__class__' in value && Object.hasOwn(value, 'ptr'));
}

const byPrototype = new WeakMap<object, string | undefined>();

/** The built-ins whose contents `readParts` reads, or that have none. */
const READ =
  /^(Object|Array|Map|Set|Date|RegExp|\w*Error|Number|String|Boolean|BigInt|Symbol|DataView|(Shared)?ArrayBuffer|\w+Array)$/;

function describePrototype(first: object): string | undefined {
  for (let prototype = first; prototype !== null; prototype = Object.getPrototypeOf(prototype)) {
    const own = (key: PropertyKey): unknown => Object.getOwnPropertyDescriptor(prototype, key)?.value;
    const maker = own('constructor');
    const tag = own(Symbol.toStringTag);
    if (isNative(own('next')))
      return typeof tag === 'string' && tag.endsWith('Generator') ? 'a generator' : 'an iterator';
    if (typeof maker !== 'function') continue;
    const fields = findPrivateFields(Function.prototype.toString.call(maker));
    if (fields.length > 0) {
      const shown = fields.slice(0, 3).join(', ') + (fields.length > 3 ? ', …' : '');
      return `private field${fields.length > 1 ? 's' : ''} ${shown} of ${maker.name || 'an unnamed class'}`;
    }
    if (READ.test(maker.name) && isNative(maker)) return undefined;
    // A host writes some of its classes in JavaScript (URL in Node), but installs them as it does built-ins.
    const isHosts = tag === maker.name && isHostGlobal(maker.name);
    if ((isNative(maker) && maker.name !== 'Iterator') || isHosts) {
      return withArticle(typeof tag === 'string' ? tag : maker.name);
    }
  }
  return undefined;
}

function isHostGlobal(name: string): boolean {
  return !READ.test(name) && Object.hasOwn(globalThis, name);
}

function isNative(value: unknown): boolean {
  return (
    typeof value === 'function' && /\[native code\]\s*\}\s*$/.test(Function.prototype.toString.call(value))
  );
}
