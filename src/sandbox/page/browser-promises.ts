import { watchInstances, wrapMethod } from '../patching.ts';
import { forEachPromisingMethod } from './interfaces.ts';
import { type GameWindow, wrapAccessor } from './page-window.ts';

export type Hold = <Value>(name: string, promise: PromiseLike<Value>) => Promise<Value>;

const OF_WINDOW =
  'fetch createImageBitmap showOpenFilePicker showSaveFilePicker showDirectoryPicker queryLocalFonts getScreenDetails';

/**
 * The answer to these can depend on what the page does in a later frame, so nothing may wait for it. A scroll's can take
 * as long as the scrolling. Locks are watched in `browser-work.ts`.
 */
const NOT_AWAITED =
  /^((Readable|Writable)Stream\w*\.|Observable\.|Element\.scroll|CustomElementRegistry\.|OfflineAudioContext\.suspend|LockManager\.request)/;

/**
 * The browser would give a body in pieces whose sizes and times vary. It comes as one piece, and all that is piped from
 * it then needs nothing more of the browser.
 */
function replaceBodyStreams(window: GameWindow, hold: Hold): void {
  const { Response, ReadableStream } = window;
  const { arrayBuffer } = Response.prototype;
  const inOnePiece = (real: ReadableStream) => {
    const whole = hold('a body', arrayBuffer.call(new Response(real)));
    return new ReadableStream({
      type: 'bytes',
      async start(controller) {
        const bytes = new window.Uint8Array(await whole);
        if (bytes.length > 0) controller.enqueue(bytes);
        controller.close();
      },
    });
  };
  const bodies = new WeakMap<object, unknown>();
  watchInstances<Response>(window, 'Response', (response, [body]) => {
    if (body instanceof ReadableStream) bodies.set(response, body);
  });
  const getBody = Object.getOwnPropertyDescriptor(Response.prototype, 'body')?.get as () => ReadableStream;
  wrapAccessor(Response.prototype, 'body', {
    get(response, real) {
      // A copy is read, since a page may only ask whether there is a body, and then call `json()`.
      if (!bodies.has(response) && !response.bodyUsed && real())
        bodies.set(response, inOnePiece(getBody.call(response.clone())));
      return bodies.get(response) ?? real();
    },
  });
  wrapMethod(window.Blob.prototype, 'stream', (real, self) => inOnePiece(real.call(self) as ReadableStream));
}

/** With the tab's own method, so that it is not taken for a call of the page's. */
export const loadFont = (font: FontFace, hold: Hold) => hold('load', FontFace.prototype.load.call(font));

/** The browser would say so only after its next layout. */
function replaceFontsReady(window: GameWindow, hold: Hold): void {
  const { fonts } = window.document;
  const loadAll = () =>
    Promise.allSettled(Array.from(fonts, (font) => loadFont(font, hold))).then(() => fonts);
  wrapAccessor(Object.getPrototypeOf(fonts), 'ready', {
    get: () => hold('fonts.ready', Promise.resolve()).then(loadAll),
  });
  wrapAccessor(window.FontFace.prototype, 'loaded', { get: (font) => loadFont(font, hold) });
}

/** Makes each promise that the browser gives go through `hold`. Call before any method is replaced by one that answers at once. */
export function watchPromises(window: GameWindow, hold: Hold): void {
  const watch = (owner: object | undefined, key: string) =>
    wrapMethod(owner, key, (real, self, args) => {
      const result = real.apply(self, args);
      return result instanceof window.Promise ? hold(key, result) : result;
    });
  replaceBodyStreams(window, hold);
  replaceFontsReady(window, hold);
  for (const key of OF_WINDOW.split(' ')) watch(window, key);
  for (const key of ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming'])
    watch(window.WebAssembly, key);
  forEachPromisingMethod(
    window,
    (owner, key, name) => NOT_AWAITED.test(`${name}.${key}`) || watch(owner, key),
  );
}
