import { saltedHash } from '../json.ts';

/** The value of a field that the state does not have now. */
export const ABSENT = -(2 ** 60);
/** Whatever is no finite number stands as this plus a hash. */
const FIRST_LABEL = 2 ** 50;

export const isNumeric = (value: number) => value > ABSENT && value < FIRST_LABEL;

/** A value of the state as a number. Objects count only as being there. */
export function encodeValue(value: unknown): number {
  if (typeof value === 'number' && Math.abs(value) < FIRST_LABEL) return value;
  if (typeof value === 'boolean' || typeof value === 'bigint') return encodeValue(Number(value));
  if (value === undefined) return ABSENT;
  if (typeof value === 'function') return FIRST_LABEL + saltedHash(String(value.name), 0);
  return FIRST_LABEL + saltedHash(typeof value === 'object' && value !== null ? '{}' : String(value), 0);
}

/**
 * A `value` has a path of its own, and an `item` lies in a list. A `tally` sums or counts all the items at one place of
 * a list, and a `row` counts the filled squares in one row of a board.
 */
export type FieldKind = 'value' | 'item' | 'tally' | 'row';

/** Is told of each change of a field. */
export type Tally = (before: number, after: number) => void;

/** One number that is read off the state. */
export class Field {
  readonly id: number;
  readonly name: string;
  readonly kind: FieldKind;
  /** From 0 to 1: how likely it is to matter, going by its place alone. One of many items is not. */
  readonly prior: number;
  readonly tallies: Tally[] = [];
  value = ABSENT;
  /** What it holds, if that is text. */
  text: string | undefined;
  isChanged = false;
  /** It is no longer kept up to date. */
  isDropped = false;
  /** The field just before it in the same object, as `x` is for `y`. */
  neighbour: (() => Field | undefined) | undefined;

  constructor(id: number, name: string, kind: FieldKind, prior: number) {
    this.id = id;
    this.name = name;
    this.kind = kind;
    this.prior = prior;
  }
}

/** Items with more values than this are amounts, and counting each value would say nothing. */
const MAX_COUNTED_VALUES = 14;

/** The fields of one game, and which of them have changed. */
export class Fields {
  readonly all: Field[] = [];
  private changed: Field[] = [];
  private readonly tallies = new Map<string, Tally>();

  add(name: string, kind: FieldKind, prior: number): Field {
    const field = new Field(this.all.length, name, kind, prior);
    this.all.push(field);
    return field;
  }

  set(field: Field, value: number): void {
    const before = field.value;
    if (before === value) return;
    field.value = value;
    if (!field.isChanged) this.changed.push(field);
    field.isChanged = true;
    for (const tally of field.tallies) tally(before, value);
  }

  /** Since the last call. */
  takeChanged(): Field[] {
    const { changed } = this;
    this.changed = [];
    for (const field of changed) field.isChanged = false;
    return changed;
  }

  addTo(field: Field, amount: number): void {
    this.set(field, (field.value === ABSENT ? 0 : field.value) + amount);
  }

  /** The sum of all the items at a path such as `enemies.*.health`, and perhaps how many have each value. */
  tallyOf(path: string, countsValues: boolean): Tally {
    const known = this.tallies.get(path);
    if (known) return known;
    let sum: Field | undefined;
    let counts: Map<number, Field> | undefined = countsValues ? new Map() : undefined;
    // Rounded, so that the same items give the same sum whatever they held before.
    const amountOf = (value: number) => (isNumeric(value) ? Math.round(value * 1024) / 1024 : 0);
    const tally: Tally = (before, after) => {
      const amount = amountOf(after) - amountOf(before);
      if (amount !== 0) {
        sum ??= this.add(`the sum of ${path}`, 'tally', 0.5);
        this.addTo(sum, amount);
      }
      if (!counts) return;
      const left = counts.get(before);
      if (left) this.addTo(left, -1);
      if (after === ABSENT) return;
      if (!counts.has(after) && (counts.size === MAX_COUNTED_VALUES || !Number.isInteger(after))) {
        for (const count of counts.values()) count.isDropped = true;
        counts = undefined;
        return;
      }
      if (!counts.has(after)) {
        const value = isNumeric(after) ? after : `kind ${after % 9973}`;
        counts.set(after, this.add(`the count of ${value} in ${path}`, 'tally', 0.5));
      }
      this.addTo(counts.get(after) as Field, 1);
    };
    this.tallies.set(path, tally);
    return tally;
  }
}
