import type { Json } from '../contract/case.ts';
import type { SimulationInfo } from '../contract/validate.ts';
import type { Experiment } from './experiment.ts';
import type { ExploreRequest } from './exploration.ts';
import type { CodeSpan, Holding } from './holding.ts';
import type { PackedScripts } from './packed-scripts.ts';
import type { PageSetup } from './page.ts';
import type { Conditions } from './play-modes.ts';
import type { BatchPosition } from './position.ts';
import type { Sampler } from './runner.ts';
import type { ProbeSet } from './source-kinds.ts';
import type { Crash } from './trace.ts';

export interface LoadRequest {
  readonly type: 'load';
  readonly importedUnder?: Conditions | undefined;
  readonly probes?: readonly ProbeSet[] | undefined;
  readonly holding?: Holding<CodeSpan[]> | undefined;
  /** What to hold equal during the import. */
  readonly experiment?: Experiment | undefined;
  readonly page?: PageSetup;
  /** For a case that names no `local`. Only a process that samples can tell this from an arbitrary. */
  readonly usualLocal?: Json | undefined;
  /** The game's own code makes symbols, so its objects may have fields under them. */
  readonly makesSymbols?: boolean;
}

export interface PlayRequest {
  readonly type: 'play';
  readonly packed: PackedScripts;
}

export type Loaded = { readonly info: SimulationInfo } | { readonly crash: Crash };

export type Request =
  | LoadRequest
  | PlayRequest
  | ExploreRequest
  | { readonly type: 'sample'; readonly method: keyof Sampler; readonly argument: unknown }
  | { readonly type: 'locale' }
  | { readonly type: 'controls' };

/** What any process sends back. A request gets one `answer` or `refusal`, and only then is the next one sent. */
export type Message =
  | { readonly type: 'answer'; readonly value: unknown }
  | { readonly type: 'refusal'; readonly text: string }
  /** `newBlocks` have run since the last one. They are all that is left of a run that takes the process down. */
  | {
      readonly type: 'heartbeat';
      readonly position: BatchPosition;
      readonly newBlocks?: readonly number[] | undefined;
    }
  /** The process cannot go on, and is to be ended. */
  | { readonly type: 'hung' | 'fatal'; readonly text: string; readonly stack?: string | undefined };

/** A pipe for lines of messages alone, since the game may print anything on the standard ones. */
export const MESSAGE_FD = 3;

export const noAnswerIn = (ms: number) => `no answer in ${ms / 1000} s`;

export async function answer(work: () => unknown): Promise<Message> {
  try {
    return { type: 'answer', value: await work() };
  } catch (error) {
    // By name, since on another engine the game's bundle has its own copy of the class.
    if (error instanceof Error && error.name === 'Refusal') return { type: 'refusal', text: error.message };
    throw error;
  }
}
