import { define, type GameWindow } from '../page-window.ts';
import type { Scheduler } from '../scheduler.ts';
import { activate } from './default-actions.ts';
import { Drag } from './drag.ts';
import { crossing, Pointer } from './pointer.ts';
import { type Point, pathOf, type Targets } from './targets.ts';

const DOUBLE_CLICK_MS = 500;

const isDisabled = (target: Element) =>
  pathOf(target).some((element) => element.matches(':disabled:not(fieldset)'));

/** Moves, presses and turns a mouse. */
export class Mouse {
  readonly pointer: Pointer;
  /** The latest press, and how many in a row it makes. */
  clicks = { at: '', ms: 0, count: 0 };
  private readonly window: GameWindow;
  private readonly targets: Targets;
  private readonly scheduler: Scheduler;
  private readonly isFormat2: boolean;
  private over: Element | undefined;
  private pressed: Element | undefined;
  /** Cancelling `pointerdown` leaves out the mouse's events until the button is let go. */
  private isMuted = false;
  private draggable: Element | undefined;
  private drag: Drag | undefined;
  private locked: Element | null = null;

  constructor(window: GameWindow, targets: Targets, scheduler: Scheduler, isFormat2: boolean) {
    this.window = window;
    this.targets = targets;
    this.scheduler = scheduler;
    this.isFormat2 = isFormat2;
    this.pointer = new Pointer(window, 'mouse');
    const lock = (element: Element | null) => {
      this.locked = element;
      scheduler.after(0, () => window.document.dispatchEvent(new window.Event('pointerlockchange')));
      return window.Promise.resolve();
    };
    define(window.Element.prototype, {
      requestPointerLock(this: Element) {
        return lock(this);
      },
    });
    define(window.document, { exitPointerLock: () => void lock(null) });
    Object.defineProperty(window.document, 'pointerLockElement', { get: () => this.locked });
  }

  get isDown(): boolean {
    return this.pressed !== undefined;
  }

  private get hit(): Element {
    const { x, y } = this.pointer.at;
    const { document } = this.window;
    if (this.isFormat2) return this.locked ?? document.elementFromPoint(x, y) ?? document.documentElement;
    return this.locked ?? this.targets.at(this.pointer.at);
  }

  private send(type: string, target: Element, more?: MouseEventInit): boolean {
    if (!this.isFormat2 && /(down|up|click)$/.test(type) && isDisabled(target)) return true;
    return target.dispatchEvent(new this.window.MouseEvent(type, { ...this.pointer.init(type), ...more }));
  }

  private *cross(target: Element | undefined): Generator<void> {
    for (const [action, element] of crossing(this.over, target)) {
      this.send(`mouse${action}`, element);
      yield;
    }
    this.over = target;
  }

  private *enter(hit: Element): Generator<void, Element> {
    if (this.isFormat2) this.pointer.capturing = undefined;
    const target = yield* this.pointer.moveOnto(hit);
    yield* this.cross(target);
    return target;
  }

  /** With `onto`, that is taken to be under it. */
  *move(to: Point, onto?: Element): Generator<void> {
    const { pointer, draggable } = this;
    const movement = { movementX: to.x - pointer.at.x, movementY: to.y - pointer.at.y };
    if (!onto && movement.movementX === 0 && movement.movementY === 0 && (this.over ?? this.drag)) return;
    pointer.at = to;
    if (this.drag) return yield* this.drag.move(this.hit);
    const target = yield* this.enter(onto ?? this.hit);
    pointer.send('pointermove', target, movement);
    yield;
    if (!this.isMuted) this.send('mousemove', target, movement);
    yield;
    this.draggable = undefined;
    this.drag = draggable && Drag.start(this.window, pointer, draggable);
    if (!this.drag) return;
    yield* pointer.cancel(draggable as Element);
    yield* this.drag.move(this.hit);
  }

  private countClick(): number {
    const [at, ms] = [JSON.stringify(this.pointer.at), this.scheduler.nowMs];
    const isAgain = !this.isFormat2 && at === this.clicks.at && ms - this.clicks.ms <= DOUBLE_CLICK_MS;
    this.clicks = { at, ms, count: isAgain ? this.clicks.count + 1 : 1 };
    return this.clicks.count;
  }

  *press(onto?: Element): Generator<void> {
    const { pointer, isFormat2 } = this;
    const target = isFormat2 ? (onto ?? this.hit) : yield* this.enter(this.hit);
    const detail = this.countClick();
    this.pressed = target;
    pointer.isDown = true;
    this.isMuted = !pointer.send('pointerdown', target) && !isFormat2;
    yield;
    const goesOn = this.isMuted || this.send('mousedown', target, { detail });
    yield;
    if (!goesOn || isFormat2 || this.isMuted) return;
    this.targets.focusFrom(target);
    this.draggable = pathOf(target).find((element) => (element as HTMLElement).draggable);
    yield;
  }

  private *click(pointer: Pointer, target: Element): Generator<void> {
    const detail = this.clicks.count;
    if (!this.isFormat2 && isDisabled(target)) return;
    activate(this.window, target, () => pointer.send('click', target, { detail }));
    yield;
    if (detail === 2) this.send('dblclick', target, { detail });
  }

  *release(onto?: Element): Generator<void> {
    const { pointer, pressed, drag, isFormat2, isMuted } = this;
    this.pressed = this.drag = this.draggable = undefined;
    this.isMuted = false;
    if (drag) return yield* drag.end();
    const target = isFormat2 ? (onto ?? this.hit) : yield* this.enter(this.hit);
    const isCaptured = pointer.capturing === target;
    pointer.isDown = false;
    pointer.send('pointerup', target);
    yield;
    if (!isMuted) this.send('mouseup', target, { detail: this.clicks.count });
    pointer.release();
    yield;
    const around = pressed?.isConnected ? pathOf(pressed) : [];
    const shared = isCaptured ? target : pathOf(target).find((element) => around.includes(element));
    const clicked = isFormat2 ? pressed === target && target : shared;
    if (clicked) yield* this.click(pointer, clicked);
    if (isCaptured && !isFormat2) yield* this.enter(this.hit);
  }

  /** What a browser sends after a tap, for pages that know only the mouse. */
  *tap(finger: Pointer, isMuted: boolean): Generator<void> {
    this.pointer.at = finger.at;
    const [target, detail] = [this.hit, this.countClick()];
    yield* this.cross(target);
    if (!isMuted) this.send('mousemove', target);
    if (isMuted || this.send('mousedown', target, { detail, buttons: 1 })) this.targets.focusFrom(target);
    yield;
    if (!isMuted) this.send('mouseup', target, { detail });
    yield;
    yield* this.click(finger, target);
  }

  turnWheel(deltaY: number): void {
    const { hit, targets } = this;
    const event = new this.window.WheelEvent('wheel', { ...this.pointer.init('wheel'), deltaY });
    if (hit.dispatchEvent(event)) targets.scrollersOf(hit).some((one) => targets.scroll(one, 0, deltaY));
  }
}
