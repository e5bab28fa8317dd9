import { type Program, parse } from 'acorn';

/** Text to go into a bundle. Those at the same offset go in in their order. */
export interface Insertion {
  readonly offset: number;
  readonly text: string;
}

export const parseModule = (code: string, locations = false): Program =>
  parse(code, { ecmaVersion: 'latest', sourceType: 'module', locations });

export function insertAll(code: string, insertions: readonly Insertion[]): string {
  let result = '';
  let copied = 0;
  for (const { offset, text } of insertions.toSorted((a, b) => a.offset - b.offset)) {
    result += code.slice(copied, offset) + text;
    copied = offset;
  }
  return result + code.slice(copied);
}
