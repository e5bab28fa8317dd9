import { type CallSite, POWER_GLOBAL } from '../../protocol/experiment.ts';
import { Digester, digestToHex } from '../../state/digester.ts';
import type { Interceptor, Realm, Source } from '../globals/interceptor.ts';

/** The functions whose results the standard leaves to the engine. */
const APPROXIMATED = [
  ...['sin', 'cos', 'tan'].flatMap((name) => [name, `a${name}`, `${name}h`, `a${name}h`]),
  ...['atan2', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'pow', 'hypot', 'cbrt'],
];

type Sort = (this: unknown[], compare?: unknown) => unknown[];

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

function watchSort(probe: Interceptor, prototype: object, name: string): void {
  const real = Reflect.get(prototype, name) as Sort | undefined;
  if (!real) return;
  const digester = new Digester();
  const words = new Uint32Array(2);
  Reflect.set(prototype, name, function (this: unknown[], compare?: unknown) {
    if (!probe.watching || typeof compare !== 'function') return real.call(this, compare);
    const { onFlaw } = probe;
    if (onFlaw) {
      const { sorted, flaw } = sortExamined((examined) => real.call(this, examined), compare as Compare);
      if (flaw) onFlaw(name, flaw);
      return sorted;
    }
    const items = Array.from(this);
    // Only a sort of equal items is held. Otherwise it would cover up, and be blamed for, an earlier fault.
    probe.unwatched(() => digester.write(items, words, 0));
    const identity = digestToHex(words, 0);
    return probe.intercept<unknown[]>(
      {
        kind: 'sort-order',
        name,
        pure: true,
        pack: (sorted) => orderOf(items, sorted),
        unpack(order, sorted) {
          for (const [to, from] of String(order).split(',').entries()) sorted[to] = items[Number(from)];
          return sorted;
        },
        hold: (_, sorted) => Object.assign(sorted, sortAlike(items, compare as Compare)),
      },
      [items.length, identity],
      // A comparator may draw a number, so a sort that is held must not ask it the engine's own questions as well.
      real.call(this, probe.replaces({ kind: 'sort-order', name }) ? keepOrder : compare),
    );
  });
}

export function watchEngine(probe: Interceptor, realm: Realm): void {
  for (const name of APPROXIMATED) probe.watch(realm.Math, name, approximated(`Math.${name}`));
  for (const prototype of [
    realm.Array?.prototype,
    realm.Uint8Array && Object.getPrototypeOf(realm.Uint8Array.prototype),
  ]) {
    for (const name of prototype ? ['sort', 'toSorted'] : []) watchSort(probe, prototype, name);
  }
  if (realm !== globalThis) return;
  const source = approximated('**');
  const power: (base: number, exponent: number) => number =
    Reflect.get(globalThis, POWER_GLOBAL) ?? ((base: number, exponent: number) => base ** exponent);
  Reflect.set(globalThis, POWER_GLOBAL, (base: number, exponent: number) =>
    typeof base === 'bigint'
      ? base ** exponent
      : probe.intercept(source, [base, exponent], power(base, exponent)),
  );
}
