import type { PageInput } from '../../../contract/page.ts';
import { KEYS, type Key } from '../../../contract/page-keys.ts';
import type { GameWindow } from '../page-window.ts';
import type { Listeners } from './listeners.ts';

const LOCATIONS = { Left: 1, Right: 2, Numpad: 3 };

/** Presses and releases keys. A key that stays down does not repeat. */
export class Keyboard {
  private readonly window: GameWindow;
  private readonly listeners: Listeners;
  private readonly down = new Map<string, Key>();

  constructor(window: GameWindow, listeners: Listeners) {
    this.window = window;
    this.listeners = listeners;
  }

  private isDown(modifier: string): boolean {
    return this.down.has(`${modifier}Left`) || this.down.has(`${modifier}Right`);
  }

  /** Says whether the page has let the key do what it usually does. */
  private send(type: string, { code, key: plain, keyCode }: Key): boolean {
    const { window } = this;
    const { activeElement, body, documentElement } = window.document;
    const target =
      (activeElement !== body && activeElement) || this.listeners.keyTarget() || body || documentElement;
    const shiftKey = this.isDown('Shift');
    const key = shiftKey && plain.length === 1 ? plain.toUpperCase() : plain;
    const number = type === 'keypress' && key.length === 1 ? key.charCodeAt(0) : keyCode;
    const side = /(?<=Shift|Control|Alt)(Left|Right)|^Numpad/.exec(code)?.[0] as
      | keyof typeof LOCATIONS
      | undefined;
    return target.dispatchEvent(
      new window.KeyboardEvent(type, {
        ...{ bubbles: true, cancelable: true, composed: true, view: window },
        ...{ code, key, keyCode: number, which: number, charCode: type === 'keypress' ? number : 0 },
        ...{ shiftKey, ctrlKey: this.isDown('Control'), altKey: this.isDown('Alt') },
        location: side ? LOCATIONS[side] : 0,
      }),
    );
  }

  /** Releases first, and then presses in the order of the keys' codes, so that the order of an input's fields is nothing. */
  apply(input: PageInput): void {
    const { down } = this;
    for (const [code, key] of down) if (input[code] !== true && down.delete(code)) this.send('keyup', key);
    for (const code of Object.keys(input).sort()) {
      const key = input[code] === true && !down.has(code) && KEYS.get(code);
      if (!key) continue;
      down.set(code, key);
      if (this.send('keydown', key) && (key.key.length === 1 || code === 'Enter')) this.send('keypress', key);
    }
  }
}
