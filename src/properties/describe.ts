import * as fc from 'fast-check';
import type { InputSpan } from '../contract/case.ts';
import { isObject } from '../state/kinds.ts';

/** Deeper values, and so cycles, are left to fast-check. */
const MAX_DEPTH = 8;

const isSpan = (value: unknown): value is InputSpan<unknown> =>
  isObject(value) && Object.keys(value).join() === 'frames,input';

/** Also for an object of another realm, as under Jest. */
export function isLiteral(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function describeInstance(value: object): string {
  const text = fc.stringify(value);
  return text.startsWith('{') ? `${value.constructor?.name} ${text}` : text;
}

export function describeValue(value: unknown, depth = 0): string {
  // JSON spells out control characters and lone surrogates.
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
  if (!isObject(value) || depth > MAX_DEPTH) return fc.stringify(value);
  if (isSpan(value)) return `${value.frames} × ${describeValue(value.input, depth + 1)}`;
  if (Array.isArray(value)) {
    const items = Array.from(value, (item) => describeValue(item, depth + 1)).join(', ');
    return depth === 0 && value.length > 0 && value.every(isSpan) ? items : `[${items}]`;
  }
  return isLiteral(value) ? `{${describeFields(value, depth + 1).join(', ')}}` : describeInstance(value);
}

function describeFields(values: object, depth: number): string[] {
  return Object.entries(values).map(
    ([key, value]) => `${/^[\w$]+$/.test(key) ? key : JSON.stringify(key)}: ${describeValue(value, depth)}`,
  );
}

/** One line for each value, with a held input as `241 × {dx: 1, dz: 0}`. */
export function describeValues(values: object): string {
  return describeFields(values, 0).join('\n');
}

/** JSON for what is JSON data. Anything else is shown as it is, where JSON would write `null` or `{}`. */
export function describeAsJson(value: unknown, owners: readonly unknown[] = []): string {
  if (owners.includes(value)) return '[cyclic]';
  const inner = (field: unknown) => describeAsJson(field, [...owners, value]);
  if (Array.isArray(value)) return `[${Array.from(value, inner).join()}]`;
  if (!isObject(value) || !isLiteral(value)) return describeValue(value);
  const fields = Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}:${inner(field)}`);
  return `{${fields.join()}}`;
}
