import type { GameWindow } from './page-window.ts';

/** Sends `scroll` before an animation frame, as a browser does, to each element that the page listens to for it. */
export class ScrollEvents {
  private readonly window: GameWindow;
  private readonly positions = new Map<Element, string>();

  constructor(window: GameWindow) {
    this.window = window;
  }

  onListen(target: EventTarget, type: string): void {
    if (type !== 'scroll') return;
    const scroller = target instanceof this.window.Element ? target : this.window.document.scrollingElement;
    if (scroller && !this.positions.has(scroller)) this.positions.set(scroller, '0,0');
  }

  /** Says whether it has sent any. */
  send(): boolean {
    const { document, Event } = this.window;
    let hasSent = false;
    for (const [scroller, before] of this.positions) {
      const position = [scroller.scrollLeft, scroller.scrollTop].join();
      if (position === before) continue;
      this.positions.set(scroller, position);
      const bubbles = scroller === document.scrollingElement;
      (bubbles ? document : scroller).dispatchEvent(new Event('scroll', { bubbles }));
      hasSent = true;
    }
    return hasSent;
  }
}
