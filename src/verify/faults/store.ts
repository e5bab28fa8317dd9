import type { Counterexample } from '../trial/counterexample.ts';
import type { HeldInFailure, SavedFailure } from '../trial/saved-failure.ts';

export interface StoredFailure {
  readonly file: string;
  readonly saved: SavedFailure;
  /** Hears that it can no longer be played, and gives the warnings for that, in place of the usual one. */
  onNoVerdict?(why: string): string[];
}

/** Where failures are kept from one search to the next. */
export interface FailureStore {
  failures(): Promise<StoredFailure[]>;
  /** Gives the file's path. Rejects with a `Refusal` if it cannot be written. */
  saveFailure(counterexample: Counterexample, holding: HeldInFailure): Promise<string>;
}
