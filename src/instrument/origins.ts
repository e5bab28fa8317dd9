import { type TraceMap, traceSegment } from '@jridgewell/trace-mapping';
import type { CodePosition } from '../verify/reach/code-map.ts';

/** Where an offset of a script is in the user's own code, if it is. `name` is that of an identifier that was renamed. */
export type FindOrigin = (offset: number) => (CodePosition & { name?: string | undefined }) | undefined;

/** The offset of each line, as an engine counts them. */
export function lineStarts(code: string): number[] {
  return [
    0,
    ...Array.from(code.matchAll(/\r\n|[\r\n\u2028\u2029]/g), ({ index, 0: ending }) => index + ending.length),
  ];
}

/** Gives a function from an offset to its line and column, both from 0. */
function positionsIn(code: string): (offset: number) => [line: number, column: number] {
  const starts = lineStarts(code);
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
export function ownOrigins(code: string, file: string): FindOrigin {
  const positionOf = positionsIn(code);
  return (offset) => {
    const [line, column] = positionOf(offset);
    return { file, line: line + 1, column };
  };
}

/** `fileOf` gives the file for each of the map's sources that is the user's. */
export function originsIn(
  code: string,
  map: TraceMap,
  fileOf: (url: string) => string | undefined,
): FindOrigin {
  const files = map.resolvedSources.map(fileOf);
  const positionOf = positionsIn(code);
  return (offset) => {
    const found = traceSegment(map, ...positionOf(offset));
    if (!found || found.length === 1) return undefined;
    const file = files[found[1]];
    const name = found.length === 5 ? map.names[found[4]] : undefined;
    return file === undefined ? undefined : { file, line: found[2] + 1, column: found[3], name };
  };
}

/** One item at the node's place, or none if that is not in the user's code. */
export function atOrigin<Item extends object>(
  findOrigin: FindOrigin,
  { start }: { start: number },
  item: Item,
): (CodePosition & Item)[] {
  const origin = findOrigin(start);
  return origin ? [{ file: origin.file, line: origin.line, column: origin.column, ...item }] : [];
}
