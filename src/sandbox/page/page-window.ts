import { watchCalls } from '../patching.ts';

export type GameWindow = Window & typeof globalThis;

/** What the parts of a page's world can ask of it. */
export interface Surroundings {
  readonly window: GameWindow;
  /** Tells the user of something that makes the verdict mean less. */
  warn(text: string): void;
}

const channel = new MessageChannel();
const waiting: (() => void)[] = [];
channel.port1.onmessage = () => waiting.shift()?.();

/** Lets the browser run its own tasks. Unlike a timer, this is never slowed down. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    channel.port2.postMessage(0);
  });
}

/** No page can tell when the microtasks have run out. A longer chain of them goes on after the next callback. */
const MICROTASK_ROUNDS = 24;

/** Lets promises react to a callback, as a browser does, but without a turn in which the real world could get in. */
export async function runMicrotasks(): Promise<void> {
  for (let round = 0; round < MICROTASK_ROUNDS; round++) await undefined;
}

/** Puts a getter or a setter around that of a built-in class. */
export function wrapAccessor<Self>(
  prototype: Self,
  key: string,
  around: {
    get?(self: Self, real: () => unknown): unknown;
    set?(self: Self, value: unknown, real: () => void): void;
  },
): void {
  const { get, set } = Object.getOwnPropertyDescriptor(prototype, key) ?? {};
  const { get: read, set: write } = around;
  Object.defineProperty(prototype, key, {
    ...(read && {
      get(this: Self) {
        return read(this, () => get?.call(this ?? prototype));
      },
    }),
    ...(write && {
      set(this: Self, value: unknown) {
        write(this, value, () => set?.call(this, value));
      },
    }),
  });
}

/** Defines these fields on an object, if there is one, in the place of any getter or method that it has or inherits. */
export function define(owner: object | undefined, values: Record<string, unknown>): void {
  for (const [key, value] of owner ? Object.entries(values) : [])
    Object.defineProperty(owner, key, { configurable: true, writable: true, value });
}

/** Calls `visit` with the document, and later with each shadow tree that a script makes, also a closed one. */
export function forEachRoot(window: GameWindow, visit: (root: Document | ShadowRoot) => void): void {
  visit(window.document);
  watchCalls(window.Element.prototype, 'attachShadow', (_, root: ShadowRoot) => visit(root));
}
