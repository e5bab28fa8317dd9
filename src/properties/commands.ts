import * as fc from 'fast-check';

interface Definition<Model, Real> {
  readonly args: fc.Arbitrary<unknown[]>;
  readonly run: (model: Model, real: Real, ...args: never[]) => void;
}

/** By name: the arguments of a command, and how it changes and compares the model and the real part. */
export type Commands<Model, Real> = Readonly<Record<string, Definition<Model, Real>>>;

/** One kind of call, for `modelProperty`. Its arguments are JSON data, so that a printed case can be stored. */
export function command<Model, Real, Args extends unknown[]>(
  args: { [At in keyof Args]: fc.Arbitrary<Args[At]> },
  run: (model: Model, real: Real, ...args: Args) => void,
): Definition<Model, Real> {
  return { args: fc.tuple<Args>(...args), run: run as unknown as Definition<Model, Real>['run'] };
}

function bind<Model extends object, Real>(
  commands: Commands<Model, Real>,
  name: string,
  args: unknown[],
): fc.Command<Model, Real> {
  const definition = commands[name];
  if (!definition)
    throw new Error(`There is no command "${name}", only ${Object.keys(commands).join(', ')}.`);
  return {
    check: () => true,
    run(model, real) {
      const result: unknown = definition.run(model, real, ...(args as never[]));
      if (!(result instanceof Promise)) return;
      result.catch(() => {});
      throw new TypeError(
        `The command "${name}" returned a promise. Commands must finish before they return.`,
      );
    },
    toString: () => `${name}(${args.map((arg) => JSON.stringify(arg)).join(', ')})`,
  };
}

/** fast-check shrinks commands by which of them ran. A replay skips the running, so it needs that log. */
export function generateCommands<Model extends object, Real>(
  commands: Commands<Model, Real>,
  commandLog?: string,
): fc.Arbitrary<Iterable<fc.Command<Model, Real>>> {
  const choices = Object.entries(commands).map(([name, { args }]) =>
    args.map((values) => bind(commands, name, values)),
  );
  return fc.commands(choices, { maxCommands: 40, size: 'max', replayPath: commandLog });
}

export function describeCommands(sequence: Iterable<unknown>): { text: string; commandLog?: string } {
  const [calls = '', log] = String(sequence).split(' /*replayPath=');
  return { text: calls.replaceAll('),', '), '), commandLog: log && JSON.parse(log.slice(0, -2)) };
}

/** Reads calls as they are printed, such as `remove(0)`. */
export function reviveCommands<Model extends object, Real>(
  commands: Commands<Model, Real>,
  calls: readonly string[],
): Iterable<fc.Command<Model, Real>> {
  return calls.map((call) => {
    const open = call.indexOf('(');
    return bind(commands, call.slice(0, open), JSON.parse(`[${call.slice(open + 1, -1)}]`));
  });
}
