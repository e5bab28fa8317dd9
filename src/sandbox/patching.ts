/** The globals of one realm. Those that the game has replaced with its own read as `undefined`. */
export type Realm = Partial<typeof globalThis>;

export type Method = (this: unknown, ...args: unknown[]) => unknown;

type Around = (real: Method, self: unknown, args: unknown[]) => unknown;

/** Replaces a method, if there is one, and keeps its name and properties. `around` calls `real` itself. */
export function wrapMethod(owner: object | undefined, key: string, around: Around): void {
  const real = owner && Reflect.get(owner, key);
  if (owner && typeof real === 'function') Reflect.set(owner, key, new Proxy(real, { apply: around }));
}

/** The same for one that a game may call millions of times. It is quicker than a proxy, but does not look native. */
export function wrapHotMethod(owner: object | undefined, key: string, around: Around): void {
  const real: unknown = owner && Reflect.get(owner, key);
  if (!owner || typeof real !== 'function') return;
  const { method } = {
    method(this: unknown, ...args: unknown[]) {
      return around(real as Method, this, args);
    },
  };
  const { prototype: _, arguments: __, caller: ___, ...own } = Object.getOwnPropertyDescriptors(real);
  Reflect.set(owner, key, Object.defineProperties(method, own));
}

/** Gives an object a getter in the place of a getter or a value that it has or inherits, if it does. */
export function wrapGetter(owner: object | undefined, key: string, around: Around): void {
  let holder = owner ?? null;
  while (holder && !Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder);
  if (!owner || !holder) return;
  const { value, get = () => value, enumerable = false } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
  Object.defineProperty(owner, key, {
    configurable: true,
    enumerable: holder === owner && enumerable,
    get() {
      return around(get, this, []);
    },
  });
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
