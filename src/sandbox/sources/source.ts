import type { ReadKind } from '../../contract/validate.ts';
import type { CallSite } from '../../protocol/experiment.ts';
import type { SourceKind } from '../../protocol/source-kinds.ts';
import type { Method, Realm } from '../patching.ts';
import type { Clocks } from './clocks.ts';
import type { RareDraws } from './rare-draws.ts';

/** One call of a source. For a constructor, `real` makes the object. */
export interface Call {
  readonly real: Method;
  readonly self: unknown;
  readonly args: unknown[];
}

/** The present run's seeded draws and times, and its conditions. */
export interface Variation extends Supply {
  readonly clocks: Clocks;
  readonly rareDraws: RareDraws;
  /** Says which other machine this is. Absent on the real one. */
  readonly machine: number | undefined;
}

/** What the result of a call is made from: a hold, or a run's seed. */
export interface Supply {
  /** From 0 up to 1. */
  draw(): number;
  /** What `performance.now()` gives. */
  elapsedMs(): number;
  /** What `Date.now()` gives. */
  dateMs(): number;
}

/** Something that a game reads from outside itself, and whose results can differ between two runs. */
export interface Source<Result = unknown> {
  readonly kind: SourceKind;
  /** As a report calls it: `Math.random`. */
  readonly name: string;
  /** What a run notes that it has read, so that the search varies it. */
  readonly reads?: ReadKind;
  /** Its result in this run. Default: what `hold` makes from the run's seed for randomness and clocks, and else the real one. */
  vary?(variation: Variation, call: Call): Result;
  /** A result that is the same in every run, in every process. */
  hold(supply: Supply, own: Result, call: Call): Result;
  /** Its result depends on its arguments alone, so a call is known by those and not by where it is. */
  readonly pure?: boolean;
  /** What the receiver adds to the arguments. It is read before the call, which may change it. */
  subject?(self: never): unknown[];
  /** The result as data that can go to another process. Default: as it is. */
  pack?(result: Result): unknown;
  /** Makes this call come out as the packed one did. */
  unpack?(packed: unknown, own: Result, call: Call): Result;
}

/** A row of the table of sources: a source, and where it is. */
export interface SourceRow<Result = unknown> extends Source<Result> {
  /** The object that has it under the last word of its name, if this realm does. */
  owner(realm: Realm): object | undefined;
  /** Default: it is a method. */
  readonly access?: 'getter' | 'class';
  /** Whether this call reads the source. A class may have several rows, and the first that takes a call counts. */
  takes?(args: readonly unknown[], isNew: boolean): boolean;
}

/** Checks a row against its own type of result, which the table then forgets. */
export const row = <Result>(source: SourceRow<Result>) => source as SourceRow;

export const callReal = <Result>({ real, self, args }: Call) => real.apply(self, args) as Result;

/** Says where the results of sources come from, if not from the run's own conditions: a hold, or another run. */
export interface SourcePolicy {
  covers(kind: SourceKind): boolean;
  /** Passes on the result of a call that has just been made, or another in its place. `shown` tells it from others. */
  intercept<Result>(source: Source<Result>, call: Call, own: Result, shown: readonly unknown[]): Result;
  /** Gives what is called in the place of a callback that the game has left for later. */
  defer(name: string, callback: Method): Method;
  /** Whether it will put another result in the place of this call's, whatever that is. */
  replaces?(source: Pick<Source, 'kind' | 'name'>): boolean;
  /** Only while it looks for calls: hears of a sort whose comparator is not consistent. */
  readonly onFlaw?: ((name: string, flaw: NonNullable<CallSite['flaw']>) => void) | undefined;
}
