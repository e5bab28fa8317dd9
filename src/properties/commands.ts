import * as fc from 'fast-check';
import { describeAsJson } from './describe.ts';
import { prepareUndo } from './undo.ts';
import { expectPass, isThenable } from './verdict.ts';

interface Definition<Model, Real> {
  readonly args: fc.Arbitrary<unknown[]>;
  readonly arity: number;
  readonly run: (model: Model, real: Real, ...args: never[]) => unknown;
}

/** By name: the arguments of a command, and how it changes and compares the model and the real part. */
export type Commands<Model, Real> = Readonly<Record<string, Definition<Model, Real>>>;

/** What the calls of one case act on. Each adds a way to put its arguments back. */
interface Run<Model> {
  readonly model: Model;
  readonly undos: (() => void)[];
}

export type Calls<Model, Real> = Iterable<fc.Command<Run<Model>, Real>>;

/**
 * One kind of call, for `modelProperty`. Its arguments are JSON data, so that a printed case can be stored.
 * `run` fails as a check does: by throwing, or by returning a falsy value other than `undefined`.
 */
export function command<Model, Real, Args extends unknown[]>(
  args: { [At in keyof Args]: fc.Arbitrary<Args[At]> },
  run: (model: Model, real: Real, ...args: Args) => unknown,
): Definition<Model, Real> {
  if (!Array.isArray(args) || typeof run !== 'function')
    throw new TypeError(
      'command needs an array of arbitraries and a function: command([], (model, real) => …).',
    );
  return {
    args: fc.tuple<Args>(...args),
    arity: args.length,
    run: run as unknown as Definition<Model, Real>['run'],
  };
}

function refusePromise(who: string, result: unknown): void {
  if (!isThenable(result)) return;
  result.then(undefined, () => {});
  throw new TypeError(`${who} returned a promise. It must finish before it returns.`);
}

function bind<Model, Real>(
  name: string,
  { run }: Definition<Model, Real>,
  args: unknown[],
): fc.Command<Run<Model>, Real> {
  return {
    check: () => true,
    run({ model, undos }, real) {
      undos.push(prepareUndo(args));
      const result = run(model, real, ...(args as never[]));
      refusePromise(`The command "${name}"`, result);
      expectPass(`The command "${name}"`, result);
    },
    // fast-check joins the calls with commas, which arguments hold too. A NUL they cannot hold.
    toString: () => `${name}(${args.map((arg) => describeAsJson(arg)).join(', ')})\0`,
  };
}

/** fast-check shrinks commands by which of them ran. A replay skips the running, so it needs that log. */
export function generateCalls<Model, Real>(
  commands: Commands<Model, Real>,
  commandLog?: string,
): fc.Arbitrary<Calls<Model, Real>> {
  const choices = Object.entries(commands).map(([name, definition]) =>
    definition.args.map((values) => bind(name, definition, values)),
  );
  return fc.commands(choices, { maxCommands: 40, size: 'max', replayPath: commandLog });
}

export function runCalls<Model, Real>(
  setUp: () => { model: Model; real: Real },
  calls: Calls<Model, Real>,
): void {
  const parts = setUp();
  refusePromise('setUp', parts);
  if (parts?.model === undefined || parts.real === undefined)
    throw new TypeError('setUp must return { model, real }.');
  const undos: (() => void)[] = [];
  try {
    fc.modelRun(() => ({ model: { model: parts.model, undos }, real: parts.real }), calls);
  } finally {
    // Only now, as the model may keep an argument and change it in a later call.
    for (const undo of undos.reverse()) undo();
  }
}

export function describeCalls(calls: Iterable<unknown>): { text: string; commandLog?: string } {
  const parts = String(calls).split(/\0,?/);
  const log = /replayPath=(".*")/.exec(parts.pop() as string)?.[1];
  return { text: parts.join(', ') || '(no command)', commandLog: log && JSON.parse(log) };
}

function parseArguments(text: string): unknown[] | undefined {
  try {
    return JSON.parse(`[${text}]`);
  } catch {
    return undefined;
  }
}

/** Reads calls as they are printed, such as `remove(0)`. */
export function reviveCalls<Model, Real>(
  commands: Commands<Model, Real>,
  calls: readonly string[],
): Calls<Model, Real> {
  if (!Array.isArray(calls))
    throw new TypeError('A stored case of a model is an array of calls, such as ["insert()", "remove(0)"].');
  return calls.map((call) => {
    const [, name = call, text = '?'] = /^(.*?)\((.*)\)$/s.exec(call) ?? [];
    const definition = Object.hasOwn(commands, name) ? commands[name] : undefined;
    if (!definition)
      throw new Error(`There is no command "${name}", only ${Object.keys(commands).join(', ')}.`);
    const args = parseArguments(text);
    if (args?.length !== definition.arity)
      throw new Error(`The stored call ${call} needs ${definition.arity} JSON values in its brackets.`);
    return bind(name, definition, args);
  });
}
