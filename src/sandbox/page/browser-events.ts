import { ANIMATION_EVENTS } from './animations.ts';
import type { Arrivals } from './arrivals.ts';
import { forEachRoot, type GameWindow, type Surroundings } from './page-window.ts';

/** Adds a capturing listener that does not count as one of the page's. */
export type Listen = (target: EventTarget, type: string, listener: (event: Event) => void) => void;

const words = (text: string) => text.split(/\s+/);

/** What a person at the browser, its window, the machine or another tab would send. */
const FROM_OUTSIDE =
  words(`keydown keyup keypress click dblclick contextmenu wheel mousedown mouseup mousemove mouseover mouseout
  mouseenter mouseleave pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave touchstart
  touchend touchmove resize scroll visibilitychange online offline storage`);

/** The page gets these from the verifier, in place of the browser's. */
const REPLACED = ['close', 'toggle', 'pageshow', ...ANIMATION_EVENTS];

/** The next frame waits for these, or they come only while a document loads or goes. */
const AWAITED = {
  types: new Set(
    words(`load error message messageerror DOMContentLoaded readystatechange hashchange popstate slotchange
    unhandledrejection rejectionhandled beforeunload pagehide unload`),
  ),
  classes:
    /^(XMLHttpRequest|FileReader|IDB|WebSocket|EventSource|(Shared)?Worker|MessagePort|OfflineAudioContext|Navigation)/,
};

/** No game waits for these. The sensors' first events only say that the machine has none. */
const UNMISSED = /^(focus|blur|selectionchange|device(orientation|motion))/;

/** Sound is silent and SVG's own animations are not played, so these never come. By class and type. */
const NEVER_SENT =
  /^((Oscillator|AudioBufferSource|ConstantSource)Node ended|HTML(Audio|Video)Element (ended|timeupdate)|SpeechSynthesisUtterance |SVG\w+ (begin|end|repeat)(Event)?$)/;

const classOf = (target: unknown) => String(Reflect.get(Object(target), Symbol.toStringTag));

const untested = (target: unknown, type: string, why: string) =>
  `the page listens for \`${type}\` on its ${classOf(target)}. ${why}, so the code behind it is not tested`;

export function warnIfNeverSent(warn: Surroundings['warn'], target: EventTarget, type: string): void {
  if (NEVER_SENT.test(`${classOf(target)} ${type}`)) warn(untested(target, type, 'Nothing is really played'));
}

const swallow = (event: Event) => event.isTrusted && event.stopImmediatePropagation();

/** Call from a listener. The stack then has more than the two of them if a script has caused the event, as `focus()` does. */
export function isCausedByScript(): boolean {
  return (new Error().stack?.match(/:\d+:\d+\)?$/gm)?.length ?? 0) > 2;
}

/**
 * Gives a listener that has to come before each of the page's own. It keeps from the page every event that the browser
 * sends at a time of its own choosing, since that would be at another frame in each run.
 */
export function eventGuard(warn: Surroundings['warn']): (event: Event) => void {
  return (event) => {
    if (!event.isTrusted || AWAITED.types.has(event.type)) return;
    const className = classOf(event.target);
    if (AWAITED.classes.test(className) || isCausedByScript()) return;
    event.stopImmediatePropagation();
    if (className.endsWith('Animation') || className === 'CSSTransition' || UNMISSED.test(event.type)) return;
    warn(untested(event.target, event.type, 'That comes at no fixed frame and was kept back'));
  };
}

/** Chromium tells of a dialog's closing only when it next paints, which is at no fixed frame. */
function tellOfToggles(window: GameWindow, arrivals: Arrivals, root: Node, listen: Listen): void {
  const tell = (target: EventTarget, isOpen: boolean) => {
    const [oldState, newState] = isOpen ? ['closed', 'open'] : ['open', 'closed'];
    target.dispatchEvent(new window.ToggleEvent('toggle', { oldState, newState }));
    if (!isOpen && target instanceof window.HTMLDialogElement)
      target.dispatchEvent(new window.Event('close'));
  };
  const onBeforeToggle = (event: Event) => {
    const { target, newState, isTrusted } = event as ToggleEvent;
    if (target && isTrusted)
      arrivals.queue(() => event.defaultPrevented || tell(target, newState === 'open'));
  };
  listen(root, 'beforetoggle', onBeforeToggle);
  // A `<details>` has no such event.
  new window.MutationObserver((records) => {
    for (const target of new Set(records.map((record) => record.target)))
      if (target instanceof window.HTMLDetailsElement) arrivals.queue(() => tell(target, target.open));
  }).observe(root, { subtree: true, attributeFilter: ['open'] });
}

/** Keeps the events of a real user from a document, and replaces those that the page itself causes. */
export function replaceEvents(window: GameWindow, arrivals: Arrivals, listen: Listen): void {
  for (const type of [...FROM_OUTSIDE, ...REPLACED]) listen(window, type, swallow);
  for (const type of ['blur', 'focus'])
    listen(window, type, (event) => event.target === window && swallow(event));
  forEachRoot(window, (root) => {
    for (const type of REPLACED) listen(root, type, swallow);
    tellOfToggles(window, arrivals, root, listen);
  });
}
