import { RECORDER_GLOBAL } from '../../contract/tape.ts';
import { TOP_GLOBAL, type WindowSettings } from '../../protocol/page.ts';
import { wrapMethod } from '../patching.ts';
import { define, type GameWindow, wrapAccessor } from './page-window.ts';
import type { Scheduler } from './scheduler.ts';

const HEAP = { jsHeapSizeLimit: 2 ** 31, totalJSHeapSize: 2 ** 25, usedJSHeapSize: 2 ** 24 };

/** Where the last world may have stored something. Removing takes milliseconds even if there is nothing. */
const written = { keys: false, databases: false, caches: false };

/** Removes all that a page can have stored. */
export async function clearStorage(): Promise<void> {
  for (const storage of written.keys ? [localStorage, sessionStorage] : []) storage.clear();
  for (const { name } of written.databases ? await indexedDB.databases() : []) {
    const request = indexedDB.deleteDatabase(name ?? '');
    await new Promise((resolve) => Object.assign(request, { onsuccess: resolve, onerror: resolve }));
  }
  for (const name of written.caches ? await caches.keys() : []) await caches.delete(name);
  written.keys = written.databases = written.caches = false;
}

/** `cookies` lasts for one world. The browser's own would have paths, and could not all be removed. */
function keepStorageApart(window: GameWindow, cookies: Map<string, string>): void {
  Object.defineProperty(window.document, 'cookie', {
    get: () => Array.from(cookies, ([name, value]) => `${name}=${value}`).join('; '),
    set(text) {
      const [, name = '', value = ''] = /^\s*([^=;]*?)\s*=\s*([^;]*)/.exec(String(text)) ?? [];
      if (/max-age=(0|-)|expires=[^;]*\b19\d\d\b/i.test(text)) cookies.delete(name);
      else cookies.set(name, value);
    },
  });
  const noting =
    (kind: keyof typeof written) =>
    (real: (...args: unknown[]) => unknown, self: unknown, args: unknown[]) => {
      written[kind] = true;
      return real.apply(self, args);
    };
  for (const key of ['localStorage', 'sessionStorage']) {
    wrapAccessor(window, key, {
      get(_, real) {
        written.keys = true;
        return real();
      },
    });
  }
  wrapMethod(window.IDBFactory.prototype, 'open', noting('databases'));
  wrapMethod(window.CacheStorage?.prototype, 'open', noting('caches'));
  // A page tests for these, since not every browser or address has them.
  for (const key of ['serviceWorker', 'storage', 'gpu'])
    Reflect.deleteProperty(window.Navigator.prototype, key);
  Reflect.deleteProperty(window, 'cookieStore');
}

/** Each tells of an element once, before the next frame: the window never changes its size. */
function replaceObservers(window: GameWindow, scheduler: Scheduler): void {
  const observer = (entryOf: (target: Element, rect: DOMRect) => object) =>
    class {
      readonly #callback: (entries: object[], observer: object) => void;
      readonly #targets = new Set<Element>();

      constructor(callback: (entries: object[], observer: object) => void) {
        this.#callback = callback;
      }

      observe(target: Element): void {
        this.#targets.add(target);
        const entries = () => [
          { target, ...entryOf(target, Element.prototype.getBoundingClientRect.call(target)) },
        ];
        scheduler.after(0, () => this.#targets.delete(target) && this.#callback(entries(), this));
      }

      unobserve(target: Element): void {
        this.#targets.delete(target);
      }

      disconnect(): void {
        this.#targets.clear();
      }
    };
  define(window, {
    ResizeObserver: observer((_, contentRect) => {
      const size = [{ inlineSize: contentRect.width, blockSize: contentRect.height }];
      return { contentRect, contentBoxSize: size, borderBoxSize: size, devicePixelContentBoxSize: size };
    }),
    IntersectionObserver: observer((_, rect) => ({
      ...{ isIntersecting: true, intersectionRatio: 1 },
      ...{ boundingClientRect: rect, intersectionRect: rect },
    })),
  });
}

/** Keeps the machine, its user and earlier worlds out of a document. */
export function seal(
  window: GameWindow,
  scheduler: Scheduler,
  cookies: Map<string, string>,
  { width, height, pixelRatio }: WindowSettings,
): void {
  keepStorageApart(window, cookies);
  replaceObservers(window, scheduler);
  const resolved = () => window.Promise.resolve();
  const popup = { closed: false, focus() {}, blur() {}, close() {}, postMessage() {} };
  define(window, {
    ...{ alert() {}, print() {}, close() {}, open: () => popup, confirm: () => true },
    prompt: (_question: unknown, suggested: unknown) => String(suggested || 'player'),
    ...{ devicePixelRatio: pixelRatio, outerWidth: width, outerHeight: height },
    ...{ screenX: 0, screenY: 0, screenLeft: 0, screenTop: 0 },
    [RECORDER_GLOBAL]: { text: () => '{}' },
    ...{ [TOP_GLOBAL]: window, parent: window, frameElement: null },
  });
  define(window.screen, { width, height, availWidth: width, availHeight: height });
  define(window.navigator, {
    getGamepads: () => [],
    vibrate: () => false,
    hardwareConcurrency: 4,
    onLine: true,
  });
  define(window.performance, { memory: HEAP });
  for (const name of ['PerformanceObserver', 'ReportingObserver'])
    define(Reflect.get(window, name)?.prototype, { observe() {} });
  define(window.Element.prototype, { requestFullscreen: resolved });
  // The browser would keep all that is logged, and with it every world.
  for (const key of Object.keys(window.console)) if (key !== 'memory') define(window.console, { [key]() {} });
}
