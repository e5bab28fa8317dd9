import { sameJson } from './case.ts';
import { Refusal } from './refusal.ts';
import { CHECK_NAMES, type CheckName, type HoldName, isHoldList, type Simulation } from './simulation.ts';
import { nearest } from './spelling.ts';

/** `clock` is the monotonic time, `date` the wall clock, `calendar` its day or hour, `garbage` weak references, and `host` the machine or a folder's order. */
export type ReadKind =
  'random' | 'clock' | 'date' | 'calendar' | 'timer' | 'locale' | 'async' | 'garbage' | 'host';

/** The first frame in which each kind of source was read. */
export type Reads = Partial<Record<ReadKind, number>>;

/** Whether any is of something that differs from one process to the next. */
export const readsAmbient = (reads: Reads = {}) => Object.keys(reads).some((kind) => kind !== 'locale');

/** Whether a run with another seed could play otherwise. */
export const dependsOnSeeds = (reads: Reads = {}) =>
  (reads.random ?? reads.clock ?? reads.date) !== undefined;

/** What the verifier knows of a simulation without holding its code. */
export interface SimulationInfo {
  readonly name: string;
  /** The optional hooks that it has, with `input` if inputs are drawn by calling that. */
  readonly hooks: readonly string[];
  /** Its `examples` are all the play that it has. */
  readonly hasOnlyExamples?: true;
  readonly invariants: readonly string[];
  readonly properties: readonly string[];
  readonly goals: readonly string[];
  /** Its `levels`, if those are a list. */
  readonly levels?: readonly string[];
  /** Its `local` lists one value only, so there is no other player to compare with. */
  readonly hasOneLocal?: true;
  readonly ignore: readonly string[];
  readonly stepMs: number;
  readonly skip: Readonly<Partial<Record<CheckName, string>>>;
  /** What importing it read from outside. */
  readonly importReads?: Reads;
  readonly isolate: boolean;
  readonly hold: readonly HoldName[];
  /** How the code of each hook begins, to find its line by. */
  readonly hookCode: Readonly<Record<string, string>>;
  /** Keys of the default export that hold data of its own, such as an author's name. */
  readonly strayKeys: readonly string[];
  /** For a game in a web page. Its file and root are URLs, or paths from the definition's folder. */
  readonly page?: {
    readonly file: string;
    readonly root: string | undefined;
    readonly keys: readonly string[] | undefined;
    readonly words: readonly string[] | undefined;
    /** Its usual `local`. */
    readonly window: { readonly width: number; readonly height: number; readonly pixelRatio: number };
    readonly hasSetup: boolean;
    readonly pointer: boolean | undefined;
  };
}

/** The hooks that steer generated play. */
export const PLAY_HOOKS = ['moves', 'input', 'done', 'goals', 'progress'];

/** Whether each input is drawn for the world that gets it. */
export const drawsInputs = ({ input, moves }: Simulation) => typeof input === 'function' && !moves;
/** Whether an input may be one that `step` cannot take in another state, with nothing to say so. */
export const hasFittedInputs = ({ input, moves }: Simulation) => !moves && !isArbitrary(input);
const OPTIONAL_FUNCTIONS = [
  ...['observe', 'save', 'load', 'loadInto', 'loop', 'dispose'],
  ...['moves', 'done', 'progress', 'view', 'wire', 'canSave'],
];
const KEYS = [
  ...['name', 'input', 'create', 'step', 'levels', 'ignore', 'invariants', 'stepMs', 'skip'],
  ...OPTIONAL_FUNCTIONS,
  ...['goals', 'local', 'isolate', 'hold', 'examples', 'properties'],
];
const HOOK_CODE_LENGTH = 400;

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const isArbitrary = (value: unknown) => isFields(value) && typeof value.generate === 'function';
const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');
const holdsFunction = (value: unknown) =>
  typeof value === 'function' ||
  (isFields(value) && Object.values(value).some((item) => typeof item === 'function'));

export function demand(condition: unknown, mistake: string): asserts condition {
  if (!condition) throw new Refusal(mistake);
}

/** A key that holds code, or is close to one of ours, was meant to have something checked. */
function checkKeys(fields: Fields): void {
  for (const [key, value] of Object.entries(fields)) {
    if (KEYS.includes(key)) continue;
    const meant = nearest(key, KEYS);
    demand(!meant, `\`${key}\` is not part of a simulation; did you mean \`${meant}\`?`);
    demand(
      !holdsFunction(value),
      `\`${key}\` is not a hook; the optional hooks are ${[...OPTIONAL_FUNCTIONS, 'invariants', 'goals'].join(', ')}`,
    );
  }
}

/** A Map, or an instance with methods, has no fields to list, so it would pass for an empty table. */
function checkTable(key: string, table: unknown, type: 'function' | 'string', entry: string): void {
  if (table === undefined) return;
  const shape = `\`${key}\` must be an object with ${entry}`;
  const isPlain = () => !Object.getPrototypeOf(Object.getPrototypeOf(table) ?? Object.prototype);
  demand(isFields(table) && (Object.keys(table).length > 0 || isPlain()), shape);
  for (const [name, value] of Object.entries(table))
    demand(typeof value === type, `${shape}, and "${name}" is ${value === null ? 'null' : typeof value}`);
}

function checkTypes(fields: Fields): void {
  const { name, input, examples, levels, ignore, local, hold, stepMs, isolate } = fields;
  const { invariants, properties, goals, skip } = fields;
  demand(typeof name === 'string' && name !== '', '`name` must be a string that is not empty');
  demand(
    isArbitrary(input) ||
      typeof input === 'function' ||
      fields.moves !== undefined ||
      (input === undefined && examples !== undefined),
    "`input` must be a fast-check arbitrary for one frame's input, such as fc.record({ up: fc.boolean() }), or a function that gives one for a world, unless there is `moves` or `examples`",
  );
  demand(
    examples === undefined || Array.isArray(examples) || typeof examples === 'function',
    '`examples` must be an array of matches, or a function that gives one',
  );
  for (const hook of ['create', 'step', ...OPTIONAL_FUNCTIONS.filter((hook) => fields[hook] !== undefined)]) {
    demand(
      typeof fields[hook] === 'function',
      `\`${hook}\` ${hook in fields ? 'must be a function' : 'is missing'}`,
    );
  }
  demand(
    levels === undefined || isArbitrary(levels) || (isTexts(levels) && levels.length > 0),
    '`levels` must be an array of one or more strings, or an arbitrary of strings',
  );
  demand(
    ignore === undefined || isTexts(ignore),
    "`ignore` must be an array of paths, such as ['bodies.*.id']",
  );
  checkTable('invariants', invariants, 'function', 'a function for each rule');
  checkTable('properties', properties, 'function', 'a function for each property');
  checkTable('goals', goals, 'function', 'a function for each goal');
  checkTable('skip', skip, 'string', 'a reason for each check');
  demand(
    local === undefined || isArbitrary(local) || (Array.isArray(local) && local.length > 0),
    '`local` must be a list of one or more settings, or an arbitrary of them',
  );
  demand(hold === undefined || isHoldList(hold), "`hold` must be a list of some of 'random' and 'clock'");
  demand(
    stepMs === undefined || (typeof stepMs === 'number' && stepMs > 0 && stepMs < Infinity),
    '`stepMs` must be a positive number of milliseconds',
  );
  demand(isolate === undefined || typeof isolate === 'boolean', '`isolate` must be true or false');
  for (const check of Object.keys(skip ?? {})) {
    demand(
      CHECK_NAMES.some((known) => known === check),
      `\`skip\` names "${check}", which is not a check; the checks are ${CHECK_NAMES.join(', ')}`,
    );
  }
}

function checkPairs({ save, load, loadInto, loop, observe, canSave }: Fields): void {
  demand(save || !canSave, '`canSave` is there without `save`; add it');
  demand(!save || load || loadInto, '`save` is there without `load` or `loadInto`; add one of them');
  demand(save || !(load || loadInto), `\`${load ? 'load' : 'loadInto'}\` is there without \`save\`; add it`);
  demand(!loop || observe, "`loop` needs an `observe` that leaves out the loop's accumulator; add one");
}

/** Takes a module's default export as a simulation, or names the mistake in it. */
export function asSimulation(exported: unknown): Simulation {
  demand(
    exported !== undefined,
    'there is no default export; write `export default defineSimulation({ ... })`',
  );
  demand(
    isFields(exported),
    'the default export must be an object with `name`, `input`, `create` and `step`',
  );
  checkKeys(exported);
  checkTypes(exported);
  checkPairs(exported);
  return exported as unknown as Simulation;
}

export function infoOf(simulation: Simulation): SimulationInfo {
  const present = (keys: readonly string[]) =>
    keys.filter((key) => Reflect.get(simulation, key) !== undefined);
  const { local } = simulation;
  const hasOneLocal = Array.isArray(local) && local.every((one) => sameJson(one, local[0]));
  const codeOf = (hook: string) => String(Reflect.get(simulation, hook)).slice(0, HOOK_CODE_LENGTH);
  return {
    name: simulation.name,
    hooks: present([
      ...[...OPTIONAL_FUNCTIONS, 'goals', 'local', 'examples'],
      ...(drawsInputs(simulation) ? ['input'] : []),
    ]),
    ...(simulation.input === undefined &&
      !simulation.moves &&
      simulation.examples !== undefined && { hasOnlyExamples: true }),
    invariants: Object.keys(simulation.invariants ?? {}),
    properties: Object.keys(simulation.properties ?? {}),
    goals: Object.keys(simulation.goals ?? {}),
    ...(Array.isArray(simulation.levels) && { levels: [...simulation.levels] }),
    ...(hasOneLocal && { hasOneLocal }),
    ignore: [...(simulation.ignore ?? [])],
    stepMs: simulation.stepMs ?? 1000 / 60,
    skip: { ...simulation.skip },
    isolate: simulation.isolate === true,
    hold: [...(simulation.hold ?? [])],
    hookCode: Object.fromEntries(
      present(['create', 'step', ...OPTIONAL_FUNCTIONS]).map((hook) => [hook, codeOf(hook)]),
    ),
    strayKeys: Object.keys(simulation).filter((key) => !KEYS.includes(key)),
  };
}
