import { watchCalls, watchInstances, wrapMethod } from '../patching.ts';
import type { Arrivals } from './arrivals.ts';
import { watchPromises } from './browser-promises.ts';
import { watchBrowserWork } from './browser-work.ts';
import { watchImages } from './images.ts';
import { type GameWindow, type Surroundings, wrapAccessor } from './page-window.ts';
import { watchRequests } from './requests.ts';
import type { StartFile } from './tape/files.ts';

const LINKS_THAT_LOAD = ['stylesheet', 'modulepreload'];
const RUNS_AS_SCRIPT = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;

/** Makes all that a document loads go through `Arrivals`. */
export class Loading {
  /** Errors with which the browser has answered. A page that does not catch one has only missed an asset or a permission. */
  readonly failures = new WeakSet<object>();
  private readonly around: Surroundings;
  private readonly window: GameWindow;
  private readonly arrivals: Arrivals;
  /** Scripts and style sheets that code has made, and that have not begun to load. */
  private readonly made = new Set<HTMLScriptElement | HTMLLinkElement>();
  /** Elements whose load the page has begun to listen for in this frame. */
  private readonly listenedTo = new Set<Element>();
  private readonly imagesInFlight: ReturnType<typeof watchImages>;
  private readonly countFrames: () => number;
  private readonly location: Location;
  private hash: string;

  /** With `startFile`, images and requests also wait for a tape. */
  constructor(around: Surroundings, arrivals: Arrivals, startFile?: StartFile) {
    this.around = around;
    this.window = around.window;
    this.arrivals = arrivals;
    // A script's `var length` would hide it.
    const { get } = Object.getOwnPropertyDescriptor(around.window, 'length') ?? {};
    this.countFrames = () => get?.call(around.window);
    this.location = around.window.location;
    this.hash = this.location.hash;
    watchPromises(this.window, this.hold.bind(this));
    const start: Arrivals['start'] = (name) => {
      const [finish, onTape] = [arrivals.start(name), startFile?.()];
      return onTape ? (deliver) => finish(() => onTape(deliver)) : finish;
    };
    this.imagesInFlight = watchImages(this.window, { start });
    watchRequests(this.window, { start });
    this.watchElements();
    this.watchEvents();
    watchBrowserWork(this.window, arrivals);
  }

  hold<Value>(name: string, promise: PromiseLike<Value>): Promise<Value> {
    promise.then(undefined, (error) => Object(error) === error && this.failures.add(error));
    return this.arrivals.hold(name, promise, this.window.Promise);
  }

  private watchElements(): void {
    watchCalls(
      this.window.Document.prototype,
      'createElement',
      (_, element: HTMLScriptElement | HTMLLinkElement) => {
        if (element.localName !== 'script' && element.localName !== 'link') return;
        this.made.add(element);
        for (const type of ['load', 'error']) element.addEventListener(type, () => this.made.delete(element));
      },
    );
    // Scripts that code adds would run in the order in which they arrive.
    wrapAccessor(this.window.HTMLScriptElement.prototype, 'src', {
      set(script, _, real) {
        script.async = false;
        real();
      },
    });
  }

  /** Says that the page listens for this type of event. */
  onListen(target: EventTarget, type: string): void {
    const { Element, document } = this.window;
    if (type !== 'load' && type !== 'error') return;
    // Until then, the document's own load waits for it.
    if (target instanceof Element && document.readyState === 'complete') this.listenedTo.add(target);
  }

  /** An image from markup or a `srcset`, or a style. If the browser has it already, only its event is still to come. */
  private awaitListenedTo(element: Element): void {
    const image = element instanceof this.window.HTMLImageElement ? element : undefined;
    if (image ? this.imagesInFlight.has(image) : element.localName !== 'style') return;
    if (image?.loading === 'lazy') image.loading = 'eager';
    if (image?.complete === false) this.arrivals.awaitEvent('an <img>', image, ['load', 'error']);
    else this.arrivals.awaitTasks();
  }

  /** Call before asking whether anything is in flight: no method marks an element's beginning to load, or a new hash. */
  noteUnmarked(): void {
    const { hash } = this.location;
    if (hash !== this.hash) this.arrivals.awaitTasks();
    this.hash = hash;
    if (this.countFrames() > 0)
      this.around.warn('the page has a frame of its own, in which nothing is controlled or compared');
    for (const element of this.listenedTo) this.awaitListenedTo(element);
    this.listenedTo.clear();
    for (const element of this.made) {
      if (!element.isConnected) continue;
      this.made.delete(element);
      const loads =
        'rel' in element
          ? element.href && (element.rel === 'preload' ? element.as : LINKS_THAT_LOAD.includes(element.rel))
          : element.src && RUNS_AS_SCRIPT.test(element.type) && !element.noModule;
      if (loads) this.arrivals.awaitEvent(`a <${element.localName}>`, element, ['load', 'error']);
    }
  }

  private watchEvents(): void {
    const { window, arrivals } = this;
    const awaiting = (owner: object | undefined, keys: readonly string[], types: readonly string[]) => {
      for (const key of keys)
        watchCalls(owner, key, (self, result) =>
          arrivals.awaitEvent(key, (result ?? self) as EventTarget, types),
        );
    };
    awaiting(
      window.FileReader.prototype,
      ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText'],
      ['loadend'],
    );
    awaiting(window.IDBFactory.prototype, ['open', 'deleteDatabase'], ['success', 'error', 'blocked']);
    awaiting(window.IDBDatabase.prototype, ['transaction'], ['complete', 'abort']);
    for (const owner of [window, window.MessagePort.prototype]) {
      wrapMethod(owner, 'postMessage', (real, self, args) => {
        real.apply(self ?? window, args);
        arrivals.awaitTasks();
      });
    }
    for (const name of ['WebSocket', 'EventSource'])
      watchInstances<EventTarget>(window, name, (made) =>
        arrivals.awaitEvent(name, made, ['error', 'close']),
      );
  }
}
