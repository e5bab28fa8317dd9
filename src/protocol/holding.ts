import type { HoldName } from '../contract/simulation.ts';
import type { FieldPath } from './experiment.ts';
import type { RunSeed } from './run-seed.ts';
import type { SourceKind } from './source-kinds.ts';

/** A line of the user's source or of a dependency, as reports name it. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

/** Also true if neither is known. */
export const isSameLine = (one?: Partial<SourceLine>, other?: Partial<SourceLine>) =>
  one?.file === other?.file && one?.line === other?.line;

/** A part of one line of the code as it runs. Columns count from 1, and `to` is not included. */
export interface CodeSpan extends SourceLine {
  readonly from: number;
  readonly to: number;
}

/** The calls of one function on one line. `Where` is a line for the verifier, and that line's spans for a sandbox. */
export interface HeldSource<Where = SourceLine> {
  readonly kind: SourceKind;
  /** `Math.random`. */
  readonly name: string;
  /** Absent for all calls of the kind, or for all of this name if engines differ in it. */
  readonly at?: Where;
  /** Only the calls that this line leads to. */
  readonly via?: Where;
  /** Seeds its random numbers, so that they do not depend on what other lines draw. */
  readonly stream?: number;
  /** This line is left alone, although its whole kind is held. */
  readonly isReleased?: true;
}

/** What gives the same values in every run of a process. */
export interface Holding<Where = SourceLine> {
  /** What the user vouches for. */
  readonly vouched: readonly HoldName[];
  /** The first that fits a call decides. */
  readonly sources: readonly HeldSource<Where>[];
  /** Each world evaluates the modules afresh. */
  readonly modules: boolean;
  /** The ids of the variables that worlds are known to share. Without `modules`, just these are put back for each world. */
  readonly variables?: readonly string[];
  /** A page plays on past an uncaught error, as it does in a browser. */
  readonly throws?: true;
  /** Fields that saves are known to lose, which every load gets back. `*` stands for any index. */
  readonly carried?: readonly FieldPath[];
  /** For what the game reads while it is imported. Without it, each process has another. */
  readonly importSeed?: RunSeed;
}

/** The date of frame 0 on a held clock. Golden replays that were recorded with `hold` depend on it. */
export const HELD_START_MS = Date.UTC(2030, 0, 15, 12);

export const NOTHING_HELD: Holding<never> = { vouched: [], sources: [], modules: false };

/** A player's browser holds no source, and plays on past an uncaught error. */
export const AS_PLAYED: Holding<never> = { ...NOTHING_HELD, throws: true };

export const holdsAnything = ({ vouched, sources, modules }: Holding<unknown>) =>
  modules || vouched.length + sources.length > 0;

export const wholeKind = (kind: SourceKind): HeldSource<never> => ({ kind, name: kind });

export function vouchingFor<Where>(holding: Holding<Where>, names: readonly HoldName[] = []): Holding<Where> {
  return { ...holding, vouched: [...new Set([...holding.vouched, ...names])].sort().reverse() };
}

/** An explorer has to be able to return to a state, also in a game whose faults are not known yet. */
export function forExploring<Where>(holding: Holding<Where>): Holding<Where> {
  return { ...holding, sources: [...holding.sources, wholeKind('ambient-random'), wholeKind('wall-clock')] };
}

/** Puts each line's spans in its place. */
export function withSpans(holding: Holding, spansOf: (line: SourceLine) => CodeSpan[]): Holding<CodeSpan[]> {
  const sources = holding.sources.map(({ at, via, ...rest }) => ({
    ...rest,
    ...(at && { at: spansOf(at) }),
    ...(via && { via: spansOf(via) }),
  }));
  return { ...holding, sources };
}
