import { type CallSite, POWER_GLOBAL } from '../../protocol/experiment.ts';
import { Digester } from '../../state/digester.ts';
import { type Realm, wrapMethod } from '../patching.ts';
import type { Reader } from './reader.ts';
import { row, type Source, type SourceRow } from './source.ts';

/** The functions whose results the standard leaves to the engine. */
const APPROXIMATED = [
  ...['sin', 'cos', 'tan'].flatMap((name) => [name, `a${name}`, `${name}h`, `a${name}h`]),
  ...['atan2', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'pow', 'hypot', 'cbrt'],
];

type Compare = (a: unknown, b: unknown) => number;

/** Engines differ in the last bits, so they agree on a result that is rounded to a float. */
const approximated = (name: string): Source<number> => ({
  kind: 'engine-math',
  name,
  pure: true,
  hold: (_, own) => (Number.isSafeInteger(own) ? own : Math.fround(own)),
});

/** A binary insertion sort, so that a comparator is asked the same questions on every engine. */
function sortAlike(items: readonly unknown[], compare: Compare): unknown[] {
  const sorted: unknown[] = [];
  for (const item of items.filter((value) => value !== undefined)) {
    let low = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (compare(item, sorted[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    sorted.splice(low, 0, item);
  }
  return sorted;
}

/** Where each item of `sorted` stood in `items`. */
function orderOf(items: readonly unknown[], sorted: readonly unknown[]): string {
  const places = new Map<unknown, number[]>();
  for (const [index, item] of [...items.entries()].reverse()) {
    places.set(item, places.get(item) ?? []);
    places.get(item)?.push(index);
  }
  return Array.from(sorted, (item) => places.get(item)?.pop()).join();
}

/** Asks each question again and the other way round, which only a survey may do. Gives the first flaw that shows. */
function sortExamined(sort: (compare: Compare) => unknown[], compare: Compare) {
  let flaw: CallSite['flaw'];
  const sorted = sort((a, b) => {
    const answer = compare(a, b);
    if (flaw === 'boolean' || flaw === 'unsteady') return answer;
    if (typeof answer === 'boolean') flaw = 'boolean';
    else if (!Object.is(answer, compare(a, b))) flaw = 'unsteady';
    else if (Math.sign(answer || 0) !== -Math.sign(compare(b, a) || 0)) flaw = 'one-sided';
    return answer;
  });
  return { sorted, flaw };
}

const keepOrder = () => 0;

/** Sorting is known by its items, which are gone once it has been done. So each call is a source of its own. */
function sorting(
  name: string,
  items: readonly unknown[],
  compare: Compare,
  identity: string,
): Source<unknown[]> {
  return {
    kind: 'sort-order',
    name,
    pure: true,
    // Only a sort of equal items is held. Otherwise it would cover up, and be blamed for, an earlier fault.
    subject: () => [items.length, identity],
    pack: (sorted) => orderOf(items, sorted),
    unpack(order, sorted) {
      for (const [to, from] of String(order).split(',').entries()) sorted[to] = items[Number(from)];
      return sorted;
    },
    hold: (_, sorted) => Object.assign(sorted, sortAlike(items, compare)),
  };
}

export const MATHS: readonly SourceRow[] = APPROXIMATED.map((name) =>
  row({ ...approximated(`Math.${name}`), owner: (realm) => realm.Math }),
);

/** `unwatched` runs the verifier's own code, whose calls are not the game's. */
export function patchSorts(reader: Reader, realm: Realm, unwatched: (work: () => string) => string): void {
  const policies = reader.policiesFor({ kind: 'sort-order' });
  const digester = new Digester();
  const typedArrays = realm.Uint8Array && Object.getPrototypeOf(realm.Uint8Array.prototype);
  for (const prototype of [realm.Array?.prototype, typedArrays]) {
    for (const name of ['sort', 'toSorted']) {
      wrapMethod(prototype, name, (real, self, [compare]) => {
        const sort = (by: unknown) => real.call(self, by) as unknown[];
        if (typeof compare !== 'function') return sort(compare);
        const onFlaw = policies.find((policy) => policy.onFlaw)?.onFlaw;
        // A comparator may draw a number, so a sort that is held must not ask it the engine's own questions as well.
        const isHeld = policies.some((policy) => policy.replaces?.({ kind: 'sort-order', name }));
        if (onFlaw && !isHeld) {
          const { sorted, flaw } = sortExamined(sort, compare as Compare);
          if (flaw) onFlaw(name, flaw);
          return sorted;
        }
        const items = Array.from(self as unknown[]);
        const identity = unwatched(() => digester.hex(items));
        const source = sorting(name, items, compare as Compare, identity);
        return reader.read(source, () => sort(isHeld ? keepOrder : compare));
      });
    }
  }
}

/** A bundle that holds or watches the engine calls a global in the place of `**`. */
export function patchPower(reader: Reader): void {
  const read = reader.of(approximated('**'));
  const real = (base: unknown, exponent: unknown) => (base as number) ** (exponent as number);
  Reflect.set(globalThis, POWER_GLOBAL, (...args: [unknown, unknown]) =>
    typeof args[0] === 'bigint' ? real(...args) : read({ real, self: undefined, args }),
  );
}
