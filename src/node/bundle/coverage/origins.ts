import { statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type TraceMap, traceSegment } from '@jridgewell/trace-mapping';
import type { CodePosition } from '../../../verify/reach/code-map.ts';
import { shownPath } from '../../files/source-lines.ts';
import { isDependency, ownFile } from '../packages.ts';

/** Where an offset of a bundle is in the user's own code, if it is. `name` is that of an identifier that was renamed. */
export type FindOrigin = (offset: number) => (CodePosition & { name: string | undefined }) | undefined;

const OUR_FOLDERS = ['src', 'dist'].map((name) => join(dirname(ownFile('index.ts')), '..', name) + sep);

export function isFile(path: string | URL): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function isUsersCode(file: string): boolean {
  const isOurs = OUR_FOLDERS.some((folder) => file.startsWith(folder));
  return !isOurs && !isDependency(file) && !file.endsWith('.json') && isFile(file);
}

function usersFile(url: string): string | undefined {
  const file = url.startsWith('file:///') && !/%2f|%(?![\da-f]{2})/i.test(url) && fileURLToPath(url);
  return file && isUsersCode(file) ? shownPath(file) : undefined;
}

/** Gives a function from an offset to its line and column, both from 0. */
function positionsIn(code: string): (offset: number) => [line: number, column: number] {
  const starts = [0];
  for (const { index, 0: ending } of code.matchAll(/\r\n|[\r\n\u2028\u2029]/g))
    starts.push(index + ending.length);
  return (offset) => {
    let line = 0;
    for (let after = starts.length; after - line > 1; ) {
      const middle = (line + after) >>> 1;
      if ((starts[middle] as number) <= offset) line = middle;
      else after = middle;
    }
    return [line, offset - (starts[line] as number)];
  };
}

/** For code that runs as it was written. */
export function ownOrigins(code: string, path: string): FindOrigin {
  const [positionOf, file] = [positionsIn(code), shownPath(path)];
  return (offset) => {
    const [line, column] = positionOf(offset);
    return { file, line: line + 1, column, name: undefined };
  };
}

export function originsIn(code: string, map: TraceMap): FindOrigin {
  const files = map.resolvedSources.map(usersFile);
  const positionOf = positionsIn(code);
  return (offset) => {
    const found = traceSegment(map, ...positionOf(offset));
    if (!found || found.length === 1) return undefined;
    const file = files[found[1]];
    const name = found.length === 5 ? map.names[found[4]] : undefined;
    return file === undefined ? undefined : { file, line: found[2] + 1, column: found[3], name };
  };
}
