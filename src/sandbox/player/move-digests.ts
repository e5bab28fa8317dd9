import type { Json } from '../../contract/case.ts';
import type { FrameRange } from '../../protocol/script.ts';
import type { Trace } from '../../protocol/trace.ts';
import { saltedHash } from '../json.ts';

/** As with `sameJson`, the order of keys does not count. */
function hashJson(json: Json, salt: number): number {
  if (typeof json !== 'object' || json === null)
    return saltedHash(Object.is(json, -0) ? '-0' : JSON.stringify(json), salt);
  let sum = saltedHash(Array.isArray(json) ? '[' : '{', salt);
  for (const [key, field] of Object.entries(json)) sum += hashJson(field, saltedHash(key, salt));
  return saltedHash(String(sum), salt);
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
    const hashes = new Set(moves.map((move) => hashJson(move, 1)));
    let sum = 0;
    for (const hash of hashes) sum = (sum + hash) >>> 0;
    digests.set([sum, hashes.size + 1], 2 * frame);
    if (keep && frame >= keep.from && frame <= keep.to) this.kept.push({ frame, moves });
  }

  result(): Pick<Trace, 'moveDigests' | 'keptMoves'> {
    return { moveDigests: this.digests, ...(this.keep && { keptMoves: this.kept }) };
  }
}
