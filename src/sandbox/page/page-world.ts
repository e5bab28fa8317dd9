import type { PageInput, PagePicture } from '../../contract/page.ts';
import { ATTACH_GLOBAL, type PageSetup, type WindowSettings } from '../../protocol/page.ts';
import { Arrivals, type Turn } from './arrivals.ts';
import type { Painting } from './canvas/painting.ts';
import { PageDocument, type SharedByDocuments } from './page-document.ts';
import { type GameWindow, nextTurn, runMicrotasks } from './page-window.ts';
import { Scheduler } from './scheduler.ts';
import { clearStorage } from './seal.ts';
import type { Shortcuts } from './shortcuts.ts';

/** Between two frames. A page whose every result starts another load gets the rest after the next frame. */
const MOST_ARRIVALS = 5000;

function expectDocument() {
  const settlers = { resolve(_: PageDocument) {}, reject(_: Error) {} };
  const promise = new Promise<PageDocument>((resolve, reject) =>
    Object.assign(settlers, { resolve, reject }),
  );
  // It may be rejected before anything waits for it.
  promise.catch(() => {});
  return { promise, ...settlers };
}

/** What a world needs of the sandbox. */
export interface WorldServices extends Pick<SharedByDocuments, 'recordsPicture' | 'readClockMs' | 'warn'> {
  readonly painting: Painting;
  readonly shortcuts: Shortcuts;
  readonly survivesThrows: boolean;
  /** Puts the sources of a new window under the sandbox's control. */
  patch(window: GameWindow): void;
  turnOf(name: string): Turn | undefined;
  /** Says that the game is not hung. */
  heartbeat(): void;
}

/** One load of a page, in a frame of its own. It lasts through a reload, and a link to another page of its site. */
export class PageWorld {
  readonly scheduler = new Scheduler();
  /** Of the latest frame, unless the page has an `observe`. */
  picture: PagePicture | undefined;
  input: PageInput = {};
  private readonly frame = document.createElement('iframe');
  private readonly services: WorldServices;
  private readonly arrivals: Arrivals;
  private latest: PageDocument | undefined;
  /** Settles when the document that the frame is going to has begun. */
  private coming: ReturnType<typeof expectDocument> | undefined;
  private thrown: { error: unknown } | undefined;

  constructor(services: WorldServices) {
    this.services = services;
    this.arrivals = new Arrivals(services.turnOf, services.warn);
  }

  get document(): PageDocument {
    return this.latest as PageDocument;
  }

  get window(): GameWindow {
    return this.document.window;
  }

  async load({ path, markup }: PageSetup, settings: WindowSettings): Promise<void> {
    const { frame, services, scheduler, arrivals } = this;
    const isWritten = services.shortcuts.allows('writing');
    const shared: SharedByDocuments = {
      ...{ ...services, scheduler, arrivals, settings, cookies: new Map() },
      onError: this.onError,
      onLeaving: (isOwn) => {
        const coming = this.expect();
        if (isOwn || !isWritten) return;
        services.shortcuts.giveUp('writing');
        coming.reject(new Error('the page has left a document that was written'));
      },
    };
    await clearStorage();
    let attached: Document | undefined;
    Reflect.set(globalThis, ATTACH_GLOBAL, (window: GameWindow) => {
      attached = window.document;
      this.latest?.close();
      arrivals.clear();
      services.patch(window);
      this.latest = new PageDocument(window, shared);
      this.expect().resolve(this.latest);
    });
    this.expect();
    Object.assign(frame, { width: settings.width, height: settings.height }, !isWritten && { src: path });
    frame.style.opacity = services.painting.keepsPicture ? '1' : '0';
    document.body.append(frame);
    frame.onload = () => {
      // A document's own load may be told only when it has played frames, and begun to leave.
      if (frame.contentDocument !== attached)
        this.coming?.reject(new Error('the page went to a file that is missing, or is no page'));
    };
    if (isWritten) {
      // A document that is opened takes the address of the one that opens it.
      if (location.href !== new URL(path, location.href).href) history.replaceState(null, '', path);
      const written = frame.contentDocument?.open() as Document;
      written.write(markup);
      written.close();
    }
    await this.settle();
    this.picture = this.document.takePicture();
  }

  private expect(): NonNullable<PageWorld['coming']> {
    this.coming ??= expectDocument();
    return this.coming;
  }

  private readonly onError = (error: unknown): void => {
    if (!this.services.survivesThrows) this.thrown ??= { error };
  };

  private rethrow(): void {
    const { thrown } = this;
    this.thrown = undefined;
    if (thrown) throw thrown.error;
  }

  private get isSettled(): boolean {
    if (this.coming) return false;
    this.document.loading.noteUnmarked();
    return this.arrivals.isEmpty;
  }

  private async deliverArrivals(): Promise<void> {
    for (let left = MOST_ARRIVALS; left > 0 && !this.coming && !this.isSettled; left--) {
      this.services.heartbeat();
      this.document.animations.takeFromStyles();
      await this.arrivals.deliverNext();
    }
  }

  /** Waits for a document that is coming, and for all that is in flight. */
  private async settle(): Promise<void> {
    await this.deliverArrivals();
    while (this.coming) {
      const loaded = await this.coming.promise;
      this.coming = undefined;
      // A script may leave again before the document has loaded.
      await Promise.race([
        loaded.parsed,
        new Promise((left) => loaded.window.addEventListener('pagehide', left)),
      ]);
      if (this.coming) continue;
      this.input = {};
      loaded.loadTheRest();
      await this.deliverArrivals();
      await loaded.finishLoading();
      await this.deliverArrivals();
    }
    this.rethrow();
  }

  /** Sends the events by which `input` differs from the last one. */
  async press(input: PageInput): Promise<void> {
    this.input = input;
    try {
      this.document.press(input);
    } catch (error) {
      this.onError(error);
    }
    await runMicrotasks();
    this.rethrow();
  }

  /** Lets this much time pass, with its timers and one animation frame. */
  async display(elapsedMs: number): Promise<void> {
    await this.scheduler.advance(elapsedMs, this.onError);
    if (this.document.loading.hasWorker) await nextTurn();
    if (this.isSettled) this.rethrow();
    else await this.settle();
    this.picture = this.document.takePicture();
  }

  /** Throws what a promise was rejected with and nothing caught. The browser tells of that only when it has a turn. */
  async rethrowRejection(): Promise<void> {
    this.rethrow();
    await nextTurn();
    await nextTurn();
    this.rethrow();
  }

  close(): void {
    this.latest?.close();
    this.arrivals.clear();
    this.frame.remove();
  }
}
