// JSON takes up to twenty times its length in memory once it is parsed. So a long array or object is given as a view,
// which parses its parts when they are read. Reading stops at the first damage, and the rest of the text costs nothing.
import type { Json } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { unescapeData } from './data.ts';
import { closingQuote, scanJson } from './scan.ts';

/** Text up to this length is parsed at once. */
export const PART_LENGTH = 2 ** 20;
/** Only a game's own data has more, and that is never read through a view. */
const MAX_KEYS = 10_000;

interface Range {
  readonly start: number;
  readonly end: number;
}

const views = new WeakMap<object, Range & { readonly text: string; readonly depth: number }>();

/** How deeply a view nests. Nothing for any other value. */
export const depthOfView = (value: unknown) => views.get(value as object)?.depth;

export const isView = (value: unknown) => views.has(value as object);

function notJson(why: string): never {
  throw new Refusal(`is damaged: it is not valid JSON (${why})`);
}

/** `offset` is where this text is in its file. */
export function parseJson(json: string, offset = 0): Json {
  try {
    return JSON.parse(json);
  } catch (error) {
    // The engine's message may quote the file.
    const message = (error as Error).message.replace(/[^ -~]+/g, ' ');
    return notJson(
      offset ? message.replace(/position (\d+).*/, (_, at) => `position ${offset + +at}`) : message,
    );
  }
}

const parseRange = (text: string, { start, end }: Range) =>
  unescapeData(parseJson(text.slice(start, end), start));

function skipSpace(text: string, start: number): number {
  const space = /[ \t\r\n]*/y;
  space.lastIndex = start;
  space.test(text);
  return space.lastIndex;
}

/** Calls `onMember` for each member of the array or object that opens at `open`, and fills the range up to `end`. */
function split(
  text: string,
  open: number,
  end: number,
  onMember: (start: number, end: number) => void,
): number {
  let start = open + 1;
  const { close = end, depth } = scanJson(text, open, (comma) => {
    onMember(start, comma);
    start = comma + 1;
  });
  if (close >= end || text[close] !== (text[open] === '[' ? ']' : '}') || skipSpace(text, close + 1) < end)
    notJson(`the brackets do not match at position ${close}`);
  if (start > open + 1 || skipSpace(text, start) < close) onMember(start, close);
  return depth;
}

function listView(text: string, open: number, end: number) {
  /** Each is one long item, or several short ones. `first` is the index of its first. */
  const parts: { start: number; end: number; first: number; count: number; reads: number; items?: Json[] }[] =
    [];
  let length = 0;
  const depth = split(text, open, end, (from, to) => {
    const last = parts.at(-1);
    if (last && to - last.start <= PART_LENGTH) {
      last.end = to;
      last.count++;
    } else parts.push({ start: from, end: to, first: length, count: 1, reads: 0 });
    length++;
  });
  let current = { first: 0, items: [] as Json[] };
  const itemAt = (index: number) => {
    if (index < current.first || index >= current.first + current.items.length) {
      const part = parts.findLast(({ first }) => first <= index) as (typeof parts)[number];
      const parse = () => unescapeData(parseJson(`[${text.slice(part.start, part.end)}]`, part.start - 1));
      const items = part.items ?? (part.count === 1 ? [readJson(text, part)] : (parse() as Json[]));
      // Most lists are read once, in order, and their parts can go.
      if (++part.reads > 1) part.items = items;
      current = { first: part.first, items };
    }
    return current.items[index - current.first];
  };
  const isIndex = (key: string | symbol) => typeof key === 'string' && Number(key) < length;
  const view = new Proxy([], {
    get: (empty, key) =>
      key === 'length' ? length : isIndex(key) ? itemAt(Number(key)) : Reflect.get(empty, key),
    has: (empty, key) => isIndex(key) || key in empty,
  });
  return { view, depth };
}

function tooManyKeys(): never {
  throw new Refusal(`is damaged: one of its objects has more than ${MAX_KEYS} keys`);
}

function objectView(text: string, open: number, end: number) {
  const view = {};
  let keys = 0;
  const depth = split(text, open, end, (from, to) => {
    if (++keys > MAX_KEYS) return;
    const quote = skipSpace(text, from);
    const colon = skipSpace(text, closingQuote(text, quote) + 1);
    if (text[quote] !== '"' || text[colon] !== ':') notJson(`a key is missing at position ${quote}`);
    let value: Json | undefined;
    const get = () => {
      value ??= readJson(text, { start: colon + 1, end: to });
      return value;
    };
    const key = String(parseRange(text, { start: quote, end: colon }));
    Object.defineProperty(view, key, { get, enumerable: true, configurable: true });
  });
  const refusing = new Proxy({}, { get: tooManyKeys, has: tooManyKeys, ownKeys: tooManyKeys });
  return { view: keys > MAX_KEYS ? refusing : view, depth };
}

/** The value in a range of a file's text, with its escapes undone: a view, if it is a long array or object. */
export function readJson(text: string, range: Range): Json {
  const { start, end } = range;
  const open = end - start > PART_LENGTH ? skipSpace(text, start) : -1;
  if (text[open] !== '[' && text[open] !== '{') return parseRange(text, range);
  const { view, depth } = (text[open] === '[' ? listView : objectView)(text, open, end);
  views.set(view, { text, start, end, depth });
  return view;
}

/** Puts what each view stands for in its place, anywhere in `holder`. */
export function replaceViews(holder: object): void {
  const replace = (key: string | number) => {
    const value = (holder as Record<string, unknown>)[key];
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
    const viewed = views.get(value);
    if (viewed) Reflect.set(holder, key, parseRange(viewed.text, viewed));
    else replaceViews(value);
  };
  if (Array.isArray(holder)) for (let index = 0; index < holder.length; index++) replace(index);
  else for (const key in holder) replace(key);
}
