import { IMPORT_GLOBAL } from '../../protocol/experiment.ts';
import { wrapClass, wrapMethod } from '../globals/interceptor.ts';
import type { Arrivals } from './arrivals.ts';
import { fix, type GameWindow, type Surroundings, wrapAccessor } from './page-window.ts';

const BODY_METHODS = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];
const REQUEST_EVENTS = ['readystatechange', 'loadstart', 'progress', 'load', 'error', 'timeout', 'loadend'];
const RUNS_AS_SCRIPT = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;

/** Makes all that a document loads go through `Arrivals`. */
export class Loading {
  /** Errors with which a load has failed. A page that does not catch one has only missed an asset. */
  readonly failures = new WeakSet<object>();
  /** A worker answers when it likes, so the browser has to be let in after every frame. */
  hasWorker = false;
  private readonly around: Surroundings;
  private readonly window: GameWindow;
  private readonly arrivals: Arrivals;
  /** Scripts and style sheets that code has made, and that have not begun to load. */
  private readonly made = new Set<HTMLScriptElement | HTMLLinkElement>();

  constructor(around: Surroundings, arrivals: Arrivals) {
    this.around = around;
    this.window = around.window;
    this.arrivals = arrivals;
    this.watchPromises();
    this.watchImages();
    this.watchRequests();
    this.watchElements();
    this.watchEvents();
  }

  hold<Value>(name: string, promise: PromiseLike<Value>): Promise<Value> {
    promise.then(
      undefined,
      (error) => name !== 'import' && Object(error) === error && this.failures.add(error),
    );
    return this.arrivals.hold(name, promise, this.window.Promise);
  }

  private watchPromises(): void {
    const { window } = this;
    const subtle = window.SubtleCrypto?.prototype;
    const methods: [object | undefined, readonly string[]][] = [
      [window, ['fetch', 'createImageBitmap']],
      [window.Response.prototype, BODY_METHODS],
      [window.Blob.prototype, BODY_METHODS],
      [window.HTMLImageElement.prototype, ['decode']],
      [window.FontFace.prototype, ['load']],
      [Object.getPrototypeOf(window.document.fonts), ['load']],
      [window.WebAssembly, ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming']],
      [subtle, Object.keys(subtle ?? {})],
    ];
    for (const [owner, keys] of methods) {
      for (const key of keys)
        wrapMethod(owner, key, (real, self, args) =>
          this.hold(key, real.apply(self, args) as Promise<unknown>),
        );
    }
    fix(window, { [IMPORT_GLOBAL]: (imported: Promise<unknown>) => this.hold('import', imported) });
  }

  /** Until its turn has come an image seems to be loading, also if the browser had it at once. */
  private watchImages(): void {
    const { window, arrivals } = this;
    const { prototype } = window.HTMLImageElement;
    const loading = new WeakMap<HTMLImageElement, ReturnType<Arrivals['start']>>();
    const onResult = (event: Event) => {
      const image = event.currentTarget as HTMLImageElement;
      const finish = loading.get(image);
      if (!finish || !event.isTrusted) return;
      event.stopImmediatePropagation();
      finish(() => {
        if (loading.get(image) === finish && loading.delete(image))
          image.dispatchEvent(new window.Event(event.type));
      });
    };
    const start = (image: HTMLImageElement) => {
      if (image.loading === 'lazy') image.loading = 'eager';
      loading.get(image)?.();
      loading.set(image, arrivals.start('Image.src'));
      for (const type of ['load', 'error']) image.addEventListener(type, onResult, true);
    };
    wrapAccessor(prototype, 'src', {
      set(image, _, real) {
        start(image);
        real();
      },
    });
    const { setAttribute } = window.Element.prototype;
    fix(prototype, {
      setAttribute(this: HTMLImageElement, name: string, value: string) {
        if (name === 'src') start(this);
        setAttribute.call(this, name, value);
      },
    });
    for (const key of ['complete', 'naturalWidth', 'naturalHeight', 'width', 'height']) {
      const meanwhile = (image: HTMLImageElement) =>
        key !== 'complete' && (Number(image.getAttribute(key)) || 0);
      wrapAccessor(prototype, key, {
        get: (image, real) => (loading.has(image) ? meanwhile(image) : real()),
      });
    }
  }

  /** The events of one request come all together, and its progress only once. */
  private watchRequests(): void {
    const { window, arrivals } = this;
    const isAsync = new WeakMap<object, boolean>();
    const sent = new WeakMap<object, { finish: ReturnType<Arrivals['start']>; result?: string }>();
    const onEvent = (event: Event) => {
      const request = event.currentTarget as XMLHttpRequest;
      const flight = sent.get(request);
      if (!flight || !event.isTrusted) return;
      event.stopImmediatePropagation();
      if (['load', 'error', 'timeout'].includes(event.type)) flight.result = event.type;
      if (event.type !== 'loadend') return;
      const { loaded, total, lengthComputable } = event as ProgressEvent;
      flight.finish(() => {
        if (sent.get(request) !== flight || !sent.delete(request)) return;
        request.dispatchEvent(new window.Event('readystatechange'));
        for (const type of [
          ...(flight.result === 'load' ? ['progress'] : []),
          flight.result ?? 'error',
          'loadend',
        ])
          request.dispatchEvent(new window.ProgressEvent(type, { loaded, total, lengthComputable }));
      });
    };
    const { prototype } = window.XMLHttpRequest;
    for (const key of ['open', 'abort']) {
      wrapMethod(prototype, key, (real, self, args) => {
        sent.get(self as object)?.finish();
        sent.delete(self as object);
        if (key === 'open') isAsync.set(self as object, args.length < 3 || Boolean(args[2]));
        return real.apply(self, args);
      });
    }
    wrapMethod(prototype, 'send', (real, self, args) => {
      real.apply(self, args);
      if (isAsync.get(self as object)) sent.set(self as object, { finish: arrivals.start('XMLHttpRequest') });
    });
    wrapClass<typeof XMLHttpRequest>(window, 'XMLHttpRequest', {
      construct(Real, args, target) {
        const request: XMLHttpRequest = Reflect.construct(Real, args, target);
        for (const type of REQUEST_EVENTS) request.addEventListener(type, onEvent);
        return request;
      },
    });
  }

  private watchElements(): void {
    wrapMethod(this.window.Document.prototype, 'createElement', (real, self, args) => {
      const element = real.apply(self, args) as HTMLScriptElement | HTMLLinkElement;
      if (element.localName !== 'script' && element.localName !== 'link') return element;
      this.made.add(element);
      for (const type of ['load', 'error']) element.addEventListener(type, () => this.made.delete(element));
      return element;
    });
    // Scripts that code adds would run in the order in which they arrive.
    wrapAccessor(this.window.HTMLScriptElement.prototype, 'src', {
      set(script, _, real) {
        script.async = false;
        real();
      },
    });
  }

  /** Call before asking whether anything is in flight: no method marks the moment at which an element begins to load. */
  noteElements(): void {
    for (const element of this.made) {
      if (!element.isConnected) continue;
      this.made.delete(element);
      const loads =
        'rel' in element
          ? element.rel === 'stylesheet' && element.href
          : element.src && RUNS_AS_SCRIPT.test(element.type) && !element.noModule;
      if (loads) this.arrivals.awaitEvent(`a <${element.localName}>`, element, ['load', 'error']);
    }
  }

  private watchEvents(): void {
    const { window, arrivals } = this;
    const awaiting = (owner: object | undefined, keys: readonly string[], types: readonly string[]) => {
      for (const key of keys) {
        wrapMethod(owner, key, (real, self, args) => {
          const result = real.apply(self, args);
          arrivals.awaitEvent(key, (result ?? self) as EventTarget, types);
          return result;
        });
      }
    };
    awaiting(window.FileReader.prototype, ['readAsArrayBuffer', 'readAsDataURL', 'readAsText'], ['loadend']);
    awaiting(window.IDBFactory.prototype, ['open', 'deleteDatabase'], ['success', 'error', 'blocked']);
    awaiting(window.IDBDatabase.prototype, ['transaction'], ['complete', 'abort']);
    for (const owner of [window, window.MessagePort.prototype]) {
      wrapMethod(owner, 'postMessage', (real, self, args) => {
        real.apply(self ?? window, args);
        arrivals.awaitTasks();
      });
    }
    const constructing = (name: string, note: (made: EventTarget) => void) =>
      wrapClass<typeof EventTarget>(window, name, {
        construct(Real, args, target) {
          const made = Reflect.construct(Real, args, target);
          note(made);
          return made;
        },
      });
    for (const name of ['WebSocket', 'EventSource'])
      constructing(name, (made) => arrivals.awaitEvent(name, made, ['error', 'close']));
    constructing('Worker', () => {
      this.hasWorker = true;
      this.around.warn('the page starts a worker, whose clocks, randomness and timing are not controlled');
    });
  }
}
