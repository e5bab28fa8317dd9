import type { Json } from '../contract/case.ts';

/** How a case chooses among the allowed moves. `sandbox/player/choose.ts` says what each does. */
export const MOVE_STYLES = ['uniform', 'by kind', 'some kinds', 'favourites', 'least played'] as const;

export interface MoveStyle {
  readonly name: (typeof MOVE_STYLES)[number];
  /** A uint32 that decides which moves it favours. */
  readonly salt: number;
}

/** Asks for the run that settles a case before it is checked. That run is never compared. */
export interface Preparation {
  /** With a style, the moves are chosen, and the case's inputs only say how many. */
  readonly style?: MoveStyle;
  /** For `moves`, or an `input` that is a function: two random numbers for each frame, for its move and for another. */
  readonly draws: Uint32Array;
  /** Choose the move that makes this frame, but do not play it. The world is not disposed of. */
  readonly stopAt?: number;
}

/** What that run found, however it ended. */
export interface Prepared {
  /** Up to `done`, to the last allowed move, or to the step that threw. */
  readonly frames: number;
  /** Each move once. */
  readonly moves: readonly Json[];
  /** For each frame from 0, as indices into `moves`: the move that was chosen in it, if any were chosen. */
  readonly chosen: Uint32Array;
  /** Likewise, another move that was allowed in it, or the same if there was only one. */
  readonly others: Uint32Array;
  /** The goals that it reached, each with the first frame. */
  readonly goals: readonly (readonly [name: string, frame: number])[];
}
