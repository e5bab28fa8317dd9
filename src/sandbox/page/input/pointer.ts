import type { PageInput } from '../../../contract/page.ts';
import { fix, type GameWindow } from '../page-window.ts';
import type { Listeners } from './listeners.ts';

/** Moves and presses a mouse, with the events of both a mouse and a pointer. */
export class Pointer {
  private readonly window: GameWindow;
  private readonly listeners: Listeners;
  private at = { x: 0, y: 0 };
  private over: Element | undefined;
  private pressed: Element | undefined;
  private locked: Element | null = null;
  private lastClick: PageInput['click'];

  /** `later` runs something before the next animation frame. */
  constructor(window: GameWindow, listeners: Listeners, later: (work: () => void) => void) {
    this.window = window;
    this.listeners = listeners;
    const lock = (element: Element | null) => {
      this.locked = element;
      later(() => window.document.dispatchEvent(new window.Event('pointerlockchange')));
      return window.Promise.resolve();
    };
    fix(window.Element.prototype, {
      requestPointerLock(this: Element) {
        return lock(this);
      },
    });
    fix(window.document, { exitPointerLock: () => void lock(null) });
    Object.defineProperty(window.document, 'pointerLockElement', { get: () => this.locked });
  }

  private eventInit(bubbles = true): MouseEventInit {
    const { x, y } = this.at;
    const place = { clientX: x, clientY: y, screenX: x, screenY: y };
    return {
      ...place,
      bubbles,
      cancelable: bubbles,
      composed: true,
      view: this.window,
      buttons: this.pressed ? 1 : 0,
    };
  }

  private send(action: string, target: Element, more?: MouseEventInit): void {
    const { PointerEvent, MouseEvent } = this.window;
    const init = { ...this.eventInit(action !== 'enter' && action !== 'leave'), ...more };
    const button = action === 'down' || action === 'up' ? 0 : -1;
    target.dispatchEvent(
      new PointerEvent(`pointer${action}`, {
        ...init,
        button,
        pointerId: 1,
        pointerType: 'mouse',
        isPrimary: true,
      }),
    );
    target.dispatchEvent(new MouseEvent(`mouse${action}`, init));
  }

  private get target(): Element {
    const { document } = this.window;
    return this.locked ?? document.elementFromPoint(this.at.x, this.at.y) ?? document.documentElement;
  }

  private move(x: number, y: number, onto?: Element): void {
    const movement = { movementX: x - this.at.x, movementY: y - this.at.y };
    this.at = { x, y };
    const target = onto ?? this.target;
    if (target !== this.over) {
      for (const action of this.over ? ['out', 'leave'] : []) this.send(action, this.over as Element);
      for (const action of ['over', 'enter']) this.send(action, target);
      this.over = target;
    }
    this.send('move', target, movement);
  }

  private press(target: Element): void {
    this.pressed = target;
    this.send('down', target, { detail: 1 });
  }

  private release(target: Element): void {
    const { pressed, window } = this;
    this.pressed = undefined;
    this.send('up', target, { detail: 1 });
    if (pressed !== target) return;
    // The browser would run such a link's code in a later task of its own.
    const link = target.closest<HTMLAnchorElement>('a[href^="javascript:"]');
    let follows = false;
    const takeOver = (event: Event) => {
      follows = !event.defaultPrevented;
      event.preventDefault();
    };
    if (link) window.addEventListener('click', takeOver);
    target.dispatchEvent(new window.MouseEvent('click', { ...this.eventInit(), detail: 1 }));
    window.removeEventListener('click', takeOver);
    if (link && follows) window.eval(decodeURIComponent(link.href.slice('javascript:'.length)));
  }

  /** Does nothing if no such button is shown now. */
  private click(which: string | number): void {
    const { listeners } = this;
    const isShown = (button: HTMLElement) =>
      button.checkVisibility({ visibilityProperty: true }) && !button.matches(':disabled');
    const shown = listeners.buttons().filter(isShown);
    const button =
      typeof which === 'number' ? shown[which - 1] : shown.find((one) => listeners.labelOf(one) === which);
    if (!button) return;
    const { x, y, width, height } = button.getBoundingClientRect();
    this.move(Math.round(x + width / 2), Math.round(y + height / 2), button);
    this.press(button);
    this.release(button);
  }

  apply({ pointer, down, click }: PageInput): void {
    if (this.pressed && down !== true) this.release(this.target);
    if (click !== undefined && click !== this.lastClick && !this.pressed) this.click(click);
    this.lastClick = click;
    if (pointer && (pointer[0] !== this.at.x || pointer[1] !== this.at.y || !this.over))
      this.move(...pointer);
    if (!this.pressed && down === true) this.press(this.target);
  }
}
