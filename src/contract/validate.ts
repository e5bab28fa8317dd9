import { sameJson } from './case.ts';
import { fitsPeerHook, hasPeerHook, PEER_HOOKS } from './peer-hooks.ts';
import { goalsOf, hasHook, PLAY_HOOKS } from './play-hooks.ts';
import { Refusal } from './refusal.ts';
import {
  CHECK_NAMES,
  type CheckName,
  HOLD_NAMES,
  type HoldName,
  isHoldList,
  type Simulation,
} from './simulation.ts';
import { nearest } from './spelling.ts';

/** `clock` is the monotonic time, `date` the wall clock, `calendar` its day or hour, and `garbage` weak references. */
export type ReadKind = 'random' | 'clock' | 'date' | 'calendar' | 'timer' | 'locale' | 'async' | 'garbage';

/** The first frame in which each kind of source was read. */
export type Reads = Partial<Record<ReadKind, number>>;

/** Whether any is of something that differs from one process to the next. */
export const readsAmbient = (reads: Reads = {}) => Object.keys(reads).some((kind) => kind !== 'locale');

/** What the verifier knows of a simulation without holding its code. */
export interface SimulationInfo {
  readonly name: string;
  /** The optional hooks that it has. */
  readonly hooks: readonly string[];
  readonly invariants: readonly string[];
  readonly goals: readonly string[];
  /** Its `levels`, if those are a list. */
  readonly levels?: readonly string[];
  /** Its `local` lists one value only, so there is no other player to compare with. */
  readonly hasOneLocal?: true;
  /** Keys of `PEER_HOOKS` that it only inherits, and that are therefore not used. */
  readonly inheritedHooks?: readonly string[];
  readonly ignore: readonly string[];
  readonly stepMs: number;
  readonly skip: Readonly<Partial<Record<CheckName, string>>>;
  /** What importing it read from outside. */
  readonly importReads?: Reads;
  readonly isolate: boolean;
  readonly hold: readonly HoldName[];
  /** How the code of each hook begins, to find its line by. */
  readonly hookCode: Readonly<Record<string, string>>;
  /** Keys of the default export that mean nothing to us. */
  readonly strayKeys: readonly string[];
  /** For a game in a web page. Its file and root are URLs, or paths from the definition's folder. */
  readonly page?: {
    readonly file: string;
    readonly root: string | undefined;
    readonly keys: readonly string[];
    readonly pointer: boolean | undefined;
  };
}

const OPTIONAL_HOOKS = ['observe', 'save', 'load', 'loadInto', 'loop', 'dispose'];
const KEYS = [
  'name',
  'input',
  'create',
  'step',
  'levels',
  'ignore',
  'invariants',
  'stepMs',
  'skip',
  ...OPTIONAL_HOOKS,
];

/** Keys that came after the first release. It only warned of a key that is close to one of them, and so do we. */
const NEWER_KEYS = ['isolate', 'hold', ...PLAY_HOOKS, ...PEER_HOOKS];
const HOOK_CODE_LENGTH = 400;

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isArbitrary = (value: unknown) => isFields(value) && typeof value.generate === 'function';
const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');
const isRecordOf = (type: string, value: unknown) =>
  isFields(value) && Object.values(value).every((item) => typeof item === type);

function demand(condition: unknown, mistake: string): asserts condition {
  if (!condition) throw new Refusal(mistake);
}

/** The hook of `PLAY_HOOKS` or `PEER_HOOKS`, or `hold`, that a key is or is most likely a slip for. */
function newerKeyMeant(key: string): string | undefined {
  const meant = nearest(key, [...KEYS, ...PLAY_HOOKS]);
  // The first release refused a slip for `load`, so those are not taken for `hold`.
  if (key === 'hold' || (!meant && nearest(key, ['hold']))) return 'hold';
  const peerHook = nearest(key, [...KEYS, ...PLAY_HOOKS, ...PEER_HOOKS]);
  return PEER_HOOKS.find((hook) => hook === peerHook) ?? PLAY_HOOKS.find((hook) => hook === meant);
}

const SHAPES: Record<string, string> = {
  local: 'a list of one or more settings, or an arbitrary of them',
  goals: 'an object with a function for each goal',
  hold: `a list of some of ${HOLD_NAMES.map((name) => `'${name}'`).join(' and ')}`,
};

export function describeStrayKey(key: string): string {
  const meant = newerKeyMeant(key);
  if (meant === key) return `\`${key}\` has no effect, as it is not ${SHAPES[key] ?? 'a function'}`;
  return `\`${key}\` is not part of a simulation, and has no effect${meant ? `; did you mean \`${meant}\`?` : ''}`;
}

function checkKeys(fields: Fields): void {
  for (const [key, value] of Object.entries(fields)) {
    if (KEYS.includes(key) || newerKeyMeant(key)) continue;
    const meant = nearest(key, KEYS);
    demand(!meant, `\`${key}\` is not part of a simulation; did you mean \`${meant}\`?`);
    demand(
      typeof value !== 'function',
      `\`${key}\` is not a hook; the optional hooks are ${[...OPTIONAL_HOOKS, ...PLAY_HOOKS, 'view', 'wire'].join(', ')}`,
    );
  }
}

function checkTypes(fields: Fields): void {
  const { name, input, levels, ignore, invariants, stepMs, skip, isolate } = fields;
  demand(typeof name === 'string' && name !== '', '`name` must be a string that is not empty');
  const slip = Object.keys(fields).find((key) => newerKeyMeant(key) === 'moves');
  demand(
    isArbitrary(input) || hasHook(fields, 'moves'),
    `\`input\` must be a fast-check arbitrary for one frame's input, such as fc.record({ up: fc.boolean() }), unless there is a \`moves\` hook${slip ? `: ${describeStrayKey(slip)}` : ''}`,
  );
  for (const hook of ['create', 'step', ...OPTIONAL_HOOKS.filter((hook) => fields[hook] !== undefined)]) {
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
  demand(
    invariants === undefined || isRecordOf('function', invariants),
    '`invariants` must be an object with a function for each rule',
  );
  demand(
    stepMs === undefined || (typeof stepMs === 'number' && stepMs > 0 && stepMs < Infinity),
    '`stepMs` must be a positive number of milliseconds',
  );
  demand(
    skip === undefined || isRecordOf('string', skip),
    '`skip` must be an object with a reason for each check',
  );
  demand(isolate === undefined || typeof isolate === 'boolean', '`isolate` must be true or false');
  for (const check of Object.keys(skip ?? {})) {
    demand(
      CHECK_NAMES.some((known) => known === check),
      `\`skip\` names "${check}", which is not a check; the checks are ${CHECK_NAMES.join(', ')}`,
    );
  }
}

function checkPairs({ save, load, loadInto, loop, observe }: Fields): void {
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
  const hold = simulation.hold ?? [];
  const malformed = [
    ...PLAY_HOOKS.filter((hook) => simulation[hook] !== undefined && !hasHook(simulation, hook)),
    ...PEER_HOOKS.filter((hook) => simulation[hook] !== undefined && !fitsPeerHook(simulation, hook)),
    ...(isHoldList(hold) ? [] : ['hold']),
  ];
  const known = [...KEYS, ...NEWER_KEYS].filter((key) => !malformed.includes(key));
  const hooks = [
    ...OPTIONAL_HOOKS.filter((hook) => Reflect.get(simulation, hook) !== undefined),
    ...PLAY_HOOKS.filter((hook) => hasHook(simulation, hook)),
    ...PEER_HOOKS.filter((hook) => hasPeerHook(simulation, hook)),
  ];
  const inheritedHooks = PEER_HOOKS.filter((hook) => !hooks.includes(hook) && fitsPeerHook(simulation, hook));
  const { local } = simulation;
  const hasOneLocal = Array.isArray(local) && local.every((one) => sameJson(one, local[0]));
  const codeOf = (hook: string) => String(Reflect.get(simulation, hook)).slice(0, HOOK_CODE_LENGTH);
  return {
    name: simulation.name,
    hooks,
    invariants: Object.keys(simulation.invariants ?? {}),
    goals: goalsOf(simulation).map(([name]) => name),
    ...(Array.isArray(simulation.levels) && { levels: [...simulation.levels] }),
    ...(hasOneLocal && { hasOneLocal }),
    ...(inheritedHooks.length > 0 && { inheritedHooks }),
    ignore: [...(simulation.ignore ?? [])],
    stepMs: simulation.stepMs ?? 1000 / 60,
    skip: { ...simulation.skip },
    isolate: simulation.isolate === true,
    hold: isHoldList(hold) ? [...hold] : [],
    hookCode: Object.fromEntries(
      ['create', 'step', ...hooks.filter((hook) => hook !== 'goals' && hook !== 'local')].map((hook) => [
        hook,
        codeOf(hook),
      ]),
    ),
    strayKeys: Object.keys(simulation).filter((key) => !known.includes(key)),
  };
}
