import type { PageControls } from '../../../protocol/page.ts';
import { VIEWPORT } from '../../../protocol/page.ts';
import { wrapMethod } from '../../patching.ts';
import type { ElementNames } from '../element-names.ts';
import { forEachHandler } from '../interfaces.ts';
import { type GameWindow, wrapAccessor } from '../page-window.ts';

const KINDS = {
  keys: ['keydown', 'keyup', 'keypress'],
  pointer: ['click', 'mousedown', 'mouseup', 'mousemove', 'pointerdown', 'pointerup', 'pointermove'],
  presses: ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'],
};

const BUTTONS =
  'button, [role=button], [onclick], a[href^="javascript:"], a[href^="#"], input:is([type=button], [type=submit], [type=checkbox], [type=radio])';
const MOST_BUTTONS = 64;
const LONGEST_LABEL = 24;

type OnListen = (target: EventTarget, type: string) => void;

/** Knows what a document listens for, and where. Make it after the verifier's own listeners have been added. */
export class Listeners {
  private readonly window: GameWindow;
  private readonly names: ElementNames;
  private readonly onListen: OnListen;
  private readonly typesOn = new WeakMap<object, Set<string>>();

  /** `onListen` is called before a listener or a handler is added. */
  constructor(window: GameWindow, names: ElementNames, onListen: OnListen) {
    this.window = window;
    this.names = names;
    this.onListen = onListen;
    wrapMethod(window.EventTarget.prototype, 'addEventListener', (real, self, args) => {
      const [target, type] = [(self ?? window) as EventTarget, String(args[0])];
      onListen(target, type);
      this.typesOn.set(target, (this.typesOn.get(target) ?? new Set<string>()).add(type));
      return real.apply(target, args);
    });
    forEachHandler(window, (owner, key) =>
      wrapAccessor(owner as EventTarget, key, {
        set(target, handler, real) {
          if (handler) onListen(target ?? window, key.slice(2));
          real();
        },
      }),
    );
  }

  /** Call when the markup has been parsed, for the handlers in its attributes. */
  noteMarkup(): void {
    for (const element of this.elements)
      for (const key of element.getAttributeNames())
        if (key.startsWith('on')) this.onListen(element, key.slice(2));
  }

  hears(target: object | null | undefined, kind: keyof typeof KINDS): boolean {
    if (!target) return false;
    return KINDS[kind].some(
      (type) => this.typesOn.get(target)?.has(type) || Reflect.get(target, `on${type}`),
    );
  }

  private get elements(): HTMLElement[] {
    return Array.from(this.window.document.querySelectorAll<HTMLElement>('body *'));
  }

  /** What a player would have clicked on to give it the keys, if anything. */
  keyTarget(): HTMLElement | undefined {
    const focusable = this.window.document.querySelectorAll<HTMLElement>('[tabindex]');
    return Array.from(focusable).find((element) => this.hears(element, 'keys'));
  }

  buttons(): HTMLElement[] {
    const isButton = (element: HTMLElement) =>
      element.matches(BUTTONS) ||
      (this.hears(element, 'presses') && element.localName !== 'canvas' && !element.querySelector('canvas'));
    return this.elements.filter(isButton).slice(0, MOST_BUTTONS);
  }

  /** Its id, or else its text. */
  labelOf(button: HTMLElement): string {
    const text = ((button as HTMLInputElement).value || button.textContent || '')
      .toString()
      .trim()
      .replace(/\s+/g, ' ');
    return button.id || !text || text.length > LONGEST_LABEL ? this.names.of(button) : text;
  }

  describe(): PageControls {
    const { window, elements } = this;
    const targets = [window, window.document, window.document.documentElement, window.document.body];
    const areaOf = (element: Element) => element.clientWidth * element.clientHeight;
    const canvases = elements.filter((element) => element.localName === 'canvas' && areaOf(element) > 0);
    const [largest] = canvases.sort((a, b) => areaOf(b) - areaOf(a));
    const { x, y, width, height } = largest?.getBoundingClientRect() ?? { x: 0, y: 0, ...VIEWPORT };
    const aroundCanvas = elements.filter((element) => element.contains(largest ?? null));
    return {
      hearsKeys: [...targets, ...elements].some((target) => this.hears(target, 'keys')),
      hearsPointer: [...targets, ...aroundCanvas].some((target) => this.hears(target, 'pointer')),
      area: { x, y, width, height },
      buttons: [...new Set(this.buttons().map((button) => this.labelOf(button)))],
    };
  }
}
