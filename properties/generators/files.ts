import * as fc from 'fast-check';
import type { TreeFile } from '../../src/properties/index.ts';

/** Any path that a caller might pass, often an invalid one. */
export const wildPath = fc.string({
  unit: fc.constantFrom(
    'a',
    'b',
    '/',
    '/',
    '\\',
    '.',
    '..',
    '/../',
    '\0',
    '\ud800',
    '\udc00',
    'é'.repeat(64),
  ),
});

/** The root and every folder that the files imply. */
export function foldersOf(files: readonly TreeFile[]): string[] {
  const above = ({ plain }: TreeFile) => plain.split('/').map((_, at, names) => names.slice(0, at).join('/'));
  return [...new Set(files.flatMap(above))];
}
