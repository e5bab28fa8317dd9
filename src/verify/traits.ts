import type { Json } from '../contract/case.ts';
import type { CheckName } from '../contract/simulation.ts';
import type { Crash } from '../protocol/trace.ts';
import type { Cause } from './results/report.ts';

/** What a kind of runner does in its own way. `verify/` goes by these, and never asks which kind it has. */
export interface RunnerTraits {
  /** If not, no failure needs the runs before it, and a trial's two runs can be played side by side. */
  readonly worldsShareState: boolean;
  /** A world is given its case's seed. */
  readonly takesSeeds: boolean;
  /** The most attempts with other seeds, or at one candidate of shrinking that fails only sometimes. */
  readonly mostRetries: number;
  /** For a loop that waits for a clock, which never ends if only one of its two readings is held. A short wait slows a tab. */
  readonly hangWhenApartMs?: number;
  /** The share of the time for shrinking that a fault after the first gets. */
  readonly laterShrinkShare: number;
  /** A cause that was confirmed among others is looked for again in a case of its own. If not, all else is held there. */
  readonly explainsTwice: boolean;
  /** Of the hundreds of runs that each try one day or one rare draw, one in this many is played. */
  readonly sweepEvery: number;
  /** Its runs can be watched, and can take screenshots. */
  readonly hasScreen: boolean;
  /** The first frames, in which even a game that never moves may change its state. */
  readonly framesToAppear: number;
  /** A run can go on after the game has thrown, if that is held. */
  readonly playsPastThrows: boolean;
  /** What differs between its players is their window, and not settings that `create` is given. */
  readonly localIsWindow: boolean;
  /** A save can be loaded in a process that has played nothing. */
  readonly loadsSavesAfresh: boolean;
  /** It decides in which order async work ends, also in a run that chooses none. */
  readonly ordersAsyncWork: boolean;
  /** It says just where a game hangs, without being told that a hang is coming. */
  readonly locatesHangs: boolean;
  /** An input that any of its games takes. */
  readonly idleInput?: Json;
  /** Why it cannot be played on the default engine, if so. */
  readonly whyNoDefaultEngine?: string;
  /** The words for these causes, where experiments can say no more of them on this runner. */
  readonly causeWords: Partial<Record<'variableStep' | 'hiddenState', Pick<Cause, 'summary' | 'fix'>>>;
  /** Why a check is of no use on it. */
  readonly uselessChecks: Partial<Record<CheckName, string>>;
  /** The hooks that a check needs, where those are not a simulation's. */
  readonly neededHooks: Partial<Record<CheckName, string>>;
  /** What messages call the hooks that are not the user's own, whose names would mean nothing to them. */
  readonly hookNames: Partial<Record<Crash['hook'], string>>;
  /** Unless the user has set the time, exploring may go on this long while a goal is unmet. */
  readonly secondsForGoals?: number;
  /** Sentences whose advice depends on how the game is written. */
  readonly advice: Readonly<Record<'neverChanges' | 'ignoresInputs' | 'unsteady', string>>;
}
