import type { PagePicture } from '../../contract/page.ts';
import type { WindowSettings } from '../../protocol/page.ts';
import { VARIABLES_GLOBAL } from '../../protocol/page.ts';
import { Animations } from './animations.ts';
import type { Arrivals } from './arrivals.ts';
import { eventGuard, type Listen, replaceEvents, warnIfNeverSent } from './browser-events.ts';
import { loadFont } from './browser-promises.ts';
import { DrawCalls } from './canvas/draw-calls.ts';
import { DrawnValues } from './canvas/drawn-values.ts';
import type { Painting } from './canvas/painting.ts';
import { DocumentState } from './document-state.ts';
import { ElementNames } from './element-names.ts';
import { replaceHistory } from './history.ts';
import { watchImports } from './imports.ts';
import { Devices } from './input/devices.ts';
import { Listeners } from './input/listeners.ts';
import { Targets } from './input/targets.ts';
import { Loading } from './loading.ts';
import { define, type GameWindow, runMicrotasks } from './page-window.ts';
import type { Scheduler } from './scheduler.ts';
import { ScrollEvents } from './scroll-events.ts';
import { seal } from './seal.ts';
import type { Shortcuts } from './shortcuts.ts';
import { silenceMedia, silenceWebAudio } from './silence.ts';
import type { TapePlayer } from './tape/tape-player.ts';
import { Variables } from './variables.ts';
import { Workers } from './workers.ts';

/** What a document shares with those that come before and after it in its world. */
export interface SharedByDocuments {
  readonly settings: WindowSettings;
  readonly scheduler: Scheduler;
  readonly arrivals: Arrivals;
  readonly painting: Painting;
  readonly shortcuts: Shortcuts;
  readonly cookies: Map<string, string>;
  /** It is played and pictured as for a golden replay of that format. */
  readonly isFormat2: boolean;
  /** Whether the state is what the page draws. */
  readonly recordsPicture: boolean;
  /** Puts the sources of a new window under the sandbox's control. */
  patch(window: GameWindow): void;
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
  readonly devices: Devices;
  readonly workers: Workers;
  /** Resolves when the browser has loaded all that the markup names. The page is not told until `finishLoading`. */
  readonly parsed: Promise<void>;
  private readonly shared: SharedByDocuments;
  private readonly media: ReturnType<typeof silenceMedia>;
  private readonly draws: DrawCalls;
  private readonly state: DocumentState;

  constructor(window: GameWindow, shared: SharedByDocuments, tape?: TapePlayer) {
    const { scheduler, arrivals, warn, isFormat2, recordsPicture } = shared;
    const names = new ElementNames();
    const { addEventListener } = window.EventTarget.prototype;
    const listen: Listen = (target, type, listener) => addEventListener.call(target, type, listener, true);
    this.window = window;
    this.shared = shared;
    this.draws = new DrawCalls(new DrawnValues(names, isFormat2), shared.painting, recordsPicture);
    scheduler.clear();
    this.loading = this.takeOver(window, undefined, tape);
    this.animations = new Animations(window, scheduler);
    replaceEvents(window, arrivals, listen);
    replaceHistory(window, arrivals);
    this.media = silenceMedia(window, arrivals);
    silenceWebAudio(window, this.loading.hold.bind(this.loading), () =>
      shared.readClockMs('AudioContext.currentTime'),
    );
    this.state = new DocumentState(window, names, recordsPicture, isFormat2);
    this.workers = new Workers({ ...shared, window, takeOver: (...scope) => this.takeOver(...scope) });
    this.parsed = new Promise((resolve) => {
      const holdBack = (event: Event) => event.isTrusted && resolve(event.stopImmediatePropagation());
      window.addEventListener('load', holdBack, true);
    });
    this.watchErrors();
    this.watchLeaving();
    const guard = eventGuard(warn);
    const targets = new Targets(window);
    const scrolling = isFormat2 ? undefined : new ScrollEvents(window);
    scheduler.beforeFrame = () => [scrolling?.send(), this.animations.advance()].includes(true);
    this.listeners = new Listeners(window, names, targets, (target, type) => {
      listen(target, type, guard);
      if (!tape) warnIfNeverSent(warn, target, type);
      this.animations.onListen(type);
      this.loading.onListen(target, type);
      scrolling?.onListen(target, type);
    });
    this.devices = new Devices(window, { targets, listeners: this.listeners, scheduler }, isFormat2);
    tape?.install(window);
  }

  /** All that a document and its workers have in common. */
  private takeOver(window: GameWindow, isAlive?: () => boolean, tape?: TapePlayer): Loading {
    const { scheduler, arrivals, warn, cookies, settings, patch } = this.shared;
    patch(window);
    scheduler.install(window, isAlive);
    const loading = new Loading({ window, warn }, arrivals, tape?.startFile);
    seal(window, scheduler, cookies, settings);
    this.draws.install(window);
    const onScript = watchImports(window, arrivals);
    define(window, {
      [VARIABLES_GLOBAL]: (...declared: Parameters<Variables['add']>) => {
        this.variables.add(...declared);
        this.animations.takeFromStyles();
        onScript();
      },
    });
    return loading;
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
    window.document.fonts.forEach((font) => void loadFont(font, loading.hold.bind(loading)).catch(() => {}));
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

  /** Call once after each frame. */
  takePicture(): PagePicture | undefined {
    const { shared, state } = this;
    const picture = shared.recordsPicture ? { draws: this.draws.take(), ...state.take() } : undefined;
    this.animations.takeFromStyles();
    return picture;
  }

  close(): void {
    this.draws.close();
    this.workers.close();
  }
}
