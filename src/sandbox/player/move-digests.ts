import type { Json } from '../../contract/case.ts';
import type { FrameRange } from '../../protocol/script.ts';
import type { Trace } from '../../protocol/trace.ts';
import { Digester } from '../../state/digester.ts';

const digester = new Digester();
const words = new Uint32Array(2);

function hashMove(move: Json): number {
  digester.write(move, words, 0);
  return words[0] as number;
}

/** Digests the set of allowed moves of each frame, so that a lost right shows even if no case uses it. */
export class MoveDigests {
  private readonly digests: Uint32Array;
  private readonly keep: FrameRange | undefined;
  private readonly kept: { frame: number; moves: readonly Json[] }[] = [];

  constructor(lastFrame: number, keep: FrameRange | undefined) {
    this.digests = new Uint32Array(2 * (lastFrame + 1));
    this.keep = keep;
  }

  add(frame: number, moves: readonly Json[]): void {
    const { digests, keep } = this;
    const hashes = new Set(moves.map(hashMove));
    let sum = 0;
    for (const hash of hashes) sum = (sum + hash) >>> 0;
    digests.set([sum, hashes.size + 1], 2 * frame);
    if (keep && frame >= keep.from && frame <= keep.to) this.kept.push({ frame, moves });
  }

  result(): Pick<Trace, 'moveDigests' | 'keptMoves'> {
    return { moveDigests: this.digests, ...(this.keep && { keptMoves: this.kept }) };
  }
}
