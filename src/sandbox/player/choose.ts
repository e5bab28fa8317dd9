import type { Json } from '../../contract/case.ts';
import type { MoveStyle } from '../../protocol/preparation.ts';
import { jsonKey, saltedHash } from '../json.ts';

/** A move, and the text by which it is known. */
export interface KeyedMove {
  readonly move: Json;
  readonly key: string;
}

/** In an order of our own, so that the order in which a game lists its moves decides nothing. */
export function keyMoves(moves: readonly Json[]): KeyedMove[] {
  return moves
    .map((move) => ({ move, key: jsonKey(move) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
}

/** Moves that differ only in their numbers are of one kind. */
const kindOfMove = (key: string) => key.replace(/-?\d[\d.]*/g, '');

const fractionOf = (text: string, salt: number) => saltedHash(text, salt) / 2 ** 32;

/** Chooses one case's moves. An even choice alone would resign early, or hardly ever end a turn. */
export class MoveChooser {
  private readonly style: MoveStyle;
  private readonly timesPlayed = new Map<string, number>();

  constructor(style: MoveStyle) {
    this.style = style;
  }

  private weigh(keys: readonly string[]): number[] {
    const { name, salt } = this.style;
    switch (name) {
      case 'uniform':
        return keys.map(() => 1);
      case 'by kind': {
        const kinds = keys.map(kindOfMove);
        const sizes = new Map<string, number>();
        for (const kind of kinds) sizes.set(kind, (sizes.get(kind) ?? 0) + 1);
        return kinds.map((kind) => 1 / (sizes.get(kind) as number));
      }
      case 'some kinds':
        return keys.map((key) => (fractionOf(kindOfMove(key), salt) < 0.5 ? 1 : 1e-4));
      case 'favourites':
        return keys.map((key) => 1 << Math.floor(12 * fractionOf(key, salt)));
      case 'least played':
        return keys.map((key) => 1 / (1 + 9 * (this.timesPlayed.get(key) ?? 0)));
    }
  }

  /** `draw` is a random uint32, and `allowed` is not empty. */
  choose(allowed: readonly KeyedMove[], draw: number): KeyedMove {
    const weights = this.weigh(allowed.map(({ key }) => key));
    let left = (draw / 2 ** 32) * weights.reduce((sum, weight) => sum + weight);
    let at = 0;
    for (; at < weights.length - 1 && left >= (weights[at] as number); at++) left -= weights[at] as number;
    const chosen = allowed[at] as KeyedMove;
    this.timesPlayed.set(chosen.key, (this.timesPlayed.get(chosen.key) ?? 0) + 1);
    return chosen;
  }
}
