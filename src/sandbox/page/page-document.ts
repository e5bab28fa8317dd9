import type { PageInput, PagePicture } from '../../contract/page.ts';
import type { WindowSettings } from '../../protocol/page.ts';
import { VARIABLES_GLOBAL } from '../../protocol/page.ts';
import { Animations } from './animations.ts';
import type { Arrivals } from './arrivals.ts';
import { eventGuard, type Listen, replaceEvents, warnIfNeverSent } from './browser-events.ts';
import { DrawCalls } from './canvas/draw-calls.ts';
import type { Painting } from './canvas/painting.ts';
import { DocumentState } from './document-state.ts';
import { ElementNames } from './element-names.ts';
import { replaceHistory } from './history.ts';
import { watchImports } from './imports.ts';
import { Keyboard } from './input/keyboard.ts';
import { Listeners } from './input/listeners.ts';
import { Pointer } from './input/pointer.ts';
import { Loading } from './loading.ts';
import { fix, type GameWindow, runMicrotasks } from './page-window.ts';
import type { Scheduler } from './scheduler.ts';
import { seal } from './seal.ts';
import { silenceMedia, silenceWebAudio } from './silence.ts';
import { Variables } from './variables.ts';

/** What a document shares with those that come before and after it in its world. */
export interface SharedByDocuments {
  readonly settings: WindowSettings;
  readonly scheduler: Scheduler;
  readonly arrivals: Arrivals;
  readonly painting: Painting;
  readonly cookies: Map<string, string>;
  /** Whether the state is what the page draws. */
  readonly recordsPicture: boolean;
  readClockMs(name: string): number;
  warn(text: string): void;
  onError(error: unknown): void;
  /** The page is going to another document, which is known to be of its own site or is not. */
  onLeaving(isOwn: boolean): void;
}

/** An error that has no stack of its own, as a script's syntax error has not, gets one from its event. */
function errorOf({ error, message, filename, lineno, colno }: ErrorEvent): unknown {
  if (typeof error?.stack === 'string' && /:\d+:\d+\)?$/m.test(error.stack)) return error;
  const located = Object.assign(new Error(error?.message ?? message), { name: error?.name ?? 'Error' });
  return Object.assign(located, { stack: `${located}\n    at ${filename}:${lineno}:${colno}` });
}

/** One document of a page, taken over before its first script runs. */
export class PageDocument {
  readonly window: GameWindow;
  readonly variables = new Variables();
  readonly listeners: Listeners;
  readonly loading: Loading;
  readonly animations: Animations;
  /** Resolves when the browser has loaded all that the markup names. The page is not told until `finishLoading`. */
  readonly parsed: Promise<void>;
  private readonly shared: SharedByDocuments;
  private readonly media: ReturnType<typeof silenceMedia>;
  private readonly draws: DrawCalls;
  private readonly state: DocumentState;
  private readonly keyboard: Keyboard;
  private readonly pointer: Pointer;

  constructor(window: GameWindow, shared: SharedByDocuments) {
    const { scheduler, arrivals, warn } = shared;
    const names = new ElementNames();
    const { addEventListener } = window.EventTarget.prototype;
    const listen: Listen = (target, type, listener) => addEventListener.call(target, type, listener, true);
    this.window = window;
    this.shared = shared;
    scheduler.install(window);
    this.loading = new Loading({ window, warn }, arrivals);
    this.animations = new Animations(window, scheduler);
    replaceEvents(window, arrivals, listen);
    replaceHistory(window, arrivals);
    seal(window, scheduler, shared.cookies, shared.settings);
    this.media = silenceMedia(window, arrivals);
    this.draws = new DrawCalls(window, names, shared.painting, shared.recordsPicture);
    silenceWebAudio(window, this.loading.hold.bind(this.loading), () =>
      shared.readClockMs('AudioContext.currentTime'),
    );
    this.state = new DocumentState(window, names, shared.recordsPicture);
    const onScript = watchImports(window, arrivals);
    fix(window, {
      [VARIABLES_GLOBAL]: (...declared: Parameters<Variables['add']>) => {
        this.variables.add(...declared);
        this.animations.takeFromStyles();
        onScript();
      },
    });
    this.parsed = new Promise((resolve) => {
      const holdBack = (event: Event) => event.isTrusted && resolve(event.stopImmediatePropagation());
      window.addEventListener('load', holdBack, true);
    });
    this.watchErrors();
    this.watchLeaving();
    const guard = eventGuard(warn);
    this.listeners = new Listeners(window, names, (target, type) => {
      listen(target, type, guard);
      warnIfNeverSent(warn, target, type);
      this.animations.onListen(type);
      this.loading.onListen(target, type);
    });
    this.keyboard = new Keyboard(window, this.listeners);
    this.pointer = new Pointer(window, this.listeners, (work) => scheduler.after(0, work));
  }

  private watchErrors(): void {
    const { window, shared, loading } = this;
    window.addEventListener(
      'error',
      (event) => event instanceof window.ErrorEvent && shared.onError(errorOf(event)),
    );
    window.addEventListener('unhandledrejection', ({ reason }) => {
      if (loading.failures.has(reason))
        shared.warn(
          `the browser could not do what the page asked, and the page did not catch that: ${reason}`,
        );
      else shared.onError(reason);
    });
  }

  private watchLeaving(): void {
    const { window, shared } = this;
    type Navigate = Event & { destination: { url: string; sameDocument: boolean }; downloadRequest: unknown };
    const navigation: (EventTarget & { currentEntry: unknown }) | undefined = Reflect.get(
      window,
      'navigation',
    );
    // A document that was written has no entry, and is not told where it is going.
    if (!navigation?.currentEntry) window.addEventListener('beforeunload', () => shared.onLeaving(false));
    navigation?.addEventListener('navigate', (event) => {
      const { destination, downloadRequest } = event as Navigate;
      if (destination.sameDocument) return;
      const { origin, pathname } = new URL(destination.url);
      const isOwn =
        origin === window.location.origin && /(\/|\.html?)$/i.test(pathname) && downloadRequest === null;
      if (isOwn) return shared.onLeaving(true);
      event.preventDefault();
      if (downloadRequest === null) shared.warn(`the page was kept from going to ${origin}${pathname}`);
    });
  }

  /** Starts to load what the browser would put off until it is needed. */
  loadTheRest(): void {
    const { window, loading } = this;
    this.listeners.noteMarkup();
    this.media.loadMarkup();
    window.document.fonts.forEach((font) => void font.load().catch(() => {}));
    loading.noteUnmarked();
  }

  async finishLoading(): Promise<void> {
    const { window } = this;
    this.animations.takeFromStyles();
    // The browser would move the focus when it first paints.
    if (window.document.activeElement === window.document.body)
      window.document.querySelector<HTMLElement>('[autofocus]')?.focus();
    window.dispatchEvent(new window.Event('load'));
    await runMicrotasks();
    window.dispatchEvent(new window.PageTransitionEvent('pageshow'));
    await runMicrotasks();
  }

  press(input: PageInput): void {
    this.keyboard.apply(input);
    this.pointer.apply(input);
  }

  /** Call once after each frame. */
  takePicture(): PagePicture | undefined {
    const { shared, state } = this;
    const picture = shared.recordsPicture ? { draws: this.draws.take(), ...state.take() } : undefined;
    this.animations.takeFromStyles();
    return picture;
  }

  close(): void {
    this.draws.close();
  }
}
