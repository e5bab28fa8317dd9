import * as fc from 'fast-check';
import { type Commands, describeCommands, generateCommands, reviveCommands } from './commands.ts';
import { describeValues } from './describe.ts';

export interface PropertyOptions<Stored> {
  /** The fraction of the usual 100 cases, or of `HELIO_RUNS`, that it plays: less than 1 if a case is slow. */
  readonly share?: number;
  /** Earlier counterexamples, which are tried before the search. */
  readonly stored?: readonly Stored[];
}

/** The two ways to state a property. */
export interface PropertyTests {
  /** Holds for all values of the arbitraries. `check` fails by throwing or by returning false, and may be async. */
  property<Values extends object>(
    name: string,
    arbitraries: { [Key in keyof Values]: fc.Arbitrary<Values[Key]> },
    check: (values: Values) => unknown,
    options?: PropertyOptions<NoInfer<Values>>,
  ): void;
  /** Holds for all sequences of commands, each of which acts on a model and on the real part. */
  modelProperty<Model extends object, Real>(
    name: string,
    setUp: () => { model: Model; real: Real },
    commands: Commands<Model, Real>,
    options?: PropertyOptions<readonly string[]>,
  ): void;
}

/** Either kind of property, as the search sees it. */
export interface Property<Value = unknown> {
  readonly name: string;
  readonly share: number;
  /** Each makes one stored case. */
  readonly stored: readonly (() => Value)[];
  cases(commandLog?: string): fc.Arbitrary<Value>;
  describe(value: Value): { text: string; commandLog?: string };
  check(value: Value): unknown;
}

function checkedShare(name: string, share = 1): number {
  if (Number.isFinite(share) && share > 0) return share;
  throw new RangeError(`The \`share\` of "${name}" must be a number above 0, not ${share}.`);
}

/** Hands each property that is stated to `declare`. */
export function declaringWith(declare: <Value>(property: Property<Value>) => void): PropertyTests {
  return {
    property(name, arbitraries, check, { share, stored = [] } = {}) {
      type Values = Parameters<typeof check>[0];
      declare<Values>({
        name,
        share: checkedShare(name, share),
        stored: stored.map((values) => () => values),
        cases: () => fc.record(arbitraries, { noNullPrototype: true }) as fc.Arbitrary<Values>,
        describe: (values) => ({ text: describeValues(values) }),
        check,
      });
    },
    modelProperty<Model extends object, Real>(
      name: string,
      setUp: () => { model: Model; real: Real },
      commands: Commands<Model, Real>,
      { share, stored = [] }: PropertyOptions<readonly string[]> = {},
    ) {
      declare<Iterable<fc.Command<Model, Real>>>({
        name,
        share: checkedShare(name, share),
        stored: stored.map((calls) => () => reviveCommands(commands, calls)),
        cases: (commandLog) => generateCommands(commands, commandLog),
        describe: describeCommands,
        check: (sequence) => fc.modelRun(setUp, sequence),
      });
    },
  };
}
