import type { CheckName } from '../contract/simulation.ts';
import type { Crash } from '../protocol/trace.ts';

/** What a kind of runner does in its own way. `verify/` goes by these, and never asks which kind it has. */
export interface RunnerTraits {
  /** Its runs can be watched, and can take screenshots. */
  readonly hasScreen: boolean;
  /** The first frames, in which even a game that never moves may change its state. */
  readonly framesToAppear: number;
  /** A run can go on after the game has thrown, if that is held. */
  readonly playsPastThrows: boolean;
  /** A save can be loaded as another player. */
  readonly hasLateJoiners: boolean;
  /** Why a check is of no use on it. */
  readonly uselessChecks: Partial<Record<CheckName, string>>;
  /** The hooks that a check needs, where those are not a simulation's. */
  readonly neededHooks: Partial<Record<CheckName, string>>;
  /** What messages call the hooks that are not the user's own, whose names would mean nothing to them. */
  readonly hookNames: Partial<Record<Crash['hook'], string>>;
  /** Unless the user has set the time: the most seconds for a search with faults, and for exploring while a goal is unmet. */
  readonly usualSeconds: { readonly overall?: number; readonly forGoals?: number };
  /** Sentences whose advice depends on how the game is written. */
  readonly advice: Readonly<Record<'neverChanges' | 'ignoresInputs' | 'unsteady', string>>;
}
