import { type Crash, HOOKS, type Hook } from './trace.ts';

/** Slots of the words that say where the game is. Another thread can read them while the game is stuck. */
export const POSITION = {
  /** Goes up with each call of a hook. */
  count: 0,
  hook: 1,
  frame: 2,
  aside: 3,
  hangMs: 4,
  script: 5,
  /** Goes up while the sandbox keeps a hook waiting, which is no hang of the game's. */
  waits: 6,
  words: 7,
} as const;

/** In the `hook` slot between runs. */
export const IDLE = -1;

export const HOOK_CODES = Object.fromEntries(HOOKS.map((hook, code) => [hook, code])) as Record<Hook, number>;

export type Position = Pick<Crash, 'hook' | 'frame' | 'aside'>;

export function readPosition(position: ArrayLike<number>): Position {
  return {
    hook: HOOKS[position[POSITION.hook] as number] ?? 'timer',
    frame: position[POSITION.frame] as number,
    aside: position[POSITION.aside] === 1,
  };
}

/** A position, and which of the scripts that were sent together it is in. */
export interface BatchPosition extends Position {
  readonly script: number;
}

export function readBatchPosition(position: ArrayLike<number>): BatchPosition {
  return { ...readPosition(position), script: position[POSITION.script] as number };
}
