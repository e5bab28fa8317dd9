import type { Json } from '../../contract/case.ts';
import type { Simulation } from '../../contract/simulation.ts';
import type { Reads } from '../../contract/validate.ts';
import type { PageNotes } from '../../protocol/page.ts';
import type { Conditions } from '../../protocol/play-modes.ts';
import type { RunSeed } from '../../protocol/run-seed.ts';
import type { Script } from '../../protocol/script.ts';
import type { Digester } from '../../state/digester.ts';
import type { Probes } from '../probes/probes.ts';

/** What a run controls of the engine around the game. */
export interface Runtime {
  /** A world is about to be made, or to go back to an earlier frame. Held sources go by the first two, and others by `seed`. */
  beginRun(caseSeed: number, stepMs: number, seed?: RunSeed): void;
  /** Only if timers go by the frame: fires those that are due, and says whether there were any. */
  readonly fireFrameTimers?: (() => boolean) | undefined;
  /** Varies clocks, randomness and async work until called with `undefined`. */
  setConditions(conditions: Conditions | undefined): void;
  /** What the game has read from outside since the last call. */
  takeReads(): Reads;
  /** Grows whenever the game reads a clock or draws a random number. */
  countAmbientReads(): number;
  /** Resolves after the event loop has had a turn. */
  nextTurn(): Promise<void>;
  /** Fires the timers that are due and lets the event loop turn. */
  turn(): Promise<void>;
  /** Throws what was thrown outside any hook since the last call, if anything was. */
  rethrowStray(): void;
  /** Gives nothing for a save that is not plain data. */
  packSave(saved: unknown): Uint8Array | undefined;
  unpackSave(bytes: Uint8Array): unknown;
}

/** Leaves this process's clocks and timers alone, and sends no save anywhere. */
export const UNPATCHED: Runtime = {
  beginRun() {},
  setConditions() {},
  takeReads: () => ({}),
  countAmbientReads: () => 0,
  nextTurn: () => Promise.resolve(),
  turn: () => Promise.resolve(),
  rethrowStray() {},
  packSave: () => undefined,
  unpackSave: () => undefined,
};

/** What a run can ask of a page besides its simulation's hooks. */
export interface PageHooks {
  /** Added to the timestamps of its animation frames. */
  stampShiftMs: number;
  /** It may have looked at one of those. */
  readonly hasGivenStamp: boolean;
  /** A file is late or has just come out of order, so what it draws may rightly differ. */
  readonly isHealing: boolean;
  hasUsualSize(local: unknown): boolean;
  /** A copy of its own variables, if its state is what it draws. */
  variables(): unknown;
  begin(script: Script): void;
  /** `play again` if the page has noticed a shortcut, as by reading pixels that were not painted. */
  end(): PageNotes | 'play again';
  /** The two halves of a step. */
  press(input: unknown): Promise<void>;
  display(elapsedMs: number): Promise<void>;
  /** Takes the screen and the variables, if the script wants those of this frame. */
  noteFrame(): Promise<void>;
  /** The fixed steps that it has taken, if its definition says. */
  steps(): number | undefined;
  /** What an explorer should look at in this state. */
  guide(state: unknown): unknown;
}

/** A loaded simulation, and everything that playing it takes. */
export interface LoadedGame {
  readonly simulation: Simulation;
  /** For a case that names no `local`. */
  readonly usualLocal?: Json | undefined;
  readonly makesSymbols?: boolean | undefined;
  readonly digester: Digester;
  /** For saves, to which `ignore` does not apply. */
  readonly saveDigester: Digester;
  readonly runtime: Runtime;
  readonly position: Int32Array;
  /** The real date, to a fraction of a millisecond. */
  nowMs(): number;
  /** The counters of the user's code. */
  readonly hits?: Uint8Array;
  /** Called whenever the position changes, where no other thread can read it. */
  readonly heartbeat?: (() => void) | undefined;
  readonly probes?: Probes | undefined;
  readonly page?: PageHooks | undefined;
}
