import { watchCalls, wrapMethod } from '../patching.ts';
import type { Arrivals } from './arrivals.ts';
import { define, type GameWindow, wrapAccessor } from './page-window.ts';

/** Gives a document a history of its own. The browser's has the entries of every world in the tab, and moves when it likes. */
export function replaceHistory(window: GameWindow, arrivals: Arrivals): void {
  const { history, location } = window;
  const { prototype } = window.History;
  const { replaceState } = prototype;
  const current = () => ({ state: history.state, url: location.href });
  const entries = [current()];
  let at = 0;
  const push = () => void entries.splice(++at, entries.length, current());

  function go(by: number): void {
    const [from, to] = [new URL(location.href), entries[at + by]];
    if (!to) return;
    at += by;
    replaceState.call(history, to.state, '', to.url);
    window.dispatchEvent(new window.PopStateEvent('popstate', { state: history.state }));
    if (from.hash !== location.hash)
      window.dispatchEvent(new window.HashChangeEvent('hashchange', { oldURL: from.href, newURL: to.url }));
  }

  wrapAccessor(prototype, 'length', { get: () => entries.length });
  wrapMethod(prototype, 'pushState', (_, self, args) => {
    Reflect.apply(replaceState, self, args);
    push();
  });
  watchCalls(prototype, 'replaceState', () => {
    entries[at] = current();
  });
  // The browser itself sends this only for a new hash.
  window.addEventListener('popstate', (event) => event.isTrusted && push());
  define(prototype, {
    go: (by: number) => (by | 0 ? arrivals.queue(() => go(by | 0)) : location.reload()),
    back: () => history.go(-1),
    forward: () => history.go(1),
  });
}
