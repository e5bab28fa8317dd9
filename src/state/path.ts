import { Refusal } from '../contract/refusal.ts';

/** The keys of a dotted path, with `undefined` for each unescaped `*`. */
export function parsePattern(text: string): (string | undefined)[] {
  if (text === '') return [];
  const malformed = (why: string) => new Refusal(`The path ${JSON.stringify(text)} is malformed: ${why}.`);
  const keys: (string | undefined)[] = [];
  const segment = /(?:[^.\\]|\\.?)*/sy;
  for (let at = 0; at <= text.length; at = segment.lastIndex + 1) {
    segment.lastIndex = at;
    const [raw] = segment.exec(text) as RegExpExecArray;
    if (raw === '') throw malformed('remove the stray dot, or write "" for an empty key');
    if (raw === '*') keys.push(undefined);
    else if (raw === '""') keys.push('');
    else {
      const key = raw.replace(/\\[.*\\"]|[*\\]/g, (found) => {
        if (found.length > 1) return found.slice(1);
        throw malformed(`* is one whole key; put a backslash before a literal ${found}`);
      });
      keys.push(key);
    }
  }
  return keys;
}

/** The keys of a dotted path. The root's path is `''`. */
export function parsePath(text: string): string[] {
  return parsePattern(text).map((key) => key ?? '*');
}

/** The array index that a key spells, if it does. */
export function parseIndex(key: string | undefined): number | undefined {
  const index = Number(key) >>> 0;
  return `${index}` === key ? index : undefined;
}

export function formatPath(keys: readonly string[]): string {
  return keys.map(formatKey).join('.');
}

/** The path with `*` for each key that looks like an index or an id. */
export function anyIndex(path: string): string {
  return parsePath(path)
    .map((key) => (/^\d|\d\d$/.test(key) ? '*' : formatKey(key)))
    .join('.');
}

function formatKey(key: string): string {
  if (key === '') return '""';
  return key === '""' ? '\\""' : key.replace(/[.*\\]/g, '\\$&');
}

/** A path that shares its beginning with others, so that a deep walk stays linear. The root is `undefined`. */
export type LinkedPath = { readonly parent: LinkedPath; readonly key: string } | undefined;

export function extendPath(path: LinkedPath, keys: readonly string[]): LinkedPath {
  return keys.reduce<LinkedPath>((parent, key) => ({ parent, key }), path);
}

export function formatLinkedPath(path: LinkedPath): string {
  const keys: string[] = [];
  for (let step = path; step; step = step.parent) keys.push(step.key);
  return formatPath(keys.reverse());
}
