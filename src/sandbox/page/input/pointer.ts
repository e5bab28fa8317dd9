import { define, type GameWindow } from '../page-window.ts';
import { type Point, pathOf } from './targets.ts';

/** The events of going from one element to another, in their order. */
export function crossing(from: Element | undefined, to: Element | undefined): [string, Element][] {
  if (from === to) return [];
  const [left, entered] = [pathOf(from?.isConnected ? from : undefined), pathOf(to)];
  const each = (action: string, elements: Element[]) =>
    elements.map((element): [string, Element] => [action, element]);
  return [
    ...each('out', left.slice(0, 1)),
    ...each(
      'leave',
      left.filter((element) => !entered.includes(element)),
    ),
    ...each('over', entered.slice(0, 1)),
    ...each('enter', entered.filter((element) => !left.includes(element)).reverse()),
  ];
}

/** A mouse or a finger, as pointer events tell of it. */
export class Pointer {
  at: Point = { x: 0, y: 0 };
  isDown = false;
  /** What is to get its events from the next on. */
  capturing: Element | undefined;
  readonly id: number;
  private captured: Element | undefined;
  private over: Element | undefined;
  private readonly window: GameWindow;
  private readonly type: 'mouse' | 'touch';

  constructor(window: GameWindow, type: Pointer['type']) {
    this.window = window;
    this.type = type;
    this.id = type === 'mouse' ? 1 : 2;
  }

  /** For any event at its position. */
  init(type: string): MouseEventInit {
    const { x, y } = this.at;
    const bubbles = !/^(mouse|pointer)(enter|leave)$/.test(type);
    return {
      ...{ clientX: x, clientY: y, screenX: x, screenY: y, buttons: Number(this.isDown) },
      ...{ bubbles, cancelable: bubbles, composed: bubbles, view: this.window },
    };
  }

  /** Says whether the page has let it do what it usually does. */
  send(type: string, target: Element, more?: MouseEventInit): boolean {
    return target.dispatchEvent(
      new this.window.PointerEvent(type, {
        ...this.init(type),
        ...{ pointerId: this.id, pointerType: this.type, isPrimary: true, pressure: this.isDown ? 0.5 : 0 },
        button: /(down|up|click)$/.test(type) ? 0 : -1,
        ...more,
      }),
    );
  }

  /** Tells the page of a change in its capture and of where it has come to. Gives the target of its next event. */
  *moveOnto<Hit extends Element | undefined>(hit: Hit): Generator<void, Element | Hit> {
    const { captured } = this;
    const capturing = this.capturing?.isConnected ? this.capturing : undefined;
    this.captured = capturing;
    if (captured && captured !== capturing) this.send('lostpointercapture', captured);
    for (const [action, element] of crossing(this.over, capturing ?? hit)) {
      this.send(`pointer${action}`, element);
      yield;
    }
    this.over = capturing ?? hit;
    if (capturing && captured !== capturing) this.send('gotpointercapture', capturing);
    return capturing ?? hit;
  }

  release(): void {
    const { captured } = this;
    this.captured = this.capturing = undefined;
    if (captured) this.send('lostpointercapture', captured);
  }

  /** The browser has taken it over, to scroll or to drag. */
  *cancel(target: Element): Generator<void> {
    this.isDown = false;
    this.send('pointercancel', target);
    this.release();
    yield* this.moveOnto(undefined);
  }
}

/** The browser knows nothing of these pointers, and would refuse to capture them. */
export function replaceCapture(window: GameWindow, pointers: readonly Pointer[]): void {
  const byId = (id: number) => pointers.find((pointer) => pointer.id === id && pointer.isDown);
  define(window.Element.prototype, {
    setPointerCapture(this: Element, id: number) {
      const pointer = byId(id);
      if (pointer) pointer.capturing = this;
    },
    releasePointerCapture(this: Element, id: number) {
      const pointer = byId(id);
      if (pointer?.capturing === this) pointer.capturing = undefined;
    },
    hasPointerCapture(this: Element, id: number) {
      return byId(id)?.capturing === this;
    },
  });
}
