import { keysTo, type Parts } from '../parts.ts';
import type { Shape } from '../shapes.ts';
import { findUnseen, type Unseen } from '../unseen.ts';
import { ownGetters } from './getters.ts';
import { isOpaqueProxy } from './proxies.ts';

export type NonFinite = 'NaN' | 'NaN in text' | 'Infinity';

/** As `toFixed` and templates write it, perhaps with a unit. A long text that happens to have it is data. */
const NAN_IN_TEXT = /^(?=.{3,200}$).*(?<![A-Za-z\d])NaN(?![A-Za-z\d]{4})/s;

/** Of one field, in objects with the same fields. Every unit of a game may have it, and a path is slow to spell. */
const MOST_INFINITIES = 4;

export function nonFiniteIn(value: unknown): NonFinite | undefined {
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : Number.isNaN(value) ? 'NaN' : 'Infinity';
  if (value === 'Infinity' || value === '-Infinity') return 'Infinity';
  return typeof value === 'string' && value.includes('NaN') && NAN_IN_TEXT.test(value)
    ? 'NaN in text'
    : undefined;
}

export interface Inspection {
  readonly unseen: Unseen[];
  /** The path of the shallowest Proxy whose values cannot be listed. */
  readonly opaqueProxy: string | undefined;
  /** An object has a getter of its own that it does not enumerate. */
  readonly hasGetters: boolean;
  /** Of a list, only the first of each value. */
  readonly nonFinite: [path: string, value: NonFinite][];
}

/** By their indices among the elements or the values. */
function findNonFinite({ kind, values, elements }: Parts): [at: number, value: NonFinite][] {
  if (elements) {
    if (!kind.startsWith('Float')) return [];
    // The engine's own searches are many times quicker than a loop.
    const floats = elements as Float64Array;
    const nan = floats.includes(Number.NaN) ? floats.findIndex(Number.isNaN) : -1;
    const infinite = Math.max(floats.indexOf(Infinity), floats.indexOf(-Infinity));
    return [nan, infinite].filter((at) => at >= 0).map((at) => [at, at === nan ? 'NaN' : 'Infinity']);
  }
  const found: [number, NonFinite][] = [];
  for (let at = 0; at < values.length; at++) {
    const value = nonFiniteIn(values[at]);
    if (value && (kind === 'Object' || !found.some(([, other]) => other === value))) found.push([at, value]);
  }
  return found;
}

/** Looks through a state for all that its digests do not cover. */
export function inspect(state: unknown, ignore: readonly string[]): Inspection {
  let opaqueProxy: string | undefined;
  let hasGetters = false;
  const nonFinite: Inspection['nonFinite'] = [];
  // Listing every key is slow, so one object stands for all with the same fields.
  const shapes = new Set<Shape>();
  const infinities = new Map<Shape, number[]>();
  const unseen = findUnseen(state, { ignore }, (object, parts, path) => {
    const { kind, shape } = parts;
    for (const [at, value] of findNonFinite(parts)) {
      if (value === 'Infinity' && shape) {
        const counts = infinities.get(shape) ?? [];
        counts[at] = (counts[at] ?? 0) + 1;
        infinities.set(shape, counts);
        if (counts[at] > MOST_INFINITIES) continue;
      }
      nonFinite.push([path(parts.elements ? [`${at}`] : keysTo(parts, at)), value]);
    }
    if (isOpaqueProxy(object)) opaqueProxy ??= path();
    if (kind !== 'Object' || !shape || shapes.has(shape)) return;
    shapes.add(shape);
    hasGetters ||= ownGetters(object, '').length > 0;
  });
  return { unseen, opaqueProxy, hasGetters, nonFinite };
}
