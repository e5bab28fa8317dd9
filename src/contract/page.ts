import type { HoldName, RuleResult, Simulation } from './simulation.ts';

/** What the player does during one frame of a page. A key that is down is `true` under its `code`. */
export interface PageInput {
  /** Where the pointer is, in CSS pixels. Absent: where it was. */
  readonly pointer?: readonly [x: number, y: number];
  /** The pointer's button is down. */
  readonly down?: boolean;
  /** What to click as this input begins: a point, a button's name, or its place among those that are shown, from 1. */
  readonly click?: string | number | readonly [x: number, y: number];
  /** A finger is on the screen there. Absent: it is lifted. */
  readonly touch?: readonly [x: number, y: number];
  /** Text to type as this input begins, before its keys go down. */
  readonly type?: string;
  /** The wheel turns by this many pixels as this input begins. */
  readonly wheel?: number;
  /** As this input begins, the tab is hidden for this many seconds. */
  readonly hide?: number;
  /** Another window has the focus. */
  readonly blurred?: boolean;
  readonly [code: string]: unknown;
}

/** The state of a page that has no `observe`. */
export interface PagePicture {
  /** For each canvas, this frame's calls by their method, such as `draws['#game'].fillRect[0].x`. */
  readonly draws: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** The text of each element that has any. */
  readonly text: Readonly<Record<string, string>>;
  /** What this frame has set of each element: attributes, its place, a field's value, an animation. */
  readonly styles: Readonly<Record<string, Readonly<Record<string, string | null>>>>;
}

/** A page's `window`, with whatever the game has put on it. */
// biome-ignore lint/suspicious/noExplicitAny: the game's globals have no types, and hooks read deep into them.
export type PageWindow = Window & typeof globalThis & Record<string, any>;

/** A game in a web page, as the verifier sees it. Its hooks run in the browser, beside the page. */
export interface Page<State = PagePicture, Saved = unknown>
  extends Pick<
    Simulation<unknown, PageInput, State>,
    'ignore' | 'invariants' | 'goals' | 'done' | 'progress' | 'skip'
  > {
  name: string;
  /** The HTML file: `new URL('./index.html', import.meta.url)`. Its query and hash are kept. */
  page: URL | string;
  /** The folder that is served, if the page needs files from above its own. */
  root?: URL | string;
  /** The `code` of each key to press. Default: the arrows, WASD, Space, Enter, and those that the page's code names. */
  keys?: readonly string[];
  /** Whether to move and press the pointer. Default: if the page listens for it. */
  pointer?: boolean;
  /** What to type, where there is typing. Default: words from the page's own lists. */
  words?: readonly string[];
  /** The size of the window, in CSS pixels. Default: 1024 by 768. */
  viewport?: { readonly width: number; readonly height: number };
  /** The names that `setup` gets as `level`. */
  levels?: readonly string[];
  /** Runs before the first script of each of the page's documents. */
  setup?(window: PageWindow, start: { readonly level: string; readonly seed: number }): void;
  /** Frames pass without input until this holds. Default: the page has loaded, and nothing is in flight. */
  ready?(window: PageWindow): unknown;
  /** What must be equal. Default: what the page draws, and its text. Turns on `local`. */
  observe?(window: PageWindow): State;
  /** Two ways to one result. Each gets a page of its own at the end of a case, and may be slow, be async or change it. */
  properties?: Readonly<Record<string, (window: PageWindow) => RuleResult | PromiseLike<RuleResult>>>;
  /** The fixed steps that the game has taken so far. With it, `pacing` also tries other refresh rates. */
  steps?(window: PageWindow): number;
  /** Takes a snapshot. With `loadInto`, turns on `restore`. */
  save?(window: PageWindow): Saved | PromiseLike<Saved>;
  /** Restores a save in place. */
  loadInto?(window: PageWindow, saved: Saved): unknown;
  /** Sources that you vouch for: `random` is seeded from the case's seed, and `clock` runs clocks by the frame. */
  hold?: readonly HoldName[];
}

/** Returns its argument: it is there for type inference alone. */
export function definePage<State = PagePicture, Saved = unknown>(
  page: Page<State, Saved>,
): Page<State, Saved> {
  return page;
}
