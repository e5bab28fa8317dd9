import { IGNORED, type Scope } from '../ignore.ts';
import { isObjectOrFunction, kindOf } from '../kinds.ts';
import type { Parts } from '../parts.ts';
import { parsePattern } from '../path.ts';
import { classOf } from './classes.ts';
import { closures } from './closures.ts';
import { hasBookkeeping } from './collections.ts';
import { type Getter, imitatedKind, ownGetters } from './getters.ts';
import { labelFunction, placeholder } from './labels.ts';

/** How an object was reached, if not through visible fields alone. */
export interface GetterOrigin {
  /** The name of the first computing getter on the way. */
  readonly computedBy: string | undefined;
  /** Grows with each computing getter on the way. */
  readonly depth: number;
  /** The way leads through a closure's variable. */
  readonly isInClosure?: boolean | undefined;
}

/** In a list of getters to skip: all that compute. */
export const ALL_COMPUTING = '*';

/** Computing getters are followed this deep. One that makes a new object on each call counts for half of it. */
const MAX_DEPTH = 8;

/** How a reader learns what a getter did. */
export interface SideEffects {
  /** Grows whenever a clock is read or a random number is drawn. */
  ambientCalls(): number;
  /** Whether the visible state has changed since this was last asked. */
  changedState(): boolean;
}

const THROWS = placeholder('an exception');

/** A getter that an earlier run has called belongs to no one world, so the variables that it reads are a module's. */
const calledBefore = new WeakSet<object>();

/** Calls the getters of one run, and finds those that must not be called. */
export class GetterReader {
  /** Getters that changed the state, gave two answers, or read a clock, randomness or a module's variables. */
  readonly impure = new Set<string>();
  /** The getters that have been called in this frame. */
  readonly called = new Map<string, Getter>();
  /** What each computing getter has given in this frame. */
  readonly results = new Map<string, unknown[]>();
  /** How many times a computing getter has been asked in this frame. */
  computations = 0;
  readonly #skipped: ReadonlySet<string>;
  readonly #ignoredKeys: readonly string[];
  readonly #effects: SideEffects;
  readonly #tried = new Set<string>();

  constructor(skip: readonly string[], ignore: readonly string[], effects: SideEffects) {
    this.#skipped = new Set(skip);
    this.#ignoredKeys = ignore.flatMap(
      (pattern) => parsePattern(pattern).findLast((key) => key !== undefined) ?? [],
    );
    this.#effects = effects;
  }

  startFrame(): void {
    this.called.clear();
    this.results.clear();
    this.computations = 0;
  }

  /** A change that was not pinned on one getter is blamed on all that may have made it. */
  endFrame(): void {
    if (this.called.size === 0 || !this.#effects.changedState() || this.impure.size > 0) return;
    const called = [...this.called.values()];
    const computing = called.filter(({ isStored }) => !isStored);
    for (const { name } of computing.length > 0 ? computing : called) this.impure.add(name);
  }

  note(name: string, value: unknown): void {
    if (!this.results.has(name)) this.results.set(name, []);
    this.results.get(name)?.push(value);
  }

  /** The entries of an imitation of a Map or Set, as a real one. */
  entriesOf(object: object): object | undefined {
    const kind = kindOf(object) === 'Object' && !hasBookkeeping(object) ? imitatedKind(object) : undefined;
    if (!kind) return undefined;
    const entries = new Map<unknown, unknown>();
    (object as Map<unknown, unknown>).forEach((value, key) => void entries.set(key, value));
    return kind === 'Map' ? entries : new Set(entries.values());
  }

  /** A closure may hold what all worlds share, such as a pool, so each of its variables counts as a computing getter. */
  readClosure(
    closure: object,
    origin: GetterOrigin | undefined,
    add: (key: string, value: unknown, origin: GetterOrigin) => void,
  ): void {
    for (const [key, value] of Object.entries(closures.variablesOf(closure))) {
      const name = `${labelFunction(closure).name}.${key}`;
      if (!this.#skipped.has(name))
        add(key, value, { computedBy: name, depth: origin?.depth ?? 0, isInClosure: true });
    }
  }

  /** Hands what each of an object's getters gives to `add`. */
  readAll(
    object: object,
    { kind }: Parts,
    scope: Scope | undefined,
    origin: GetterOrigin | undefined,
    add: (key: string, value: unknown, origin: GetterOrigin) => void,
  ): void {
    const info = classOf(object);
    const inherited = info?.getters.filter(({ key }) => !Object.hasOwn(object, key)) ?? [];
    const own = kind === 'Object' ? ownGetters(object, info?.label?.name ?? 'Object') : [];
    const { computedBy, depth = 0 } = origin ?? {};
    for (const getter of [...inherited, ...own]) {
      const { name, key, isStored } = getter;
      if (this.#skipped.has(name) || this.impure.has(name) || scope?.step(key) === IGNORED) continue;
      const mayCompute = depth < MAX_DEPTH && !this.#skipped.has(ALL_COMPUTING);
      if (!isStored && (!mayCompute || this.#mayReadIgnored(getter, object, scope))) continue;
      const { value, isNew } = this.#read(getter, object);
      if (this.impure.has(name)) continue;
      add(key, value, {
        ...origin,
        computedBy: computedBy ?? (isStored ? undefined : name),
        depth: depth + (isNew ? MAX_DEPTH / 2 : isStored ? 0 : 1),
      });
    }
  }

  /** What is computed from an ignored field may differ as that field does. */
  #mayReadIgnored({ fields, passesThis }: Getter, object: object, scope: Scope | undefined): boolean {
    const leadsToIgnored = (key: string) => (passesThis || fields.has(key)) && scope?.named.has(key);
    return (
      this.#ignoredKeys.some((key) => fields.has(key)) ||
      (scope !== undefined && Object.keys(object).some(leadsToIgnored))
    );
  }

  #read(getter: Getter, object: object): { value: unknown; isNew: boolean } {
    const { name, get, isStored } = getter;
    const call = () => {
      try {
        return get.call(object);
      } catch {
        return THROWS;
      }
    };
    const ambientCalls = this.#effects.ambientCalls();
    const value = call();
    const isNew = !Object.is(value, call());
    const isFirst = !this.#tried.has(name) && this.#tried.add(name);
    const isUnsteady = isNew && !isObjectOrFunction(value) && typeof value !== 'symbol';
    const isAmbient = this.#effects.ambientCalls() !== ambientCalls;
    if ((isFirst && this.#effects.changedState()) || isUnsteady || isAmbient) this.impure.add(name);
    if (isFirst && getter.onlyAddsVariables && calledBefore.has(get)) this.impure.add(name);
    if (isFirst) calledBefore.add(get);
    this.called.set(name, getter);
    if (!isStored) this.computations++;
    return { value, isNew };
  }
}
