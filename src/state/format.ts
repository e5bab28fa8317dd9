import {
  elementsOf,
  primitiveSlot,
  type Slot,
  type Snapshot,
  slotNumber,
  type Unpacked,
  unpack,
} from './stored.ts';

const MAX_TEXT_UNITS = 60;
const MAX_LIST_UNITS = 50;

/** A value as short text on one line. Objects inside objects are abridged. */
export function formatSlot(snapshot: Snapshot, slot: Slot, depth = 2): string {
  const object = unpack(snapshot, slot);
  return object ? formatObject(snapshot, object, depth) : formatPrimitive(slot);
}

/** `from` is where the interesting part of a long string begins. */
export function formatPrimitive(slot: Slot, from = 0): string {
  if (typeof slot !== 'string') return String(slot);
  const text = slot.slice(1);
  switch (slot[0]) {
    case 's':
      return quote(text, from);
    case 'b':
      return `${abridge(text, from)}n`;
    case 'y':
      return `Symbol(${quote(text, from).slice(1, -1)})`;
    case 'n':
      return text;
    default:
      return slot === 'u' ? 'undefined' : 'function';
  }
}

function abridge(text: string, from: number): string {
  if (text.length <= MAX_TEXT_UNITS) return text;
  const start = Math.max(0, from - MAX_TEXT_UNITS / 3);
  const end = start + MAX_TEXT_UNITS;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

/** JSON leaves some characters raw that would break a line, steer a terminal or not show at all. */
function quote(text: string, from = 0): string {
  return JSON.stringify(abridge(text, from)).replace(
    /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function formatKeyName(key: string): string {
  return /^[\w$]{1,40}$/.test(key) ? key : quote(key);
}

/** As many of `count` entries as fit on a short line. */
export function formatList(
  count: number,
  entry: (index: number) => string,
  maxUnits = MAX_LIST_UNITS,
): string {
  const shown: string[] = [];
  for (let units = 0; shown.length < count && units < maxUnits; ) {
    const text = entry(shown.length);
    units += text.length + 2;
    if (units > maxUnits && shown.length > 0) break;
    shown.push(text);
  }
  return (shown.length < count ? [...shown, '…'] : shown).join(', ');
}

function formatObject(snapshot: Snapshot, object: Unpacked, depth: number): string {
  const { kind, items } = object;
  const inner = (slot: Slot | undefined) => formatSlot(snapshot, slot as Slot, depth - 1);
  const list = (count: number, entry: (index: number) => string) =>
    formatList(count, entry, depth > 0 ? MAX_LIST_UNITS : 0);
  const braces = (text: string) => (text ? `{ ${text} }` : '{}');
  const item = (index: number) => inner(items[index]);
  switch (kind) {
    case 'Object':
    case 'Error': {
      const fields = [...object.fields];
      const field = ([key, slot]: [string, Slot]) => `${formatKeyName(key)}: ${inner(slot)}`;
      const text = braces(list(fields.length, (index) => field(fields[index] as [string, Slot])));
      return kind === 'Error' ? `Error ${text}` : text;
    }
    case 'Array':
      return `[${list(items.length, item)}]`;
    case 'Set':
      return `Set(${items.length}) ${braces(list(items.length, item))}`;
    case 'Map': {
      const size = items.length / 2;
      return `Map(${size}) ${braces(list(size, (index) => `${item(2 * index)} => ${item(2 * index + 1)}`))}`;
    }
    case 'Date': {
      const date = new Date(slotNumber(items[0] as Slot) ?? Number.NaN);
      return `Date(${Number.isNaN(date.getTime()) ? 'invalid' : date.toISOString()})`;
    }
    case 'RegExp':
    case 'Boxed':
      return `${kind === 'Boxed' ? 'Object' : kind}(${depth < 0 ? '…' : items.map(inner).join(', ')})`;
    default: {
      const elements = elementsOf(object);
      const shown = list(elements.length, (index) => formatPrimitive(primitiveSlot(elements[index])));
      return `${kind}(${elements.length}) [${shown}]`;
    }
  }
}
