import type { Json } from '../../contract/case.ts';
import type { Preparation } from '../../protocol/preparation.ts';
import { jsonKey } from '../json.ts';
import { isThenable } from '../thenable.ts';
import { type KeyedMove, keyMoves, MoveChooser } from './choose.ts';
import { copyJson } from './inputs.ts';
import type { Playback } from './playback.ts';

/** Numbers each move, so that it is sent and kept only once. */
class MoveTable {
  readonly moves: Json[] = [];
  private readonly indices = new Map<string, number>();

  indexOf({ move, key }: KeyedMove): number {
    if (!this.indices.has(key)) this.indices.set(key, this.moves.push(move) - 1);
    return this.indices.get(key) as number;
  }
}

function otherThan(key: string | undefined, allowed: readonly KeyedMove[], draw: number): KeyedMove {
  const others = allowed.filter((move) => move.key !== key);
  return (others[draw % others.length] ?? allowed[0]) as KeyedMove;
}

/** Plays a case to find where it ends, which goals it reaches and, given a style, what its inputs are. */
export async function playPreparing(
  playback: Playback,
  { style, draws, stopAt }: Preparation,
): Promise<undefined> {
  const { hooks } = playback;
  const chooser = style && new MoveChooser(style);
  const table = new MoveTable();
  const chosen: number[] = [];
  const others: number[] = [];

  /** Nothing at the end of the case. */
  function nextInput(world: unknown): { input: Json; allowed?: Json[] } | undefined {
    const { frame } = playback;
    let input = frame < playback.lastFrame ? playback.inputs.next() : undefined;
    if (chooser && !hooks.hasMoves && input !== undefined) {
      const move = hooks.input(world, draws[2 * frame] as number);
      chosen.push(table.indexOf({ move, key: jsonKey(move) }));
      input = copyJson(move);
    }
    if (!hooks.hasMoves) return input === undefined ? undefined : { input };
    const allowed = hooks.moves(world);
    const keyed = keyMoves(allowed);
    if (chooser && keyed.length === 0) return undefined;
    if (chooser && input !== undefined) {
      const choice = chooser.choose(keyed, draws[2 * frame] as number);
      chosen.push(table.indexOf(choice));
      input = copyJson(choice.move);
    }
    if (keyed.length > 0) {
      const key = input === undefined ? undefined : jsonKey(input);
      others.push(table.indexOf(otherThan(key, keyed, draws[2 * frame + 1] as number)));
    }
    return input === undefined ? undefined : { input, allowed };
  }

  try {
    const { world } = await playback.create();
    for (;;) {
      if (hooks.asksOfState) hooks.noteFrame(playback.observe(world));
      const next = hooks.isOver ? undefined : nextInput(world);
      if (!next) return;
      playback.frame++;
      playback.cutIfLate();
      hooks.demand(world, next.input, next.allowed);
      if (playback.frame === stopAt) return playback.abandonWorlds();
      const result = playback.step(world, next.input);
      if (isThenable(result)) await result;
    }
  } finally {
    playback.notes.prepared = {
      frames: playback.frame - Number(hooks.stopped !== undefined),
      moves: table.moves,
      chosen: Uint32Array.from(chosen),
      others: Uint32Array.from(others),
      goals: [...hooks.goalFrames],
    };
  }
}

/** Plays a case as a side timeline is played, and notes which of its inputs that skips. */
export async function playSkipping(playback: Playback): Promise<undefined> {
  const skipped: number[] = [];
  playback.notes.skipped = skipped;
  const { world } = await playback.create();
  while (playback.frame < playback.lastFrame) {
    playback.frame++;
    const input = playback.inputs.next();
    if (playback.hooks.allows(world, input)) await playback.step(world, input);
    else skipped.push(playback.frame);
  }
}
