import type { Json } from '../contract/case.ts';
import { isBinary } from './kinds.ts';
import { elementsOf, primitiveSlot, type Slot, type Snapshot, unpack } from './stored.ts';

const DEEPEST = 100;

function plainValue(slot: Slot): Json {
  if (typeof slot !== 'string') return slot;
  if (slot === 'n-0') return -0;
  return slot === 'u' || slot === 'f' ? null : slot.slice(1);
}

/**
 * A state as JSON data. A Set and a typed array are lists, and a Map is a list of pairs. `NaN`, the infinities and BigInts
 * are text. In a state with cycles, an object that has come before is `"(repeated)"`.
 */
export function toPlain(snapshot: Snapshot): Json {
  const seen = new Set<Slot>();
  const convert = (slot: Slot, depth: number): Json => {
    const object = unpack(snapshot, slot);
    if (!object) return plainValue(slot);
    if (depth === DEEPEST) return '(too deep)';
    if (snapshot.cyclic && seen.size === seen.add(slot).size) return '(repeated)';
    const { kind, items, fields } = object;
    const inner = (item: Slot) => convert(item, depth + 1);
    if (isBinary(kind))
      return Array.from(elementsOf(object), (element) => plainValue(primitiveSlot(element)));
    if (kind === 'Map')
      return items.flatMap((key, at) => (at % 2 ? [] : [[inner(key), inner(items[at + 1] as Slot)]]));
    if (kind === 'Array' || kind === 'Set') return items.map(inner);
    if (items.length === 1 && fields.size === 0) return inner(items[0] as Slot);
    return Object.fromEntries(Array.from(fields, ([key, value]) => [key, inner(value)]));
  };
  return convert(snapshot.root, 0);
}
