import type { Json } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';

/**
 * Tools that rewrite JSON turn `-0` into `0` and lone surrogates into U+FFFD, but leave plain strings alone.
 * So a string with this prefix stands for the value whose JSON text follows.
 */
const ESCAPE = 'json:';

const LONE_SURROGATE = /\p{Surrogate}/u;

function escapeText(text: string): string {
  return text.startsWith(ESCAPE) || LONE_SURROGATE.test(text) ? ESCAPE + JSON.stringify(text) : text;
}

/** A copy of `value` in the form that a file holds. Refuses what is not JSON data, calling it `name`. */
export function escapeData(value: unknown, name: string, maxDepth: number): Json {
  const path = [name];
  const copy = (item: unknown): Json => {
    if (typeof item === 'string') return escapeText(item);
    if (Object.is(item, -0)) return `${ESCAPE}-0`;
    if (item === null || typeof item === 'boolean' || Number.isFinite(item)) return item as Json;
    const kind = Object.prototype.toString.call(item).slice(8, -1);
    if (kind !== 'Array' && kind !== 'Object') {
      const what = kind === 'Number' || kind === 'Undefined' ? item : `a ${kind}`;
      throw new Refusal(`${path.join('.')} is ${what}, which is not JSON data.`);
    }
    if (path.length > maxDepth) throw new Refusal(`${name} has a cycle, or nests over ${maxDepth} deep.`);
    if (Array.isArray(item)) return Array.from(item, (element, index) => inside(`${index}`, element));
    const present = Object.entries(item as object).filter(([, field]) => field !== undefined);
    return Object.fromEntries(present.map(([key, field]) => [escapeText(key), inside(key, field)]));
  };
  const inside = (key: string, item: unknown): Json => {
    path.push(key);
    const copied = copy(item);
    path.pop();
    return copied;
  };
  return copy(value);
}

function unescapeText(text: string): string | number {
  if (!text.startsWith(ESCAPE)) return text;
  if (text === `${ESCAPE}-0`) return -0;
  try {
    if (text[ESCAPE.length] === '"') return JSON.parse(text.slice(ESCAPE.length));
  } catch {
    // Refused below, like any other text after the prefix.
  }
  throw new Refusal(`is damaged: "${ESCAPE}" in a string must be followed by -0 or a quoted string`);
}

/** Undoes `escapeData`, in place where it can. The caller has bounded the depth. */
export function unescapeData(value: Json): Json {
  if (typeof value === 'string') return unescapeText(value);
  if (value === Infinity || value === -Infinity) throw new Refusal('is damaged: a number is out of range');
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) value[index] = unescapeData(value[index]);
    return value;
  }
  const fields = value as Record<string, Json>;
  let hasEscapedKey = false;
  for (const key in fields) {
    fields[key] = unescapeData(fields[key] as Json);
    hasEscapedKey ||= key.startsWith(ESCAPE);
  }
  return hasEscapedKey
    ? Object.fromEntries(Object.entries(fields).map(([key, item]) => [unescapeText(key), item]))
    : fields;
}

export function nestsDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}
