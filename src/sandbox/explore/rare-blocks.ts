import { Cell } from './archive.ts';
import type { Branch } from './path.ts';

/** A block that has run this often is no longer watched. */
const COMMON = 24;
/** A scan costs a unit of work for each so many blocks, and is left out of some reads to stay cheap. */
const BLOCKS_PER_WORK = 8;
const MOST_WORK_PER_READ = 32;

/** Watches the blocks of the user's code that seldom run, and keeps a way to each. */
export class RareBlocks {
  /** The latest state in which each block ran, for those that blind play did not make common. */
  readonly cells: Cell[] = [];
  work = 0;
  private readonly hits: Uint8Array;
  private readonly watched: number[];
  private readonly counts: Uint8Array;
  private readonly cellOf = new Map<number, Cell>();
  private readonly target: number | undefined;
  private skipped = 0;

  constructor(hits: Uint8Array, target: number | undefined, empty: ReadonlySet<number>) {
    this.target = target;
    this.hits = hits;
    this.watched = Array.from(hits.keys()).filter((block) => !empty.has(block));
    this.counts = new Uint8Array(hits.length);
  }

  /** Forgets what has run since the last scan. */
  clear(): void {
    this.hits.fill(0);
    this.work += this.hits.length >> 8;
  }

  get isDue(): boolean {
    return ++this.skipped * MOST_WORK_PER_READ * BLOCKS_PER_WORK > this.watched.length;
  }

  /** Calls `onFirst` for each block that has run for the first time, and for the target whenever it has. */
  scan(branch: Branch, frame: number, onFirst: (block: number) => void): void {
    const { hits, watched, counts } = this;
    this.skipped = 0;
    this.work += watched.length / BLOCKS_PER_WORK;
    for (let at = watched.length - 1; at >= 0; at--) {
      const block = watched[at] as number;
      if (hits[block] === 0) continue;
      hits[block] = 0;
      if (block === this.target) {
        onFirst(block);
        continue;
      }
      const count = (counts[block] as number) + 1;
      counts[block] = count;
      if (count === COMMON) watched.splice(at, 1);
      const cell = this.cellOf.get(block);
      if (cell && frame < 1.25 * cell.frame) Object.assign(cell, { branch, frame });
      else if (!cell) {
        this.cellOf.set(block, new Cell(undefined, branch, frame, 0));
        this.cells.push(this.cellOf.get(block) as Cell);
        onFirst(block);
      }
    }
  }

  /** Call when the calibration ends. */
  dropCommon(): void {
    const rare = [...this.cellOf].filter(([block]) => (this.counts[block] as number) < COMMON / 4);
    this.cells.splice(0, Infinity, ...rare.map(([, cell]) => cell));
  }
}
