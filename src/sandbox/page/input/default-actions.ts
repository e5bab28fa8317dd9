// What a browser does of its own accord for a real key or click, and not for an event that a script has made.
import type { GameWindow } from '../page-window.ts';
import { pathOf, type Targets } from './targets.ts';

const NOT_TYPED = '[type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio]';
const ONE_LINE = `input:not(${NOT_TYPED}, [type=range], [type=color], [type=file], [type=hidden])`;
export const TEXT_FIELDS = `:is(${ONE_LINE}, textarea, [contenteditable]):read-write`;
const TAKES_ENTER =
  'button, a[href], summary, input:is([type=button], [type=submit], [type=reset], [type=image])';
export const TAKES_SPACE = `button, summary, input:is(${NOT_TYPED})`;
const SUBMITS = 'button:not([type=button], [type=reset]), input:is([type=submit], [type=image])';
const TABBED = ':is(a[href], button, input, select, textarea, summary, [tabindex], [contenteditable])';

const DELETES: Record<string, [inputType: string, command: string]> = {
  Backspace: ['deleteContentBackward', 'delete'],
  Delete: ['deleteContentForward', 'forwardDelete'],
};

// The tab's own, which a document does not note as the page's doing.
const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')?.set;

/** Calls `click`. The browser would run the code of a `javascript:` link in a later task of its own. */
export function activate(window: GameWindow, target: Element, click: () => unknown): void {
  const link = pathOf(target).find((element) => element.matches('a[href^="javascript:"]'));
  let follows = false;
  const takeOver = (event: Event) => {
    follows = !event.defaultPrevented;
    event.preventDefault();
  };
  if (link) window.addEventListener('click', takeOver);
  click();
  window.removeEventListener('click', takeOver);
  if (follows) window.eval(decodeURIComponent((link as HTMLAnchorElement).href.slice('javascript:'.length)));
}

/** The effects of keys on the element that has the focus. Editing is the browser's own. */
export class KeyActions {
  private readonly window: GameWindow;
  private readonly targets: Targets;
  /** A field's text before it was first edited, until `change` has been sent. */
  private unedited: { field: Element; value: string } | undefined;

  constructor(window: GameWindow, targets: Targets) {
    this.window = window;
    this.targets = targets;
    window.addEventListener('focusout', () => (this.unedited = undefined), true);
  }

  private edit(field: Element, inputType: string, command: string, data?: string): void {
    const { InputEvent, document } = this.window;
    this.unedited ??= { field, value: (field as HTMLInputElement).value };
    const init = { bubbles: true, cancelable: true, composed: true, inputType, data: data ?? null };
    if (field.dispatchEvent(new InputEvent('beforeinput', init))) document.execCommand(command, false, data);
  }

  private tellOfChange(element: Element, types: readonly string[]): void {
    for (const type of types) element.dispatchEvent(new this.window.Event(type, { bubbles: true }));
  }

  private submit(field: HTMLInputElement): void {
    const { unedited } = this;
    this.unedited = undefined;
    if (unedited?.field === field && unedited.value !== field.value) {
      // This keeps the browser from sending a second `change` when the focus goes.
      const { value } = field;
      for (const text of [unedited.value, value]) setValue?.call(field, text);
      this.tellOfChange(field, ['change']);
    }
    const controls = Array.from(field.form?.elements ?? []) as HTMLElement[];
    const button = controls.find((control) => control.matches(SUBMITS));
    if (button) button.click();
    else if (controls.filter((control) => control.matches(ONE_LINE)).length === 1)
      field.form?.requestSubmit();
  }

  private tab(isBackward: boolean): void {
    const { targets } = this;
    const before = targets.focused;
    const order = targets
      .find(TABBED)
      .filter((element) => element.tabIndex >= 0 || element.isContentEditable || element === before)
      .sort((a, b) => (Math.max(a.tabIndex, 0) || 2 ** 16) - (Math.max(b.tabIndex, 0) || 2 ** 16));
    if (isBackward) order.reverse();
    for (const next of order.slice(order.indexOf(before as HTMLElement) + 1)) {
      next.focus({ preventScroll: true });
      if (targets.focused === before) continue;
      if (next.matches(ONE_LINE)) (next as HTMLInputElement).select();
      return;
    }
    before?.blur();
  }

  private stepChoice(target: Element, key: string): void {
    const before = (target as HTMLInputElement).value;
    if (target.matches('select')) {
      const list = target as HTMLSelectElement;
      const next = list.options[list.selectedIndex + (/Down|Right/.test(key) ? 1 : -1)];
      if (next && !next.disabled) next.selected = true;
    } else if (target.matches('input[type=range]:not([step=any])')) {
      (target as HTMLInputElement).stepUp(/Up|Right/.test(key) ? 1 : -1);
    }
    if ((target as HTMLInputElement).value !== before) this.tellOfChange(target, ['input', 'change']);
  }

  /** After a `keydown` that was not cancelled. */
  down(target: Element, key: string, isShifted: boolean): void {
    const isField = target.matches(TEXT_FIELDS);
    const deleting = isField && DELETES[key];
    if (deleting) this.edit(target, ...deleting);
    else if (key === 'Tab') this.tab(isShifted);
    else if (key === 'Escape')
      (this.targets.find('dialog:modal').at(-1) as HTMLDialogElement)?.requestClose();
    else if (isField && /^Arrow(Left|Right)$/.test(key))
      this.window
        .getSelection()
        ?.modify(isShifted ? 'extend' : 'move', key.slice(5).toLowerCase(), 'character');
    else if (key.startsWith('Arrow')) this.stepChoice(target, key);
  }

  /** After a `keypress` that was not cancelled. */
  press(target: HTMLElement, key: string): void {
    const isField = target.matches(TEXT_FIELDS);
    if (key !== 'Enter') {
      if (isField) this.edit(target, 'insertText', 'insertText', key);
    } else if (target.matches(TAKES_ENTER)) activate(this.window, target, () => target.click());
    else if (target.matches('input')) this.submit(target as HTMLInputElement);
    else if (isField) this.edit(target, 'insertLineBreak', 'insertLineBreak');
  }
}
