import type { Case, CaseStart, InputSpan, Json } from '../contract/case.ts';

/** All that an explorer is told when it starts. The same setup and the same rounds give the same finds. */
export interface ExplorerSetup {
  /** Seeds its random choices. */
  readonly seed: number;
  /** The worlds to explore first, in this order. */
  readonly starts: readonly CaseStart[];
  /** The input that means idling. A game with `moves` has none. */
  readonly idle: Json;
  /** What checked cases have reached already, and so is not new. */
  readonly ranBlocks: readonly number[];
  readonly reachedGoals: readonly string[];
  /** The blocks that play may yet reach, and those of them that read randomness, a clock or the locale. */
  readonly wantedBlocks: readonly number[];
  readonly sourceBlocks: readonly number[];
  /** Each is an `else` that is not written, and so is no code to look for. */
  readonly emptyBlocks?: readonly number[];
  readonly playsLongCases: boolean;
  /** Never go back to a state by a checkpoint or by `load`. */
  readonly replaysOnly: boolean;
}

export interface RoundRequest {
  readonly setup?: ExplorerSetup;
  /** More samples of `input`. */
  readonly inputs: readonly Json[];
  /** Cases to go on from, which have been checked already. */
  readonly known: readonly Case[];
  /** The round ends after about this much counted work, in units of reading one field. With 0 it only gives what it has held back. */
  readonly work: number;
  /** Or after this long, and then there can be no further round. */
  readonly timeMs: number;
  /** Ends just before this step of this run, with that run's case as the only find. */
  readonly stopAt?: { readonly run: number; readonly frame: number };
}

/** A case that reached something new. */
export interface Find {
  readonly case: Case;
  /** The frames at which it did so. */
  readonly moments: readonly number[];
  /** It is checked even if the time has just run out: new code, a goal, a broken invariant, a throw. */
  readonly isUrgent: boolean;
  /** Some of it is code that had never run. */
  readonly hasNewCode: boolean;
  /** The last thing that it reached, for people: "keys.length = 3". */
  readonly news: string;
}

export interface Round {
  readonly finds: readonly Find[];
  /** These four count from the explorer's start. `frames` includes those that were replayed. */
  readonly work: number;
  readonly frames: number;
  readonly workAtLastNews: number;
  /** When its cells last became more by a part worth speaking of. */
  readonly workAtLastGrowth: number;
  /** The most important of what is still unreached. A target is a goal, or a block that reads a source. */
  readonly unreached: 'a start' | 'a target' | 'code' | 'nothing';
  /** Why this process should explore no further, if so. */
  readonly ending?: 'time' | 'memory' | 'broken';
}

/** What one case reaches, in terms that mean the same for every case. */
export interface Survey {
  /** Each block that runs, and about the frame in which it first does. */
  readonly blocks: readonly (readonly [block: number, frame: number])[];
  /** Goals, and the labels that slow fields held. */
  readonly reached: readonly string[];
  /** The most of each slow field, and of its negative. */
  readonly extremes: readonly (readonly [name: string, value: number])[];
}

export interface ShortcutRequest
  extends Pick<RoundRequest, 'inputs' | 'timeMs'>,
    Pick<ExplorerSetup, 'idle'> {
  readonly case: Case;
}

/** Inputs that come to the same code as the first `replaces` frames of a case do, in far fewer. */
export interface Shortcut {
  readonly inputs: readonly InputSpan[];
  readonly replaces: number;
}

export type ExploreRequest =
  | ({ readonly type: 'shortcut' } & ShortcutRequest)
  | { readonly type: 'explore'; readonly round: RoundRequest }
  | { readonly type: 'survey'; readonly case: Case };

/** An explorer in a process of its own. */
export interface ExplorerProcess {
  /** If the game takes the process down, says in which run and frame. */
  round(request: RoundRequest): Promise<Round | { readonly lostAt: NonNullable<RoundRequest['stopAt']> }>;
  /** Nothing if the case cannot be played to its end. */
  survey(played: Case): Promise<Survey | undefined>;
  shortcut(request: ShortcutRequest): Promise<Shortcut | undefined>;
  close(): Promise<void>;
}
