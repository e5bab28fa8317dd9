import type { ReadKind, Reads } from '../../contract/validate.ts';
import { POSITION } from '../../protocol/position.ts';

/** Notes which kinds of source a run reads, so that the search varies those and spends little on the rest. */
export class ReadLog {
  /** How often a clock or randomness has been read, or a timer or async work begun. */
  ambientReads = 0;
  private readonly position: Int32Array;
  private reads: Reads = {};

  constructor(position: Int32Array) {
    this.position = position;
  }

  note(kind: ReadKind): void {
    if (kind === 'random' || kind === 'clock' || kind === 'date' || kind === 'timer' || kind === 'async')
      this.ambientReads++;
    this.reads[kind] ??= this.position[POSITION.frame] as number;
  }

  /** Gives what was read since the last call. The locale stays read, since games keep what it told them. */
  take(): Reads {
    const { reads } = this;
    this.reads = reads.locale === undefined ? {} : { locale: 0 };
    return reads;
  }
}
