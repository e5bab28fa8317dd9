/** The blocks of the user's code that have run in this process. Empty if the bundle has no counters. */
export class Coverage {
  /** The game sets a block's element to 1 whenever that block runs. */
  readonly hits: Uint8Array;
  private readonly pending: number[];

  constructor(hits: Uint8Array = new Uint8Array(0)) {
    this.hits = hits;
    this.pending = Array.from(hits.keys());
  }

  /** The blocks that are set, and that no earlier call gave. */
  takeNew(): number[] {
    const { hits, pending } = this;
    const taken: number[] = [];
    let kept = 0;
    for (let index = 0; index < pending.length; index++) {
      const block = pending[index] as number;
      if (hits[block]) taken.push(block);
      else pending[kept++] = block;
    }
    pending.length = kept;
    return taken;
  }
}
