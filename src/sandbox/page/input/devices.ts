import { sameJson } from '../../../contract/case.ts';
import type { PageInput } from '../../../contract/page.ts';
import type { GameWindow } from '../page-window.ts';
import type { Scheduler } from '../scheduler.ts';
import { TEXT_FIELDS } from './default-actions.ts';
import { Finger } from './finger.ts';
import { Keyboard } from './keyboard.ts';
import type { Listeners } from './listeners.ts';
import { Mouse } from './mouse.ts';
import { replaceCapture } from './pointer.ts';
import type { Point, Targets } from './targets.ts';

const pointOf = ([x, y]: readonly [number, number]): Point => ({ x, y });

const isShown = (element: HTMLElement) =>
  element.checkVisibility({ visibilityProperty: true }) && !element.matches(':disabled');

/**
 * Turns inputs into a player's events. Its generators yield wherever a browser would let promises react.
 *
 * With `isFormat2`, it plays as the golden replays of that format were made: events move no focus, have no effects of
 * their own, and reach a button whatever covers it.
 */
export class Devices {
  private readonly window: GameWindow;
  private readonly targets: Targets;
  private readonly listeners: Listeners;
  private readonly scheduler: Scheduler;
  private readonly isFormat2: boolean;
  private readonly keyboard: Keyboard;
  private readonly mouse: Mouse;
  private readonly finger: Finger;
  private last: PageInput = {};
  private isHidden = false;
  private hasFocus = true;

  constructor(
    window: GameWindow,
    { targets, listeners, scheduler }: { targets: Targets; listeners: Listeners; scheduler: Scheduler },
    isFormat2: boolean,
  ) {
    this.window = window;
    this.targets = targets;
    this.listeners = listeners;
    this.scheduler = scheduler;
    this.isFormat2 = isFormat2;
    this.keyboard = new Keyboard(window, targets, listeners, isFormat2);
    this.mouse = new Mouse(window, targets, scheduler, isFormat2);
    this.finger = new Finger(window, targets, this.mouse);
    replaceCapture(window, [this.mouse.pointer, this.finger.pointer]);
    Object.defineProperties(window.document, {
      hidden: { configurable: true, get: () => this.isHidden },
      visibilityState: { configurable: true, get: () => (this.isHidden ? 'hidden' : 'visible') },
      hasFocus: { configurable: true, writable: true, value: () => this.hasFocus },
    });
  }

  private *clickAt(spot: Point, onto?: Element): Generator<void> {
    yield* this.mouse.move(spot, onto);
    yield* this.mouse.press(onto);
    yield* this.mouse.release(onto);
  }

  /** Does nothing if no such button is shown now, or if the pointer cannot get at it. */
  private *click(which: PageInput['click']): Generator<void> {
    if (typeof which === 'object') return yield* this.clickAt(pointOf(which));
    const { listeners } = this;
    const shown = listeners.buttons().filter(isShown);
    const button =
      typeof which === 'number' ? shown[which - 1] : shown.find((one) => listeners.labelOf(one) === which);
    if (!button) return;
    if (!this.isFormat2) return yield* this.targets.reach(button, (spot) => this.clickAt(spot));
    const { x, y, width, height } = button.getBoundingClientRect();
    yield* this.clickAt({ x: Math.round(x + width / 2), y: Math.round(y + height / 2) }, button);
  }

  /** A player first clicks into a field, if there is one. An empty one comes first, so that a form gets filled in. */
  private *type(text: string): Generator<void> {
    const { targets } = this;
    const fields = targets.find(TEXT_FIELDS).filter(isShown);
    const focused = fields.filter((one) => one === targets.focused);
    const empty = [...focused, ...fields].filter((one) => (one as HTMLInputElement).value === '');
    const [field] = [...empty, ...focused, ...fields];
    if (field && field !== targets.focused && !this.mouse.isDown)
      yield* targets.reach(field, (spot) => this.clickAt(spot));
    yield* this.keyboard.type(text);
  }

  private *setFocus(hasFocus: boolean): Generator<void> {
    if (hasFocus === this.hasFocus) return;
    this.hasFocus = hasFocus;
    this.window.dispatchEvent(new this.window.FocusEvent(hasFocus ? 'focus' : 'blur'));
    yield;
  }

  /** Hides the tab, or shows it again. */
  *setHidden(isHidden: boolean): Generator<void> {
    if (isHidden) yield* this.setFocus(false);
    this.isHidden = isHidden;
    this.window.document.dispatchEvent(new this.window.Event('visibilitychange', { bubbles: true }));
    yield;
  }

  /** Whether this field of an input, which is done only once, is to be done now. */
  begins(input: PageInput, key: 'click' | 'type' | 'wheel' | 'hide'): boolean {
    return input[key] !== undefined && !sameJson(input[key], this.last[key]);
  }

  /** Sends the events by which `input` differs from the last one. Unless it `acts`, it only puts keys and buttons as they were. */
  *apply(input: PageInput, acts = true): Generator<void> {
    const { keyboard, mouse, finger } = this;
    const [types, clicks, turns] = (['type', 'click', 'wheel'] as const).map(
      (key) => acts && this.begins(input, key),
    );
    this.last = input;
    if (!input.blurred) yield* this.setFocus(true);
    yield* keyboard.releaseOthers(input, acts);
    if (types) yield* this.type(String(input.type));
    yield* keyboard.pressNew(input, acts);
    if (mouse.isDown && input.down !== true) yield* mouse.release();
    yield* input.touch ? finger.touch(pointOf(input.touch)) : finger.lift();
    if (clicks && !mouse.isDown) yield* this.click(input.click);
    if (input.pointer) yield* mouse.move(pointOf(input.pointer));
    if (!mouse.isDown && input.down === true) yield* mouse.press();
    if (turns) mouse.turnWheel(Number(input.wheel));
    if (input.blurred) yield* this.setFocus(false);
  }

  /** Gives a function that puts back what no input says and no save of the game's holds, such as the focus. */
  remember(): () => void {
    const { mouse, targets, scheduler } = this;
    const [{ clicks }, { at }, { focused }, savedMs] = [mouse, mouse.pointer, targets, scheduler.nowMs];
    const restoreKeys = this.keyboard.remember();
    return () => {
      mouse.clicks = { ...clicks, ms: clicks.ms + scheduler.nowMs - savedMs };
      mouse.pointer.at = at;
      targets.focusFrom(focused);
      restoreKeys();
    };
  }
}
