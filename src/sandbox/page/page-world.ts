import { sameJson } from '../../contract/case.ts';
import type { PageInput, PagePicture } from '../../contract/page.ts';
import { type TapeStart, type Task, tasksOf } from '../../contract/tape.ts';
import { ATTACH_GLOBAL, type PageSetup } from '../../protocol/page.ts';
import { Arrivals } from './arrivals.ts';
import { Network, type NetworkUser } from './network.ts';
import { PageDocument, type SharedByDocuments } from './page-document.ts';
import { type GameWindow, nextTurn, runMicrotasks } from './page-window.ts';
import { Scheduler } from './scheduler.ts';
import { clearStorage } from './seal.ts';
import { TapePlayer, type TapeWorld } from './tape/tape-player.ts';

/** Between two frames. A page whose every result starts another load gets the rest after the next frame. */
const MOST_ARRIVALS = 5000;
const MOST_HIDDEN_SECONDS = 3600;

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
export interface WorldServices
  extends Pick<SharedByDocuments, 'painting' | 'shortcuts' | 'patch' | 'readClockMs' | 'warn'>,
    Pick<TapeWorld, 'withHeldDraw'>,
    NetworkUser {
  readonly survivesThrows: boolean;
  /** Says that the game is not hung. */
  heartbeat(): void;
}

/** How one world begins. */
export interface WorldStart extends Pick<SharedByDocuments, 'settings' | 'isFormat2'> {
  /** Runs before the first script of each document. */
  setup(window: GameWindow): void;
  readonly tape: TapeStart | undefined;
}

/** One load of a page, in a frame of its own. It lasts through a reload, and a link to another page of its site. */
export class PageWorld {
  readonly scheduler = new Scheduler();
  /** Of the latest frame, unless the page has an `observe`. */
  picture: PagePicture | undefined;
  input: PageInput = {};
  /** For a world that plays a recording. */
  tape: TapePlayer | undefined;
  readonly network: Network;
  readonly frame = document.createElement('iframe');
  private readonly services: WorldServices;
  private readonly arrivals: Arrivals;
  private latest: PageDocument | undefined;
  /** Settles when the document that the frame is going to has begun. */
  private coming: ReturnType<typeof expectDocument> | undefined;
  private isFormat2 = false;
  private thrown: { error: unknown } | undefined;

  constructor(services: WorldServices) {
    this.services = services;
    this.network = new Network(services);
    this.arrivals = new Arrivals(this.network.turnOf, services.warn);
  }

  get document(): PageDocument {
    return this.latest as PageDocument;
  }

  get window(): GameWindow {
    return this.document.window;
  }

  async load(
    { path: usual, markup }: PageSetup,
    { settings, isFormat2, setup, tape }: WorldStart,
  ): Promise<void> {
    this.isFormat2 = isFormat2;
    const { frame, services, scheduler, arrivals, onError } = this;
    const path = tape ? usual.replace(/[?#].*/, '') + tape.address : usual;
    const settle = async () => (this.isSettled ? undefined : this.settle());
    this.tape =
      tape &&
      new TapePlayer(tape, {
        scheduler,
        onError,
        settle,
        withHeldDraw: services.withHeldDraw,
        finishLoading: () => this.document.finishLoading(),
      });
    const isWritten = services.shortcuts.allows('writing');
    const shared: SharedByDocuments = {
      ...{ ...services, scheduler, arrivals, settings, isFormat2, cookies: new Map() },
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
      // A recording ends with its document.
      if (this.latest) this.tape = undefined;
      this.latest = new PageDocument(window, shared, this.tape);
      this.expect().resolve(this.latest);
      setup(window);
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
      if (!this.tape) await loaded.finishLoading();
      await this.deliverArrivals();
    }
    this.rethrow();
  }

  private async send(events: Generator<void>): Promise<void> {
    this.network.isAnsweringInput = true;
    try {
      for (const _ of events) if (!this.isFormat2) await runMicrotasks();
    } catch (error) {
      this.onError(error);
    }
    await runMicrotasks();
    this.network.isAnsweringInput = false;
    this.rethrow();
  }

  private async hide(seconds: number): Promise<void> {
    await this.send(this.document.devices.setHidden(true));
    for (let left = Math.min(seconds, MOST_HIDDEN_SECONDS); left > 0; left--) {
      this.services.heartbeat();
      await this.scheduler.sleep(this.onError);
      if (!this.isSettled) await this.settle();
    }
    await this.send(this.document.devices.setHidden(false));
  }

  /** Sends the events by which `input` differs from the last one. Unless it `acts`, it only puts keys and buttons back. */
  async press(input: PageInput, acts = true): Promise<void> {
    const tasks = tasksOf(input);
    if (tasks) return acts ? this.tape?.play(tasks, true) : undefined;
    if (this.tape) await this.tape.release();
    const isSame = sameJson(input, this.input);
    this.input = input;
    if (isSame) return runMicrotasks();
    if (acts && this.document.devices.begins(input, 'hide')) await this.hide(Number(input.hide));
    await this.send(this.document.devices.apply(input, acts));
  }

  /** Lets this much time pass, with its timers and one animation frame. */
  async display(elapsedMs: number): Promise<void> {
    await this.scheduler.advance(elapsedMs, this.onError);
    await this.endFrame();
  }

  /** Plays one frame of a recording. */
  async playTasks(tasks: readonly Task[]): Promise<void> {
    await this.tape?.play(tasks);
    await this.endFrame();
  }

  private async endFrame(): Promise<void> {
    if (this.document.workers.hasReal) await nextTurn();
    this.network.passFrame();
    // A page that has stopped its loop is waiting for its files.
    this.arrivals.passFrames(this.scheduler.isIdle ? Infinity : 1);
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
