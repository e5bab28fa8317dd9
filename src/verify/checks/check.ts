import type { Case, InputSpan, Json } from '../../contract/case.ts';
import type { Reads, SimulationInfo } from '../../contract/validate.ts';
import type { Place } from '../../protocol/places.ts';
import type { ModeKind, PlayMode } from '../../protocol/play-modes.ts';
import type { Script } from '../../protocol/script.ts';
import type { CaseDraw, CaseNumber, CheckRandom } from '../generate/case-draw.ts';
import { fieldOf, type Shrinkable, shrinkList } from '../minimize.ts';
import type { RunnerTraits } from '../traits.ts';

/** A case, and how it is played. */
export type Play = Pick<Script, 'case' | 'mode' | 'seed'>;

/** How and where a case is played for the second time. */
export interface SecondRun {
  readonly mode: PlayMode;
  /** Absent: in the first run's process. */
  readonly place?: Place;
}

export interface Plan extends SecondRun {
  /** Replace the place's process with a fresh one, and have that play these first. */
  readonly renew?: readonly Play[];
  /** No other case uses its place, so the process is ended afterwards. */
  readonly once?: boolean;
  /** Where to play it if its place cannot be had. */
  readonly fallback?: Place;
  /** Both runs play this in place of the case, so it shares no first run with other plans. */
  readonly ownCase?: Case;
  /** It is one of many that each try a day, or something that the code names. */
  readonly sweep?: 'days' | 'named';
  /** It looks for one of the commonest faults, so even a slow game plays it in every case. */
  readonly isMain?: boolean;
  /** Play only this much of the case. */
  readonly frames?: number;
}

/** What a search knows of a case besides its draw. */
export interface CaseFacts {
  readonly frames: number;
  /** How many cases the first run's process has played before this one. */
  readonly played: number;
  readonly searchSeed: number;
  readonly info: SimulationInfo;
  readonly traits: RunnerTraits;
  readonly engines: readonly string[];
}

/** What a check knows when it plans the second runs of one case. */
export interface PlanContext extends CaseFacts, CaseDraw, CheckRandom {}

export interface FollowUpContext extends PlanContext {
  /** What the case's first run read from outside. */
  readonly reads: Reads;
  readonly todayMs: number;
  /** The dates that the code names, and the draws that its conditions ask for where this case has come. */
  readonly named: { readonly dates: readonly number[]; readonly draws: readonly number[] };
  /** Some lines that read a clock are held, and others may not be. */
  readonly holdsSomeClocks: boolean;
  /** True the first time that it is asked about this key in a search. */
  isFirst(key: string): boolean;
}

/** A check that can be played on another check's failing case, to see whether it fails there too. */
export type Control = 'repeat' | 'process' | 'local';

export interface Check {
  /** Seeds its random choices. No two checks share a number, and a released one never changes. */
  readonly stream: number;
  /** Checks whose failure would make this one fail too, so that its own differences prove nothing. */
  readonly controls: readonly Control[];
  /** Which experiments look for the cause: a key of `explainer` in `cause/diagnose.ts`. */
  readonly explainedBy: 'sources' | 'save' | 'pacing' | 'local' | 'view' | 'wire' | 'build';
  /** Its second run cannot tell on which line a call is made, so both runs hold each kind of source whole. */
  readonly holdsWholeKinds?: true;
  /** It also compares classes, functions and inherited fields. A load, or another build or engine, rightly changes those. */
  readonly comparesTypes?: true;
  /** For a check that runs only when asked for: how to ask. */
  readonly askWith?: string;
  /** What a simulation would need for it to run, and does not have: "save and load". */
  lacks?(info: SimulationInfo): string | undefined;
  plan(context: PlanContext): Plan[];
  /** More second runs, which vary what the game has been seen to read. Asked only if it has read something. */
  followUp?(context: FollowUpContext): Plan[];
}

/** What a report calls the two runs, and how it says the second was played. */
export type Wording = [expected: string, actual: string, secondRun: string];

/** A value inside a larger one. */
export interface Lens<Whole, Value> {
  read(whole: Whole): Value;
  write(whole: Whole, value: Value): Whole;
}

/** All that `verify/` knows of one way of playing a case. */
export interface ModeRules<Kind extends ModeKind, Mode = PlayMode<Kind>> {
  /** Nothing leaves the wording to the run's place. */
  describe(mode: Mode, played: Case): Wording | undefined;
  /** The frames at which it does something. Shrinking moves them along with the inputs. */
  marks(mode: Mode): readonly number[];
  /** A mark that `move` gives no frame has been cut off. */
  moveMarks(mode: Mode, move: (frame: number) => number | undefined): Mode;
  /** Tries simpler settings. `current` gives those of the smallest failing trial so far. */
  shrink(current: () => Shrinkable<Mode>, info: SimulationInfo): Promise<unknown>;
  /** The oldest version of the replay format whose readers play these settings as we do. Default: 1. */
  format?(mode: Mode): number;
  /** Its marks are saves. With `first run`, the first run takes them and the second goes on from them. */
  readonly savesIn?: 'first run' | 'second run';
  /** It cannot play a shorter case. */
  readonly minFrames?: number;
  /** A case that it plays beside the trial's own. */
  readonly otherCase?: Lens<Mode, Case>;
  /** The settings of another player, as whom it plays all or a part of the case. */
  otherLocal?(mode: Mode): Json | undefined;
  /** Inputs that it plays besides the case's. */
  otherInputs?(mode: Mode): Lens<Mode, readonly InputSpan[]>[];
  /** Optional hooks that these settings call, beyond those that the check always needs. */
  hooks?(mode: Mode): readonly string[];
}

/** For a mode that treats all frames alike. */
export const NO_MARKS = { marks: () => [], moveMarks: <Mode>(mode: Mode) => mode };

/** For a mode that is a list of frames, and needs at least one. */
export const listedMarks = <Kind extends 'saving' | 'viewed' | 'jittered'>(): Omit<
  ModeRules<Kind, { kind: Kind; frames: readonly number[] }>,
  'describe'
> => ({
  marks: (mode) => mode.frames,
  moveMarks: (mode, move) => ({ ...mode, frames: mode.frames.flatMap((frame) => move(frame) ?? []) }),
  shrink: (current) => shrinkList(() => fieldOf(current(), 'frames'), 1),
});

/** With up to this many levels, each one meets every variant of every check within the default search. */
export const PAIRED_LEVELS = 10;

export const isFirstOfLevel = ({ index, visit }: CaseNumber) => visit === 0 && index < PAIRED_LEVELS;

/** Starting a process is slow, so fresh ones are given to fewer and fewer cases. */
export function isZeroOrPowerOf(count: number, base: 4 | 16): boolean {
  return count === 0 || Number.isInteger(Math.log2(count) / Math.log2(base));
}
