import { keysTo, type Parts } from '../parts.ts';
import type { Shape } from '../shapes.ts';
import { findUnseen, type Unseen } from '../unseen.ts';
import { ownGetters } from './getters.ts';
import { isOpaqueProxy } from './proxies.ts';

export type NonFinite = 'NaN' | 'NaN in text' | 'Infinity';

/** As `toFixed` and templates write it, perhaps with a unit. A long text that happens to have it is data. */
const NAN_IN_TEXT = /^(?=.{3,200}$).*(?<![A-Za-z\d])NaN(?![A-Za-z\d]{4})/s;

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

function findNonFinite(parts: Parts): [keys: string[], value: NonFinite][] {
  const { kind, values, elements } = parts;
  if (elements && !kind.startsWith('Float')) return [];
  const items = (elements as Float64Array | undefined) ?? values;
  const found: [string[], NonFinite][] = [];
  for (let at = 0; at < items.length; at++) {
    const value = nonFiniteIn(items[at]);
    if (value && (kind === 'Object' || !found.some(([, other]) => other === value)))
      found.push([elements ? [`${at}`] : keysTo(parts, at), value]);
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
  const unseen = findUnseen(state, { ignore }, (object, parts, path) => {
    const { kind, shape } = parts;
    for (const [keys, value] of findNonFinite(parts)) nonFinite.push([path(keys), value]);
    if (isOpaqueProxy(object)) opaqueProxy ??= path();
    if (kind !== 'Object' || !shape || shapes.has(shape)) return;
    shapes.add(shape);
    hasGetters ||= ownGetters(object, '').length > 0;
  });
  return { unseen, opaqueProxy, hasGetters, nonFinite };
}
