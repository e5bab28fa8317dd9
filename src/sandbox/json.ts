import { type Json, MAX_INPUT_DEPTH } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';

/** Throws. `path` leads to the part that is not JSON data, and is empty for the whole. */
export type RefuseJson = (what: string, path: readonly (string | number)[]) => never;

/** A copy made of ordinary objects. */
export function toJson(value: unknown, refuse: RefuseJson, path: (string | number)[] = []): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : refuse(String(value), path);
  if (typeof value !== 'object') return refuse(value === undefined ? 'undefined' : `a ${typeof value}`, path);
  if (path.length >= MAX_INPUT_DEPTH)
    return refuse(`something nested more than ${MAX_INPUT_DEPTH} deep`, path);
  const below = (key: string | number, field: unknown) => {
    path.push(key);
    const json = toJson(field, refuse, path);
    path.pop();
    return json;
  };
  if (Array.isArray(value)) return Array.from(value, (item, index) => below(index, item));
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && prototype !== Object.prototype)
    return refuse(`a ${prototype.constructor?.name}`, path);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, below(key, field)]));
}

const refuseInput: RefuseJson = (what, path) => {
  const place = path.length > 0 ? `field ${path.join('.')}` : 'the input';
  const advice = /^(NaN|-?Infinity)$/.test(what)
    ? ', so give fc.double a `min`, a `max` and `noNaN: true`'
    : '';
  throw new Refusal(`\`input\` generated ${what} as ${place}; an input must be plain JSON data${advice}`);
};

export const toInput = (value: unknown) => toJson(value, refuseInput);

/** The same text for the same data. Unlike JSON, it tells `-0` from `0`. */
export function jsonKey(json: Json): string {
  return JSON.stringify(json, (_key, field) => (Object.is(field, -0) ? { '-0': 0 } : field));
}

/** A uint32, by FNV-1a with its bits mixed once more. */
export function saltedHash(text: string, salt: number): number {
  let hash = salt ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}
