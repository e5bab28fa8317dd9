import type { Case, Json } from '../contract/case.ts';
import type { Script } from './script.ts';
import type { Trace } from './trace.ts';

/** Somewhere that has a simulation loaded and plays whole cases of it, one at a time. */
export interface Runner {
  /** A game that misbehaves shows in the trace's `ending`. Rejects only with a `Refusal`, or when aborted. */
  play(script: Script): Promise<Trace>;
  /** Together, which is quicker. If the game takes a process down, the run that did so has a trace, and others may have none. */
  playAll(scripts: readonly Script[]): Promise<(Trace | undefined)[]>;
  close(): Promise<void>;
}

/** The same runner, which plays each script as `change` gives it. */
export function withScripts(runner: Runner, change: (script: Script) => Script): Runner {
  return {
    play: (script) => runner.play(change(script)),
    playAll: (scripts) => runner.playAll(scripts.map(change)),
    close: () => runner.close(),
  };
}

/** Values drawn from a simulation's arbitraries. Equal inputs are one object. */
export interface Samples {
  readonly inputs: readonly Json[];
  readonly levels: readonly string[];
  /** `levels` is the simulation's own list, and no sample. */
  readonly listsLevels: boolean;
  /** Of `local`, if the simulation has one. The usual one comes first. */
  readonly locals?: readonly Json[];
  /** More samples would bring nothing new. */
  readonly exhaustive: boolean;
  /** As in a trace: arbitraries are the user's code too. */
  readonly newBlocks?: readonly number[];
}

export interface NamedCase {
  readonly name: string;
  readonly case: Case;
}

/** Draws from a simulation's arbitraries, which live where the game does. */
export interface Sampler {
  sample(seed: number): Promise<Samples>;
  idle(): Promise<Json>;
  examples(): Promise<NamedCase[]>;
  simplerInputs(input: Json): Promise<Json[]>;
  simplerLevels(level: string): Promise<string[]>;
  /** The first `local` that is listed, or the simplest that is generated. */
  usualLocal(): Promise<Json | undefined>;
  /** Those of these values that `local` is known to allow. */
  allowedLocals(candidates: readonly Json[]): Promise<Json[]>;
}
