import type { Counterexample } from '../trial/counterexample.ts';
import type { HeldInFailure, SavedFailure } from '../trial/saved-failure.ts';

/** Where failures are kept from one search to the next. */
export interface FailureStore {
  failures(): Promise<{ file: string; saved: SavedFailure }[]>;
  /** Gives the file's path. Rejects with a `Refusal` if it cannot be written. */
  saveFailure(counterexample: Counterexample, holding: HeldInFailure): Promise<string>;
}
