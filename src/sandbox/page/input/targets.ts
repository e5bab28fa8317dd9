import { forEachRoot, type GameWindow } from '../page-window.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where in a box a player would try to click, as shares of its size. */
const SPOTS = [0.5, 0.2, 0.8].flatMap((y, _, shares) => shares.map((x) => ({ x, y })));

// The tab's own, which a document does not note as the page's scrolling.
const { scrollBy } = Element.prototype;

/** The element and all around it as they are shown, through slots and shadow trees, the innermost first. */
export function pathOf(element: Element | undefined): Element[] {
  const path: Element[] = [];
  for (let at = element; at; at = at.assignedSlot ?? at.parentElement ?? (at.parentNode as ShadowRoot)?.host)
    path.push(at);
  return path;
}

/** Finds the elements that a player's input goes to, by the browser's own layout and focus. */
export class Targets {
  private readonly window: GameWindow;
  /** By host. Closed ones too. */
  private readonly shadowRoots = new Map<Element, ShadowRoot>();

  constructor(window: GameWindow) {
    this.window = window;
    forEachRoot(window, (root) => 'host' in root && this.shadowRoots.set(root.host, root));
  }

  /** Those of shadow trees come last. */
  find(selector: string): HTMLElement[] {
    const { body } = this.window.document;
    return [...(body ? [body] : []), ...this.shadowRoots.values()].flatMap((root) =>
      root.isConnected ? Array.from(root.querySelectorAll<HTMLElement>(selector)) : [],
    );
  }

  private innermost(pick: (root: DocumentOrShadowRoot) => Element | null): Element | undefined {
    let found = pick(this.window.document) ?? undefined;
    for (let root = found && this.shadowRoots.get(found); root; root = found && this.shadowRoots.get(found)) {
      const inner = pick(root);
      if (inner?.getRootNode() !== root) break;
      found = inner;
    }
    return found;
  }

  at({ x, y }: Point): Element {
    return this.innermost((root) => root.elementFromPoint(x, y)) ?? this.window.document.documentElement;
  }

  get focused(): HTMLElement | undefined {
    const found = this.innermost((root) => root.activeElement);
    return found === this.window.document.body ? undefined : (found as HTMLElement | undefined);
  }

  /** Gives the focus to the nearest element that takes it, as a press does. With none, nothing has it. */
  focusFrom(pressed: Element | undefined): void {
    const before = this.focused;
    for (const element of pathOf(pressed) as HTMLElement[]) {
      if (element === before) return;
      // Its control gets the focus with the click.
      if (element.localName !== 'label') element.focus?.({ preventScroll: true });
      if (this.focused !== before) return;
    }
    before?.blur();
  }

  /** What a player can scroll to move this element, the innermost first. */
  scrollersOf(element: Element): Element[] {
    const { document, getComputedStyle } = this.window;
    const outermost = [document.body, document.documentElement];
    const inner = pathOf(element).filter(
      (one) => !outermost.includes(one as HTMLElement) && /auto|scroll/.test(getComputedStyle(one).overflow),
    );
    const isFixed = outermost.some((one) => one && /hidden|clip/.test(getComputedStyle(one).overflowY));
    return isFixed || !document.scrollingElement ? inner : [...inner, document.scrollingElement];
  }

  /** Says whether it moved. */
  scroll(scroller: Element, left: number, top: number): boolean {
    const before = [scroller.scrollLeft, scroller.scrollTop].join();
    Reflect.apply(scrollBy, scroller, [{ left, top, behavior: 'instant' }]);
    return [scroller.scrollLeft, scroller.scrollTop].join() !== before;
  }

  private spotOn(element: Element): Point | undefined {
    const { x, y, width, height } = element.getBoundingClientRect();
    return SPOTS.map((share) => ({
      x: Math.round(x + share.x * width),
      y: Math.round(y + share.y * height),
    })).find((spot) => pathOf(this.at(spot)).includes(element));
  }

  /** Uses a point at which the pointer would be over the element, if there is one. It scrolls there and back if need be. */
  *reach(element: Element, use: (spot: Point) => Generator<void>): Generator<void> {
    const undo: (() => unknown)[] = [];
    let spot = this.spotOn(element);
    for (const scroller of spot ? [] : this.scrollersOf(element)) {
      const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
      const box = element.getBoundingClientRect();
      const isPage = scroller === this.window.document.scrollingElement;
      const { x, y } = isPage ? { x: 0, y: 0 } : scroller.getBoundingClientRect();
      const [left, top] = [
        box.x - x + (box.width - clientWidth) / 2,
        box.y - y + (box.height - clientHeight) / 2,
      ];
      this.scroll(scroller, left, top);
      undo.push(() =>
        this.scroll(scroller, scrollLeft - scroller.scrollLeft, scrollTop - scroller.scrollTop),
      );
      spot = this.spotOn(element);
      if (spot) break;
    }
    if (spot) yield* use(spot);
    for (const scrollBack of undo) scrollBack();
  }
}
