import type { GameWindow } from '../page-window.ts';
import type { Mouse } from './mouse.ts';
import { Pointer } from './pointer.ts';
import { type Point, pathOf, type Targets } from './targets.ts';

/** A finger that moves no further than this is still making a tap. */
const SLOP = 15;

interface Contact {
  readonly target: Element;
  readonly from: Point;
  /** The page has cancelled `pointerdown`, or an event of the touch. */
  isMuted: boolean;
  isPrevented: boolean;
  hasMoved: boolean;
}

/** Touches the screen with one finger. */
export class Finger {
  readonly pointer: Pointer;
  private readonly window: GameWindow;
  private readonly targets: Targets;
  private readonly mouse: Mouse;
  private contact: Contact | undefined;

  constructor(window: GameWindow, targets: Targets, mouse: Mouse) {
    this.window = window;
    this.targets = targets;
    this.mouse = mouse;
    this.pointer = new Pointer(window, 'touch');
  }

  private send(type: string, contact: Contact): void {
    const { window } = this;
    const { target } = contact;
    const { x, y } = this.pointer.at;
    const touch = new window.Touch({
      ...{ identifier: 0, target, clientX: x, clientY: y, screenX: x, screenY: y },
      ...{ pageX: x + window.scrollX, pageY: y + window.scrollY },
    });
    const touches = type === 'touchend' ? [] : [touch];
    // A browser without a touch screen has no `ontouchstart`, so one that the page has set is a plain field.
    const handlers = [...pathOf(target), window.document, window].flatMap((owner) => {
      const handler = Object.getOwnPropertyDescriptor(owner, `on${type}`)?.value;
      return typeof handler === 'function' ? [{ owner, handler }] : [];
    });
    for (const { owner, handler } of handlers) owner.addEventListener(type, handler, { once: true });
    const init = { ...this.pointer.init(type), touches, targetTouches: touches, changedTouches: [touch] };
    if (!target.dispatchEvent(new window.TouchEvent(type, init))) contact.isPrevented = true;
  }

  private *press(at: Point): Generator<void> {
    const { pointer } = this;
    const target = this.targets.at(at);
    Object.assign(pointer, { at, isDown: true });
    yield* pointer.moveOnto(target);
    pointer.capturing = target;
    const isMuted = !pointer.send('pointerdown', target);
    this.contact = { target, from: at, isMuted, isPrevented: false, hasMoved: false };
    yield;
    this.send('touchstart', this.contact);
  }

  /** Whether the browser would take this movement for scrolling. */
  private pans({ target, from }: Contact): boolean {
    const { x, y } = this.pointer.at;
    const axis = Math.abs(x - from.x) > Math.abs(y - from.y) ? 'pan-x' : 'pan-y';
    return pathOf(target).every((element) => {
      const { touchAction } = this.window.getComputedStyle(element);
      return ['auto', 'manipulation', axis].some((allowed) => touchAction.includes(allowed));
    });
  }

  private *move(to: Point, contact: Contact): Generator<void> {
    const { pointer } = this;
    const movement = { movementX: to.x - pointer.at.x, movementY: to.y - pointer.at.y };
    if (movement.movementX === 0 && movement.movementY === 0) return;
    pointer.at = to;
    const target = pointer.isDown ? yield* pointer.moveOnto(this.targets.at(to)) : undefined;
    if (target) pointer.send('pointermove', target, movement);
    yield;
    const { hasMoved, from } = contact;
    contact.hasMoved ||= Math.hypot(to.x - from.x, to.y - from.y) > SLOP;
    if (contact.hasMoved || contact.isPrevented) this.send('touchmove', contact);
    yield;
    const begins = contact.hasMoved && !hasMoved && !contact.isPrevented;
    if (target && begins && this.pans(contact)) yield* pointer.cancel(target);
  }

  *touch(at: Point): Generator<void> {
    yield* this.contact ? this.move(at, this.contact) : this.press(at);
    yield;
  }

  *lift(): Generator<void> {
    const { pointer, contact } = this;
    if (!contact) return;
    this.contact = undefined;
    if (pointer.isDown) {
      const target = yield* pointer.moveOnto(this.targets.at(pointer.at));
      pointer.isDown = false;
      pointer.send('pointerup', target);
      pointer.release();
      yield* pointer.moveOnto(undefined);
    }
    this.send('touchend', contact);
    yield;
    if (!contact.hasMoved && !contact.isPrevented) yield* this.mouse.tap(pointer, contact.isMuted);
  }
}
