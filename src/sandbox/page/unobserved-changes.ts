import { watchCalls } from '../patching.ts';
import { type GameWindow, wrapAccessor } from './page-window.ts';

/** Setters and methods that change what is shown, and of which no `MutationObserver` hears. By class. */
const UNOBSERVED = {
  Element: 'scrollTop scrollLeft scroll scrollTo scrollBy animate',
  HTMLElement: 'showPopover hidePopover togglePopover',
  HTMLInputElement: 'value valueAsNumber checked indeterminate',
  HTMLTextAreaElement: 'value',
  HTMLSelectElement: 'value selectedIndex',
  HTMLOptionElement: 'selected',
  CSSStyleSheet: 'insertRule deleteRule replaceSync',
  SVGLength: 'value valueInSpecifiedUnits valueAsString',
  SVGAnimatedNumber: 'baseVal',
  SVGAnimatedString: 'baseVal',
  SVGTransform: 'setMatrix setTranslate setScale setRotate setSkewX setSkewY',
};

/** `owner` is an element, or else the name of a class. */
export interface UnobservedChange {
  readonly owner: Element | string;
  readonly key: string;
  readonly value: string;
}

function asText(value: unknown): string {
  try {
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  } catch {
    // The browser has taken what it could use of it.
    return '(not data)';
  }
}

type OnChange = (change: UnobservedChange) => void;

/**
 * Hears of what format 2 left out: the window's scrolling, and edits of a rule's style. No method marks those edits, so
 * the result has to be called after each frame.
 */
export function watchRulesAndScrolling(window: GameWindow, onChange: OnChange): () => void {
  for (const key of ['scroll', 'scrollTo', 'scrollBy'])
    watchCalls(window, key, (_, __, args) => onChange({ owner: 'window', key, value: asText(args) }));
  watchCalls(window.Element.prototype, 'scrollIntoView', (owner, _, args) =>
    onChange({ owner, key: 'scrollIntoView', value: asText(args) }),
  );
  const texts = new Map<CSSRule, string>();
  for (const { prototype } of [window.CSSStyleRule, window.CSSKeyframeRule]) {
    wrapAccessor(prototype, 'style', {
      get(rule, real) {
        if (!texts.has(rule)) texts.set(rule, rule.cssText);
        return real();
      },
    });
  }
  return () => {
    for (const [rule, before] of texts) {
      const { cssText } = rule;
      if (cssText !== before) onChange({ owner: 'CSSRule', key: 'style', value: cssText });
      texts.set(rule, cssText);
    }
  };
}

export function watchUnobserved(window: GameWindow, onChange: OnChange): void {
  for (const [name, keys] of Object.entries(UNOBSERVED)) {
    const { prototype } = Reflect.get(window, name);
    for (const key of keys.split(' ')) {
      const note = (self: unknown, value: unknown) =>
        onChange({ owner: self instanceof window.Element ? self : name, key, value: asText(value) });
      if (Object.getOwnPropertyDescriptor(prototype, key)?.set) {
        wrapAccessor(prototype, key, {
          set(self, value, real) {
            real();
            note(self, value);
          },
        });
      } else {
        watchCalls(prototype, key, (self, _, args) => note(self, args));
      }
    }
  }
}
