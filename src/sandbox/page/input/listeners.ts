import type { PageControls } from '../../../protocol/page.ts';
import { wrapMethod } from '../../patching.ts';
import type { ElementNames } from '../element-names.ts';
import { forEachHandler } from '../interfaces.ts';
import { type GameWindow, wrapAccessor } from '../page-window.ts';
import { TEXT_FIELDS } from './default-actions.ts';
import { pathOf, type Targets } from './targets.ts';

const PRESSES = ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const KINDS = {
  keys: ['keydown', 'keyup', 'keypress'],
  pointer: [...PRESSES, 'mousemove', 'pointermove', 'dblclick'],
  presses: PRESSES,
  drags: ['dragstart', 'dragover', 'drop'],
  touch: ['touchstart', 'touchmove', 'touchend'],
  wheel: ['wheel', 'mousewheel', 'scroll'],
  hiding: ['visibilitychange'],
  focus: ['blur', 'focus'],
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
  private readonly targets: Targets;
  private readonly onListen: OnListen;
  private readonly typesOn = new WeakMap<object, Set<string>>();

  /** `onListen` is called before a listener or a handler is added. */
  constructor(window: GameWindow, names: ElementNames, targets: Targets, onListen: OnListen) {
    this.targets = targets;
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
    return this.targets.find('*');
  }

  /** What a player would have clicked on to give it the keys, if anything. */
  keyTarget(): HTMLElement | undefined {
    return this.targets.find('[tabindex]').find((element) => this.hears(element, 'keys'));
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
    const whole = { x: 0, y: 0, width: window.innerWidth, height: window.innerHeight };
    const { x, y, width, height } = largest?.getBoundingClientRect() ?? whole;
    const aroundCanvas = pathOf(largest);
    const isHeard = (kind: keyof typeof KINDS, among: readonly object[] = elements) =>
      [...targets, ...among].some((target) => this.hears(target, kind));
    const hears = {
      keys: isHeard('keys'),
      pointer: isHeard('pointer', aroundCanvas) || isHeard('drags'),
      touch: isHeard('touch'),
      wheel: isHeard('wheel'),
      hiding: isHeard('hiding', []),
      focus: this.hears(window, 'focus'),
      typing: this.targets.find(TEXT_FIELDS).length > 0,
    };
    return {
      hears,
      area: { x, y, width, height },
      buttons: [...new Set(this.buttons().map((button) => this.labelOf(button)))],
    };
  }
}
