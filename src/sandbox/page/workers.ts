import { WORKER_SCRIPT_HEADER } from '../../protocol/page.ts';
import { wrapClass } from '../patching.ts';
import type { Arrivals } from './arrivals.ts';
import { define, type GameWindow, nextTurn, type Surroundings } from './page-window.ts';
import type { Shortcuts } from './shortcuts.ts';

export interface WorkerHost extends Surroundings {
  readonly arrivals: Arrivals;
  readonly shortcuts: Shortcuts;
  /** Puts a worker's globals under the same control as the page's. */
  takeOver(scope: GameWindow, isAlive: () => boolean): void;
}

function importScript(scope: GameWindow, address: unknown): void {
  const { href } = new URL(String(address), scope.location.href);
  const request = new XMLHttpRequest();
  request.open('GET', href, false);
  request.setRequestHeader(WORKER_SCRIPT_HEADER, '1');
  request.send();
  if (request.status !== 200) throw new scope.DOMException(`${href} failed to load`, 'NetworkError');
  const text = `${request.responseText}\n//# sourceURL=${href}`;
  scope.document.head.append(Object.assign(scope.document.createElement('script'), { text }));
}

/**
 * Runs each of a page's workers in a hidden frame of the tab. It then shares the page's time and sources, and its messages
 * come between two frames. If one throws, perhaps because it is in a frame, the tab goes back to real workers.
 */
export class Workers {
  /** A real worker answers when it likes, so the browser has to be let in after every frame. */
  hasReal = false;
  private readonly host: WorkerHost;
  private readonly frames: HTMLIFrameElement[] = [];

  constructor(host: WorkerHost) {
    this.host = host;
    this.install(host.window);
  }

  private install(window: GameWindow): void {
    const { shortcuts, warn } = this.host;
    for (const key of ['Worker', 'SharedWorker']) {
      wrapClass<typeof Worker>(window, key, {
        construct: (Real, args, target) => {
          const url = new URL(String(args[0]), window.document.baseURI);
          // Such a script asks whether it has a document, in order to know which it is.
          const isPagesOwn = Array.from(window.document.scripts).some(({ src }) => src === url.href);
          if (key === 'Worker' && !isPagesOwn && shortcuts.allows('workers in frames'))
            return this.start(window, url, args[1], target.prototype);
          this.hasReal = true;
          warn(
            'the page has a worker that needs a real thread, so its clocks, randomness and timing are not controlled',
          );
          return Reflect.construct(Real, args, target);
        },
      });
    }
  }

  private messenger(receiver: EventTarget, realm: GameWindow, isAlive: () => boolean) {
    return (given: unknown, options: Transferable[] | StructuredSerializeOptions = []) => {
      if (!isAlive()) return;
      const transfer = Array.isArray(options) ? options : (options.transfer ?? []);
      const isPort = (item: Transferable) => String(item) === '[object MessagePort]';
      const message = realm.structuredClone({ data: given, ports: transfer.filter(isPort) }, { transfer });
      this.host.arrivals.queue(() =>
        receiver.dispatchEvent(new realm.MessageEvent('message', message as never)),
      );
    };
  }

  private start(window: GameWindow, url: URL, options: WorkerOptions = {}, prototype: object): object {
    const { arrivals, shortcuts, takeOver } = this.host;
    const frame = document.body.appendChild(
      Object.assign(document.createElement('iframe'), { hidden: true }),
    );
    const scope = frame.contentWindow as GameWindow;
    const isAlive = () => frame.isConnected;
    this.frames.push(frame);
    // A document that is opened takes the tab's address, and can then be given another.
    scope.document.open().close();
    if (url.origin === location.origin && url.protocol !== 'blob:') scope.history.replaceState(null, '', url);
    takeOver(scope, isAlive);
    this.install(scope);
    scope.addEventListener('error', () => shortcuts.giveUp('workers in frames'));

    const worker = Object.setPrototypeOf(new window.EventTarget(), prototype);
    const terminate = () => frame.remove();
    const handlers = { onmessage: null, onmessageerror: null, onerror: null };
    define(worker, { ...handlers, terminate, postMessage: this.messenger(scope, scope, isAlive) });
    for (const type of ['message', 'error'])
      worker.addEventListener(type, (event: Event) => worker[`on${type}`]?.(event));
    define(scope, {
      WorkerGlobalScope: scope.Window,
      DedicatedWorkerGlobalScope: scope.Window,
      name: options.name ?? '',
      postMessage: this.messenger(worker, window, isAlive),
      close: () => arrivals.queue(terminate),
      importScripts(...addresses: unknown[]) {
        for (const address of addresses) importScript(scope, address);
      },
    });
    arrivals.startInTurn('Worker', async () => {
      if (!isAlive()) return () => {};
      const script = Object.assign(scope.document.createElement('script'), { src: url.href });
      if (options.type === 'module') script.type = 'module';
      const { type } = await new Promise<Event>((resolve) => {
        Object.assign(script, { onload: resolve, onerror: resolve });
        scope.document.head.append(script);
      });
      await nextTurn();
      return () => type === 'error' && worker.dispatchEvent(new window.Event('error'));
    });
    return worker;
  }

  close(): void {
    for (const frame of this.frames) frame.remove();
  }
}
