import { keysTo, type Parts } from '../parts.ts';
import type { Shape } from '../shapes.ts';
import { findUnseen, type Unseen } from '../unseen.ts';
import { ownGetters } from './getters.ts';
import { isOpaqueProxy } from './proxies.ts';

export interface Inspection {
  readonly unseen: Unseen[];
  /** The path of the shallowest Proxy whose values cannot be listed. */
  readonly opaqueProxy: string | undefined;
  /** An object has a getter of its own that it does not enumerate. */
  readonly hasGetters: boolean;
  /** The paths that hold NaN. Of a list, only the first. */
  readonly nans: string[];
}

function nansIn(parts: Parts): string[][] {
  const { kind, values, elements } = parts;
  if (elements) {
    const floats = elements as Float64Array;
    return kind.startsWith('Float') && floats.includes(Number.NaN)
      ? [[`${floats.findIndex(Number.isNaN)}`]]
      : [];
  }
  if (!values.includes(Number.NaN)) return [];
  const all = values.flatMap((value, at) => (Number.isNaN(value) ? at : []));
  return all.slice(0, kind === 'Object' ? undefined : 1).map((at) => keysTo(parts, at));
}

/** Looks through a state for all that its digests do not cover. */
export function inspect(state: unknown, ignore: readonly string[]): Inspection {
  let opaqueProxy: string | undefined;
  let hasGetters = false;
  const nans: string[] = [];
  // Listing every key is slow, so one object stands for all with the same fields.
  const shapes = new Set<Shape>();
  const unseen = findUnseen(state, { ignore }, (object, parts, path) => {
    const { kind, shape } = parts;
    for (const keys of nansIn(parts)) nans.push(path(keys));
    if (isOpaqueProxy(object)) opaqueProxy ??= path();
    if (kind !== 'Object' || !shape || shapes.has(shape)) return;
    shapes.add(shape);
    hasGetters ||= ownGetters(object, '').length > 0;
  });
  return { unseen, opaqueProxy, hasGetters, nans };
}
