/** The checks, in the order in which they are reported. */
export const CHECK_NAMES = [
  'repeat',
  'interleave',
  'process',
  'restore',
  'pacing',
  'locale',
  'engines',
  'invariants',
  'local',
  'view',
  'wire',
  'build',
  'properties',
] as const;

export type CheckName = (typeof CHECK_NAMES)[number];

/** These two ask the game's own rules, which are under the key of the same name. */
export const hasRules = (check: CheckName) => check === 'invariants' || check === 'properties';

/** What a report calls one of a check's rules. */
export const nameRule = (check: CheckName, rule: string) =>
  `the ${check === 'properties' ? 'property' : 'invariant'} ${JSON.stringify(rule)}`;

/** What a user can vouch for. */
export const HOLD_NAMES = ['random', 'clock'] as const;

export type HoldName = (typeof HOLD_NAMES)[number];

export const isHoldList = (value: unknown): value is HoldName[] =>
  Array.isArray(value) && value.every((name) => HOLD_NAMES.includes(name));

/** The part of a fast-check arbitrary that gives away its type, so that this module imports nothing. */
export interface ArbitraryOf<Value> {
  generate(...args: never[]): { readonly value: Value };
}

/** What a world is created from. `local` is one of the simulation's own, and is absent if it has none. */
export type Start<Local = unknown> = {
  readonly level: string;
  /** A uint32. */
  readonly seed: number;
} & (undefined extends Local ? { readonly local?: Local } : { readonly local: Local });

/** What an invariant may return in place of a boolean. It holds if the two are equal, as states are. */
export interface ExpectedAndActual {
  readonly expected: unknown;
  readonly actual: unknown;
  /** Numbers may differ by this much. */
  readonly tolerance?: number;
}

/** An array holds if every item does. */
export type RuleResult = boolean | ExpectedAndActual | readonly RuleResult[];

type Eventually<Value> = Value | PromiseLike<Value>;

/** A match that was really played, or that a bot has. */
export interface Example<Input = unknown, Saved = unknown, Local = unknown> {
  /** For reports. Default: its number. */
  readonly name?: string;
  /** Default: the first of `levels`. */
  readonly level?: string;
  /** A uint32. Default: 0. */
  readonly seed?: number;
  /** One for each frame. */
  readonly inputs: readonly Input[];
  readonly local?: Local;
  /** The world is loaded from this, which is JSON data or a Uint8Array. */
  readonly save?: Saved;
}

type Examples<Input, Saved, Local> = readonly Example<NoInfer<Input>, NoInfer<Saved>, NoInfer<Local>>[];

/** A simulation as it is written: with at least one of `input`, `moves` and `examples`. */
interface Definition<World, Input, State, Saved, Local> {
  name: string;
  /** One frame's input, as plain JSON data; or a function that gives the arbitrary for this world. Not used with `moves`. */
  input?: ArbitraryOf<Input> | ((world: World) => ArbitraryOf<Input>);
  /** Matches to check before any generated case. Exploring goes on from them. */
  examples?: Examples<Input, Saved, Local> | (() => Eventually<Examples<Input, Saved, Local>>);
  create(start: Start<NoInfer<Local>>): Eventually<World>;
  /** The inputs that are allowed now, as plain JSON data. `step` gets no other, and none ends the case. */
  moves?(world: World): readonly Input[];
  /** One fixed step. Changes the world in place, and may return a promise. */
  step(world: World, input: Input): unknown;
  /** Default: `['default']`. */
  levels?: readonly string[] | ArbitraryOf<string>;
  /** What must be equal. Default: the world itself. */
  observe?(world: World): State;
  /** Dotted paths left out of the comparison; `*` stands for any one key. */
  ignore?: readonly string[];
  /** Rules that must hold in every frame. One that returns `{ expected, actual }` is shown with their differences. */
  invariants?: Readonly<Record<string, (state: State) => RuleResult>>;
  /** Two ways to one result. Each gets a world of its own at the end of a case, and may be slow, be async or change it. */
  properties?: Readonly<Record<string, (world: World) => Eventually<RuleResult>>>;
  /** Ends the case. */
  done?(state: State): boolean;
  /** What play has to reach. A match is inconclusive while one of them is never reached. */
  goals?: Readonly<Record<string, (state: State) => boolean>>;
  /** A hint for exploring: more is further. */
  progress?(state: State): number;
  /** Takes a snapshot. With `load` or `loadInto`, turns on the `restore` check. */
  save?(world: World): Eventually<Saved>;
  /** Whether the game may be saved now. Default: in every frame. */
  canSave?(world: World): boolean;
  /** Makes a new world from a save. */
  load?(saved: Saved, start: Start<NoInfer<Local>>): Eventually<NoInfer<World>>;
  /** Restores a save in place, as rollback does. */
  loadInto?(world: World, saved: Saved): unknown;
  /** The game's code for one display frame; calls `nextInput` before each step. Turns on `pacing`. */
  loop?(world: World, elapsedMs: number, nextInput: () => Input): unknown;
  /** The fixed step, for choosing pacings. Default: 1000 / 60. */
  stepMs?: number;
  /** What differs between players and must not change the state, as plain JSON data. Turns on `local`. */
  local?: readonly Local[] | ArbitraryOf<Local>;
  /** All that only looks at the world: drawing, sound, tooltips, previews. Turns on `view`. */
  view?(world: World): unknown;
  /** An input as a peer or a replay file gives it back: `decode(encode(input))`. Turns on `wire`. */
  wire?(input: Input): NoInfer<Input>;
  /** Checks to leave out, each with its reason. */
  skip?: Readonly<Partial<Record<CheckName, string>>>;
  /** Evaluates the game's modules and packages afresh for each world, for engines that live in module variables. */
  isolate?: boolean;
  /** Sources that you vouch for: `random` is seeded from the case's seed, and `clock` runs clocks and timers by the frame. */
  hold?: readonly HoldName[];
  /** Called once for every world. */
  dispose?(world: World): unknown;
}

/** A game, as the verifier sees it. The hooks that only answer a question may not be async. */
export interface Simulation<World = unknown, Input = unknown, State = World, Saved = unknown, Local = unknown>
  extends Definition<World, Input, State, Saved, Local> {
  /** One frame's input, as plain JSON data. `defineSimulation` lets a game with `moves` or `examples` leave it out. */
  input: ArbitraryOf<Input> | ((world: World) => ArbitraryOf<Input>);
}

/** Returns its argument: it is there for type inference alone. */
export function defineSimulation<World, Input, State = World, Saved = unknown, Local = unknown>(
  simulation: Definition<World, Input, State, Saved, Local> &
    ({ input: unknown } | { moves: unknown } | { examples: unknown }),
): Simulation<World, Input, State, Saved, Local> {
  return simulation as Simulation<World, Input, State, Saved, Local>;
}
