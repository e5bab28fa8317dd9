import type { GameWindow } from './page-window.ts';

/** Members of one of the browser's classes. */
interface Members {
  readonly name: string;
  /** Methods that give a promise. */
  readonly promising: readonly string[];
  /** These cannot be tried without running them, so any may give a promise. */
  readonly statics: readonly string[];
  /** Such as `onload`. */
  readonly handlers: readonly string[];
}

/**
 * Patching takes time in every load, so these are left out: classes that need a device, a permission or something that
 * `seal` removes, and the handlers of what only a real user sends.
 */
const OUT_OF_REACH =
  /^(GPU|USB.+|HID.+|SerialPort|XR(?!System)|MIDI|FileSystem|Storage|Cookie|ServiceWorker|Background|Push|MediaKey|PaymentResponse|MathML|HTMLFrameSet)/;
const OF_REAL_USERS =
  /^on(key|mouse|(got|lost)?pointer(?!lock)|touch|drag|drop|(aux|dbl)?click|wheel|contextmenu)/;

const isHandler = (key: string, { set }: PropertyDescriptor) =>
  key.startsWith('on') && set !== undefined && !OF_REAL_USERS.test(key);

function keysOf(owner: object, accepts: (key: string, member: PropertyDescriptor) => boolean): string[] {
  return Object.keys(owner).filter((key) =>
    accepts(key, Object.getOwnPropertyDescriptor(owner, key) as PropertyDescriptor),
  );
}

/** By Web IDL, a method of another class's object does nothing. It throws, or rejects if it gives promises. */
function givesPromise(_key: string, { value: method }: PropertyDescriptor): boolean {
  try {
    const result = typeof method === 'function' && method.call({});
    return result instanceof Promise && Boolean(result.catch(() => {}));
  } catch {
    return false;
  }
}

function findClasses(): Members[] {
  return Object.entries(Object.getOwnPropertyDescriptors(globalThis))
    .filter(([name, { value, enumerable }]) => !enumerable && value?.prototype && value.name === name)
    .filter(([name]) => !OUT_OF_REACH.test(name))
    .map(([name, { value: Class }]) => ({
      name,
      promising: keysOf(Class.prototype, givesPromise),
      statics: keysOf(Class, (_, { value }) => typeof value === 'function'),
      handlers: keysOf(Class.prototype, isHandler),
    }))
    .filter(({ promising, statics, handlers }) => promising.length + statics.length + handlers.length > 0);
}

/** They are asked of the browser, so that an API that is newer than this code is among them. */
const CLASSES = findClasses();
const WINDOW_HANDLERS = keysOf(globalThis, isHandler);

/** Calls `visit` with each method of a window's classes that may give a promise. */
export function forEachPromisingMethod(
  window: GameWindow,
  visit: (owner: object | undefined, key: string, className: string) => void,
): void {
  for (const { name, promising, statics } of CLASSES) {
    for (const key of promising) visit(Reflect.get(window, name)?.prototype, key, name);
    for (const key of statics) visit(Reflect.get(window, name), key, name);
  }
}

/** Calls `visit` with each property of a window or its classes that takes a handler of events. */
export function forEachHandler(window: GameWindow, visit: (owner: object, key: string) => void): void {
  for (const key of WINDOW_HANDLERS) visit(window, key);
  for (const { name, handlers } of CLASSES) {
    const prototype = Reflect.get(window, name)?.prototype;
    for (const key of prototype ? handlers : []) visit(prototype, key);
  }
}
