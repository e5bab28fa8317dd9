import type { CallSite } from '../../protocol/experiment.ts';
import type { CallMarks } from '../sources/call-marks.ts';

const BUSY_CALLS = 200;

/**
 * Spares a stack for a marked call that is made hundreds of times in one frame, as for terrain or for noise in a sound.
 * Its later calls in that frame count as made from the same site. Their line is right, and only their callers may not be.
 */
export class BusyCalls {
  readonly takeMark: () => number;
  private readonly marks: CallMarks;
  private byMark: ({ frame: number; calls: number; site: CallSite } | undefined)[] = [];

  constructor(marks: CallMarks) {
    this.marks = marks;
    this.takeMark = marks.reader();
  }

  siteOf(mark: number, frame: number): CallSite | undefined {
    const known = this.byMark[mark];
    return known?.frame === frame && known.calls >= BUSY_CALLS ? known.site : undefined;
  }

  note(mark: number, frame: number, site: CallSite): void {
    if (mark === 0 || !this.marks.isIn(site.stack)) return;
    const known = this.byMark[mark];
    this.byMark[mark] = { frame, calls: known?.frame === frame ? known.calls + 1 : 1, site };
  }

  clear(): void {
    this.byMark = [];
  }
}
