import type { PageInput } from '../../../contract/page.ts';
import { KEYS, type Key, keyOfCharacter } from '../../../contract/page-keys.ts';
import type { GameWindow } from '../page-window.ts';
import { KeyActions, TAKES_SPACE } from './default-actions.ts';
import type { Listeners } from './listeners.ts';
import type { Targets } from './targets.ts';

const LOCATIONS = { Left: 1, Right: 2, Numpad: 3 };

/** Presses and releases keys. A key that stays down does not repeat. */
export class Keyboard {
  private readonly window: GameWindow;
  private readonly targets: Targets;
  private readonly listeners: Listeners;
  private readonly actions: KeyActions | undefined;
  private readonly down = new Map<string, Key>();
  /** The button on which Space has gone down. */
  private armed: HTMLElement | undefined;

  constructor(window: GameWindow, targets: Targets, listeners: Listeners, isFormat2: boolean) {
    this.window = window;
    this.targets = targets;
    this.listeners = listeners;
    this.actions = isFormat2 ? undefined : new KeyActions(window, targets);
  }

  private isDown(modifier: string): boolean {
    return this.down.has(`${modifier}Left`) || this.down.has(`${modifier}Right`);
  }

  private get target(): HTMLElement {
    const { body, documentElement } = this.window.document;
    return this.targets.focused ?? this.listeners.keyTarget() ?? body ?? documentElement;
  }

  private textOf({ key }: Key): string {
    return this.isDown('Shift') && key.length === 1 ? key.toUpperCase() : key;
  }

  /** Says whether the page has let the key do what it usually does. */
  private send(type: string, pressed: Key): boolean {
    const { window } = this;
    const { code, keyCode } = pressed;
    const key = this.textOf(pressed);
    const number = type === 'keypress' && key.length === 1 ? key.charCodeAt(0) : keyCode;
    const side = /(?<=Shift|Control|Alt)(Left|Right)|^Numpad/.exec(code)?.[0] as
      | keyof typeof LOCATIONS
      | undefined;
    return this.target.dispatchEvent(
      new window.KeyboardEvent(type, {
        ...{ bubbles: true, cancelable: true, composed: true, view: window },
        ...{ code, key, keyCode: number, which: number, charCode: type === 'keypress' ? number : 0 },
        ...{ shiftKey: this.isDown('Shift'), ctrlKey: this.isDown('Control'), altKey: this.isDown('Alt') },
        location: side ? LOCATIONS[side] : 0,
      }),
    );
  }

  private *press(pressed: Key, actions: KeyActions | undefined): Generator<void> {
    this.down.set(pressed.code, pressed);
    const key = this.textOf(pressed);
    const goesOn = this.send('keydown', pressed);
    yield;
    if (!goesOn) return;
    const { target } = this;
    actions?.down(target, key, this.isDown('Shift'));
    if (actions && key === ' ' && target.matches(TAKES_SPACE)) this.armed = target;
    const isShortcut = actions && (this.isDown('Control') || this.isDown('Alt'));
    const isText = !isShortcut && ([...key].length === 1 || key === 'Enter');
    if (isText && this.send('keypress', pressed)) actions?.press(this.target, key);
    yield;
  }

  private *release(pressed: Key, acts: boolean): Generator<void> {
    const { armed } = this;
    this.down.delete(pressed.code);
    const goesOn = this.send('keyup', pressed);
    yield;
    if (pressed.code !== 'Space') return;
    this.armed = undefined;
    if (acts && goesOn && armed === this.targets.focused) armed?.click();
    yield;
  }

  *type(text: string): Generator<void> {
    for (const key of Array.from(text, keyOfCharacter)) {
      yield* this.press(key, this.actions);
      yield* this.release(key, true);
    }
  }

  *releaseOthers(input: PageInput, acts: boolean): Generator<void> {
    for (const [code, key] of this.down) if (input[code] !== true) yield* this.release(key, acts);
  }

  /** In the order of the keys' codes, so that the order of an input's fields does not matter. */
  *pressNew(input: PageInput, acts: boolean): Generator<void> {
    for (const code of Object.keys(input).sort()) {
      const key = input[code] === true && !this.down.has(code) && KEYS.get(code);
      if (key) yield* this.press(key, acts ? this.actions : undefined);
    }
  }

  /** Gives a function that makes Space press the same button as now. */
  remember(): () => void {
    const { armed } = this;
    return () => {
      this.armed = armed;
    };
  }
}
