import type { Case } from '../../contract/case.ts';
import type { CaseDraw } from '../generate/case-draw.ts';
import type { CaseTime } from './cost.ts';

export interface DrawnCase extends CaseTime {
  readonly case: Case;
  readonly draw: CaseDraw;
  /** Its place in this search, from 0. */
  readonly ordinal: number;
  /** Only those that are `generated` count as cases. One that is `brief` is only there to play its level or its seed. */
  readonly kind: 'generated' | 'brief' | 'explored';
  /** It is played past the search's time, only to see what lies behind its fault. */
  readonly isLate?: boolean;
}

export interface CheckedCase {
  readonly drawn: DrawnCase;
  /** The time ran out before it was compared to its end. */
  readonly isCut: boolean;
}

/** The ordinal of the first explored case. A generated case that fails in the same way is reported before any of them. */
export const FIRST_EXPLORED = 2 ** 32;

/** Where a search gets its cases. */
export interface CaseProvider {
  /**
   * Up to `count` cases for the worker with this number. None ends its work. Several workers may ask at once.
   * `isWanted` says whether the case with an ordinal, or one after all others, could still show something.
   */
  next(count: number, isWanted: (ordinal?: number) => boolean, lane: number): Promise<DrawnCase[]>;
  /** How many more cases it is known to have. */
  readonly left: number;
  observe?(checked: CheckedCase): void;
}
