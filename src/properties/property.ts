import * as fc from 'fast-check';
import { expectOptions, expectString } from '../kernel/arguments.ts';
import {
  type Calls,
  type Commands,
  describeCalls,
  generateCalls,
  reviveCalls,
  runCalls,
} from './commands.ts';
import { describeValue, describeValues } from './describe.ts';
import { prepareUndo } from './undo.ts';
import { expectPass } from './verdict.ts';

export interface PropertyOptions<Stored> {
  /** The fraction of the usual 100 cases, or of `HELIO_RUNS`, that it plays: less than 1 if a case is slow. */
  readonly share?: number;
  /** Earlier counterexamples, which are tried before the search. */
  readonly stored?: readonly Stored[];
  /** The runner's time limit for the whole search. Default: ten minutes. `Infinity` for none. */
  readonly timeoutMs?: number;
}

/** The two ways to state a property. */
export interface PropertyTests {
  /**
   * Holds for all values of the arbitraries. `check` fails by throwing, or by returning a falsy value other than
   * `undefined`. It may be async, and may change its values.
   */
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
  readonly timeoutMs: number;
  /** Each makes one stored case. */
  readonly stored: readonly (() => Value)[];
  cases(commandLog?: string): fc.Arbitrary<Value>;
  describe(value: Value): { text: string; commandLog?: string };
  /** Rejects if the case fails, and leaves the value as it was. */
  check(value: Value): Promise<void>;
}

/** A runner's own default is for examples: vitest's five seconds allow a hundred long cases 30 µs a frame. */
const USUAL_TIMEOUT_MS = 600_000;

function readOptions<Stored>(name: string, options: PropertyOptions<Stored> = {}) {
  expectString("A property's name", name);
  expectOptions(`The options of "${name}"`, options, ['share', 'stored', 'timeoutMs']);
  const { share = 1, stored = [], timeoutMs = USUAL_TIMEOUT_MS } = options;
  const refuse = (option: string, wanted: string, value: unknown) =>
    new RangeError(`The \`${option}\` of "${name}" must be ${wanted}, not ${describeValue(value)}.`);
  if (!(Number.isFinite(share) && share > 0)) throw refuse('share', 'a number above 0', share);
  if (!(typeof timeoutMs === 'number' && timeoutMs > 0))
    throw refuse('timeoutMs', 'a number above 0', timeoutMs);
  if (!Array.isArray(stored as unknown)) throw refuse('stored', 'an array of cases', stored);
  return { name, share, stored, timeoutMs };
}

const isArbitrary = (value: unknown) => typeof (value as fc.Arbitrary<unknown>)?.generate === 'function';

/** With a field missing, as after a renaming, a stored case would try `undefined` and most likely pass. */
function checkedCase<Values extends object>(name: string, keys: string[], values: Values): Values {
  const missing = keys.find((key) => !(key in Object(values)));
  if (missing === undefined) return values;
  throw new TypeError(`A stored case of "${name}" has no "${missing}": ${describeValue(values)}.`);
}

/** Hands each property that is stated to `declare`. */
export function declaringWith(declare: <Value>(property: Property<Value>) => void): PropertyTests {
  return {
    property(name, arbitraries, check, options) {
      type Values = Parameters<typeof check>[0];
      const { stored, ...settings } = readOptions(name, options);
      const isRecord = Object(arbitraries) === arbitraries && !isArbitrary(arbitraries);
      if (!isRecord || !Object.values(arbitraries).every(isArbitrary) || typeof check !== 'function') {
        throw new TypeError(
          `"${name}" needs an object of arbitraries and a check: property(name, { n: fc.nat() }, ({ n }) => …).`,
        );
      }
      declare<Values>({
        ...settings,
        stored: stored.map((values) => () => checkedCase(name, Object.keys(arbitraries), values)),
        cases: () => fc.record(arbitraries, { noNullPrototype: true }) as fc.Arbitrary<Values>,
        describe: (values) => ({ text: describeValues(values) }),
        async check(values) {
          const undo = prepareUndo(values);
          try {
            expectPass('The check', await check(values));
          } finally {
            undo();
          }
        },
      });
    },
    modelProperty<Model extends object, Real>(
      name: string,
      setUp: () => { model: Model; real: Real },
      commands: Commands<Model, Real>,
      options?: PropertyOptions<readonly string[]>,
    ) {
      const { stored, ...settings } = readOptions(name, options);
      const definitions = Object.values(commands ?? {});
      if (
        typeof setUp !== 'function' ||
        !definitions.length ||
        !definitions.every((one) => isArbitrary(one?.args))
      ) {
        throw new TypeError(
          `"${name}" needs a setUp function, and an object with at least one field, each made by command().`,
        );
      }
      declare<Calls<Model, Real>>({
        ...settings,
        stored: stored.map((calls) => () => reviveCalls(commands, calls)),
        cases: (commandLog) => generateCalls(commands, commandLog),
        describe: describeCalls,
        check: async (calls) => runCalls(setUp, calls),
      });
    },
  };
}
