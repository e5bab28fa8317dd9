// What a page's recording holds. docs/reference/replay-format.md describes the same as a file.

type Data = null | boolean | number | string | readonly Data[] | { readonly [key: string]: Data };

/** The window, a node by its place under the document, or another object by the order in which the page listened to it. */
export type TargetName = 'window' | readonly number[] | number;

/** One time that the browser called the page, with all that the page then read. It has at most one of the first five keys. */
export type Task = {
  /** An animation frame, whose timestamp is so many microseconds before the task. */
  readonly frame?: number;
  /** These three count from 1, in the order in which the page set or started them. */
  readonly timer?: number;
  readonly observer?: number;
  readonly file?: number;
  /** The type of an event. */
  readonly event?: string;
  /** The microseconds since the task before. */
  readonly after: number;
  readonly on?: TargetName;
  /** The fields of an event, or what else the page was called with. */
  readonly with?: { readonly [key: string]: Data };
  /** For a file: the name of the error that it ended with. */
  readonly failed?: string;
  /** Three items for each value that has changed: its source, how often this task had read that before, and the value. */
  readonly reads?: readonly Data[];
  /** Hashes of what the task before drew, and of the document as it left it. */
  readonly drawn?: number;
  readonly text?: number;
};

/** What a server answered to one request. */
export type ServerAnswer = { readonly status: number; readonly json?: string };

/** A source whose kind is `input` is part of what the player did, such as the size of the window. */
export type TapedSource = readonly [kind: string, name: string];

/** How a world begins that plays a recording, and what it takes from that. */
export type TapeStart = {
  /** The query and the hash. */
  readonly address: string;
  /** The page was told its level and seed, so `setup` has to tell it again. */
  readonly isSetUp: boolean;
  readonly hasTouch: boolean;
  /** Seeds `Math.random`. Without it, that is the run's own. */
  readonly random?: number;
  /** Or else, seeds only the calls that a check holds, so that exploring follows the play of an unseeded game. */
  readonly heldRandom?: number;
  /** Likewise, one that is `null` is the run's own. */
  readonly sources: readonly (TapedSource | null)[];
  /** By the number of the request. */
  readonly answers: { readonly [request: string]: ServerAnswer };
  /** Timers fire in their recorded order. If not, they go by the page's time wherever it has animation frames. */
  readonly timers: boolean;
  /** How many files belong to the page's loading: it began them before the first press, or when such a file came. */
  readonly filesOfLoad: number;
  /** So many files wait for their tasks. Later ones come at once. */
  readonly files: number;
  /** The frames before the player began, which are part of loading. The first task is the page's scripts. */
  readonly lead: readonly (readonly Task[])[];
};

/** The recorder stops at these, and a longer file is refused. */
export const TAPE_LIMITS = { tasks: 1_000_000, characters: 64 * 2 ** 20, hours: 24 };

export const RECORDER_GLOBAL = 'helioRecorder';

/** The events with which a player begins to play. */
export const isPress = ({ event = '' }: Task) => /^((key|mouse|pointer)down|touchstart|click)$/.test(event);

/** The tasks of a page's input, if it is a recording's. */
export const tasksOf = (input: unknown): readonly Task[] | undefined => Object(input).recordedTasks;

/**
 * How much earlier a frame's timestamp is given, up to 100 µs. A display's own timestamps are multiples of a fixed step, where
 * the last bit of a game's sum would decide in which frame a step falls.
 */
export function ditherUs(timeUs: number): number {
  const mixed = Math.imul(timeUs ^ (timeUs >>> 15), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32 / 0.01;
}

/** The screen is hashed in the first task that comes so long after the last hash. */
export const HASH_EVERY_US = { frame: 400_000, other: 500_000 };
