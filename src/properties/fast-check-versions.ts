import * as fc from 'fast-check';

// Users have fast-check 4 or 5. This is all that the two do differently for us. Names that one of them lacks are read
// by `Reflect.get`, since bundlers warn of a missing export.

/** What an arbitrary's `shrink` returns: a `Stream` in version 4, and the iterator itself in version 5. */
export function asShrinks<Item>(items: IterableIterator<Item>): fc.Stream<Item> {
  const stream: typeof fc.stream | undefined = Reflect.get(fc, 'stream');
  return stream ? stream(items) : (items as fc.Stream<Item>);
}

/** Searches and shrinks, and gives the outcome as data, whether or not a case failed. */
export async function runSearch<Value>(
  cases: fc.Arbitrary<Value>,
  check: (value: Value) => Promise<void>,
  parameters: fc.Parameters<[Value]>,
): Promise<fc.RunDetails<[Value]>> {
  const run: typeof fc.check | undefined = Reflect.get(fc, 'check');
  if (run)
    return run((Reflect.get(fc, 'asyncProperty') as typeof fc.asyncProperty)(cases, check), parameters);

  // In version 5 any property may be async, and a plugin takes the place of the default report.
  let outcome: unknown;
  const keepOutcome = () => ({
    onAllRunsComplete(details: unknown) {
      outcome = details;
    },
  });
  const withPlugin = { ...parameters, noDefaultPlugins: true, plugins: [keepOutcome] };
  await fc.assert(fc.property(cases, check as (value: Value) => void), withPlugin);
  return outcome as fc.RunDetails<[Value]>;
}
