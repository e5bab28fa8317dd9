import type { CallKind, CallSite } from '../../protocol/experiment.ts';

/** The globals of one realm. Those that the game has replaced with its own read as `undefined`. */
export type Realm = Partial<typeof globalThis>;

/** What the result of one held call is made from. */
export interface HeldSupply {
  /** From 0 up to 1. */
  draw(): number;
  /** What `performance.now()` gives. */
  elapsedMs(): number;
  /** What `Date.now()` gives. */
  dateMs(): number;
}

/** A function whose results can differ between two runs. */
export interface Source<Result = unknown> {
  readonly kind: CallKind;
  readonly name: string;
  /** Its result depends on its arguments alone, so a call is known by those and not by where it is. */
  readonly pure?: boolean;
  /** The result as data that can go to another process. Default: as it is. */
  pack?(result: Result): unknown;
  /** Makes this call come out as the packed one did. */
  unpack?(packed: unknown, own: Result): Result;
  /** A result that is the same in every run, in every process. */
  hold(supply: HeldSupply, own: Result, args: readonly unknown[]): Result;
}

export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Replaces a method, if there is one, and keeps its name and properties. `around` calls `real` itself. */
export function wrapMethod(
  owner: object | undefined,
  key: string,
  around: (real: Method, self: unknown, args: unknown[]) => unknown,
): void {
  const real = owner && Reflect.get(owner, key);
  if (owner && typeof real === 'function') Reflect.set(owner, key, new Proxy(real, { apply: around }));
}

/** Puts a proxy in the place of a class, if there is one, such that `instance.constructor === Class` still holds. */
export function wrapClass<Class extends object>(
  owner: object | undefined,
  key: string,
  handler: ProxyHandler<Class>,
): void {
  const real = owner && Reflect.get(owner, key);
  if (!owner || typeof real !== 'function') return;
  const wrapped = new Proxy(real, handler);
  Reflect.set(owner, key, wrapped);
  Reflect.set(real.prototype, 'constructor', wrapped);
}

/** Sees the calls of sources. */
export abstract class Interceptor {
  /** Passes on the result of a call that has just been made, or another in its place. */
  abstract intercept<Result>(source: Source<Result>, args: readonly unknown[], own: Result): Result;

  /** Whether it looks at calls now. If not, nothing need be prepared for it. */
  get watching(): boolean {
    return true;
  }

  /** Whether it will put another result in the place of this call's, whatever that is. */
  replaces(_source: Pick<Source, 'kind' | 'name'>): boolean {
    return false;
  }

  /** Only while it looks for calls: hears of a sort whose comparator is not consistent. */
  get onFlaw(): ((name: string, flaw: NonNullable<CallSite['flaw']>) => void) | undefined {
    return undefined;
  }

  /** Runs the verifier's own code, whose calls are not the game's. */
  unwatched<Result>(work: () => Result): Result {
    return work();
  }

  /** Gives what is called in the place of a callback that the game has left for later. */
  defer(_name: string, callback: Method): Method {
    return callback;
  }

  /** Replaces a method with one that is intercepted. `subject` gives what the receiver adds to the arguments. */
  watch<Result>(
    owner: object | undefined,
    key: string,
    source: Source<Result>,
    subject: (self: never) => unknown[] = () => [],
  ): void {
    wrapMethod(owner, key, (real, self, args) => {
      // The subject is read first, since a setter of dates changes it.
      const all = [...subject(self as never), ...args];
      return this.intercept(source, all, Reflect.apply(real, self, args) as Result);
    });
  }
}

/** Tells of each object of a class, as soon as it has been made. */
export function watchInstances<Made>(
  owner: object,
  key: string,
  onMade: (made: Made, args: unknown[]) => void,
): void {
  wrapClass<new (...args: unknown[]) => object>(owner, key, {
    construct(Real, args, target) {
      const made = Reflect.construct(Real, args, target);
      onMade(made, args);
      return made;
    },
  });
}

/** Tells of each call of a method, once it has returned. */
export function watchCalls<Self, Result = unknown>(
  owner: Self | undefined,
  key: string,
  onCall: (self: Self, result: Result, args: unknown[]) => void,
): void {
  wrapMethod(owner as object | undefined, key, (real, self, args) => {
    const result = real.apply(self, args);
    onCall(self as Self, result as Result, args);
    return result;
  });
}
