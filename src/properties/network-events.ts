import * as fc from 'fast-check';
import { expectOptions } from '../kernel/arguments.ts';
import type { NetworkEvent } from '../kernel/testing/network-event.ts';

/** One event for a `FakeNetwork` with these endpoints. No time in it is over `maxMs`. */
export function networkEvents(
  endpoints: readonly string[],
  options: { readonly maxMs?: number } = {},
): fc.Arbitrary<NetworkEvent> {
  expectOptions('The options of networkEvents', options, ['maxMs']);
  const { maxMs = 200 } = options;
  if (!Array.isArray(endpoints) || new Set(endpoints).size < 2)
    throw new RangeError(
      `networkEvents needs the names of two endpoints or more, not ${JSON.stringify(endpoints)}.`,
    );
  if (!Number.isSafeInteger(maxMs) || maxMs < 1)
    throw new RangeError(`maxMs must be a whole number from 1 up, not ${maxMs}.`);
  const name = fc.constantFrom(...endpoints);
  const ms = fc.nat(maxMs);
  const plain = { noNullPrototype: true };
  const onLink = <const Type extends string, Fields>(
    type: Type,
    fields: { [Key in keyof Fields]: fc.Arbitrary<Fields[Key]> },
  ) =>
    (
      fc.record(
        { type: fc.constant(type), from: name, to: name, ...fields },
        plain,
      ) as fc.Arbitrary<unknown> as fc.Arbitrary<{ type: Type; from: string; to: string } & Fields>
    ).filter(({ from, to }) => from !== to);
  const side = fc.subarray([...endpoints], { minLength: 1, maxLength: endpoints.length >> 1 });
  return fc.oneof(
    onLink('drop', {}),
    onLink('delay', { ms }),
    onLink('duplicate', { ms }),
    onLink('reorder', {}),
    onLink('latency', { delayMs: ms, jitterMs: fc.array(ms, { maxLength: 4 }) }),
    fc.record({ type: fc.constant('partition' as const), endpoints: side, ms }, plain),
  );
}
