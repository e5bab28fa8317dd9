import type { Snapshot } from '../state/stored.ts';
import type { StackFrame } from './experiment.ts';

/** A page's `local`: its window. */
export type WindowSettings = { readonly width: number; readonly height: number; readonly pixelRatio: number };

/** What a page's scripts get in the place of `top`, which no script can replace. It is as long, so that no column moves. */
export const TOP_GLOBAL = 't$p';

/** The first script of every document calls this function of the window around it. */
export const ATTACH_GLOBAL = '__helioAttach';

/** Each of the user's scripts hands this function a way to read its top-level variables. */
export const VARIABLES_GLOBAL = '__helioVariables';

/** Says that what a request asks for is going to be run. */
export const WORKER_SCRIPT_HEADER = 'helio-script';

/** The module that a definition's hooks are in. */
export const DEFINITION_PATH = '/.helio/definition.js';

/** What a tab has to know in order to load a page. */
export interface PageSetup {
  /** From the root of the site, with any query. */
  readonly path: string;
  /** The document, to be written into an empty frame. That takes a tenth of the time of going to it. */
  readonly markup: string;
  readonly hasDefinition: boolean;
  /** How many counters its scripts have. */
  readonly blocks: number;
  /** It hangs in its first frames, so a tab's warm-up must not play those. */
  readonly hangsEarly: boolean;
}

export type InputKind = 'keys' | 'pointer' | 'touch' | 'wheel' | 'hiding' | 'focus' | 'typing';

/** What a page listens for once it is ready, from which its inputs are made. */
export interface PageControls {
  readonly hears: Readonly<Record<InputKind, boolean>>;
  /** Its largest canvas, or else its window. */
  readonly area: { readonly x: number; readonly y: number; readonly width: number; readonly height: number };
  /** The names of what can be clicked. */
  readonly buttons: readonly string[];
}

/** Pictures to take of a run. Only Chromium can picture more of a page than its largest canvas. */
export interface ScreenRequest {
  readonly frames: readonly number[];
  readonly of: 'page' | 'canvas';
}

export interface Screen {
  readonly frame: number;
  /** In base64. */
  readonly png: string;
}

/** How a run is played for a person to watch. */
export interface Showing {
  readonly title: string;
  /** Stop in the debugger just before this frame is made. */
  readonly pauseAt?: number | undefined;
}

/** Where a page first did not play as its recording has it: what it drew, its document, or the want of a timer or an event's target. */
export interface TapeMismatch {
  readonly frame: number;
  readonly what: 'draws' | 'text' | 'timer' | 'event';
}

/** What a page's run brings back besides the digests. */
export interface PageNotes {
  readonly screens: readonly Screen[];
  readonly mismatch?: TapeMismatch | undefined;
  /** For a run that `findsTimestampReads`: the stacks, each once. */
  readonly timestampReads: readonly (readonly StackFrame[])[];
  /** The page's own variables in the frames whose states are kept, if its state is what it draws. */
  readonly variables: readonly { readonly frame: number; readonly state: Snapshot }[];
}
