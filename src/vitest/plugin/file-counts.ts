/** Turns the blocks that ran into istanbul's counts for one file. Its places are matched to ours by where they start. */

import type { Block, BlockKind } from '../../verify/reach/code-map.ts';

interface Point {
  readonly line: number;
  readonly column: number;
}

interface Span {
  /** Empty for an `else` that is not written. */
  readonly start: Partial<Point>;
  readonly end: Partial<Point>;
}

export interface FileCounts {
  readonly path: string;
  readonly statementMap: Record<string, Span>;
  readonly fnMap: Record<string, { name: string; decl: Span; loc: Span; line: number }>;
  readonly branchMap: Record<string, { type: string; loc: Span; locations: Span[]; line: number }>;
  readonly s: Record<string, number>;
  readonly f: Record<string, number>;
  readonly b: Record<string, number[]>;
}

type Place = Point & { readonly ran: boolean; readonly kind?: BlockKind };

export interface FileCode {
  readonly blocks: (Block & Place)[];
  readonly statements: Place[];
}

/** The type of a branch that `newCounts` has made: one for each of our blocks. */
const OWN_BRANCH = 'block';

const isFunction = ({ kind }: Place) => kind === 'function' || kind === 'callback';
const isBranch = (place: Place) => !isFunction(place) && place.kind !== 'module' && place.kind !== 'rest';
const compare = (a: Partial<Point>, b: Partial<Point>) =>
  (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);

/** For a file that no test has imported, with every count 0. Each place reaches to the end of its line. */
export function newCounts(
  path: string,
  { blocks, statements }: FileCode,
  lines: readonly string[],
): FileCounts {
  const spanOf = ({ line, column }: Point) => ({
    start: { line, column },
    end: { line, column: Math.max(column + 1, lines[line - 1]?.length ?? 0) },
  });
  const table = <Item, Value>(items: readonly Item[], value: (item: Item) => Value) =>
    Object.fromEntries(items.map((item, id) => [id, value(item)]));
  const [functions, branches] = [
    blocks.filter(isFunction),
    blocks.filter((one) => isBranch(one) && !one.unwritten),
  ];
  return {
    path,
    statementMap: table(statements, spanOf),
    fnMap: table(functions, (at) => ({ name: at.name, decl: spanOf(at), loc: spanOf(at), line: at.line })),
    branchMap: table(branches, (at) => ({
      type: OWN_BRANCH,
      loc: spanOf(at),
      locations: [spanOf(at)],
      line: at.line,
    })),
    s: table(statements, () => 0),
    f: table(functions, () => 0),
    b: table(branches, () => [0]),
  };
}

/** Adds 1 to the count of all that has run. In doubt, it has not. */
export function markCounts(counts: FileCounts, code: FileCode): void {
  const sorted = code.blocks.toSorted(compare);
  const blocks = sorted.filter(({ unwritten }) => !unwritten);
  const elses = sorted.filter(({ unwritten }) => unwritten);
  const functions = blocks.filter(isFunction);
  const places = [...blocks, ...code.statements].sort(compare);

  /** istanbul also counts a variable's first value and an arrow's body, which start a little into something of ours. */
  const ranAt = (start: Partial<Point>) => {
    // Making a function is not running it.
    const place = places.findLast((one) => compare(one, start) < (isFunction(one) ? 0 : 1));
    return place !== undefined && place.line >= (start.line ?? 0) - 1 && place.ran;
  };
  const firstIn = ({ start, end }: Span, isWanted: (block: Place) => boolean) =>
    blocks.find((block) => isWanted(block) && compare(block, start) >= 0 && block.line <= (end.line ?? 0));

  const tookBranch = ({ type, loc, locations }: FileCounts['branchMap'][string], side: number) => {
    const span = locations[side] as Span;
    if (type === 'binary-expr' && side === 0) return ranAt(span.start);
    if (type !== 'if') return firstIn(span, isBranch)?.ran === true;
    const then = firstIn(loc, ({ kind }) => kind === 'if');
    if (side === 0) return then?.ran === true;
    if (span.start.line === undefined)
      return elses.some((one) => then && compare(one, then) === 0 && one.ran);
    return firstIn(span, ({ kind }) => kind === 'else')?.ran === true;
  };

  for (const [id, { start }] of Object.entries(counts.statementMap))
    if (ranAt(start)) counts.s[id] = (counts.s[id] ?? 0) + 1;
  for (const [id, { decl, loc }] of Object.entries(counts.fnMap)) {
    // `loc` may be the body, and `a => b => c` has a function that starts with it.
    const isOwn = compare(decl.start, loc.start) === 0;
    const block = functions.findLast((one) => compare(one, loc.start) < (isOwn ? 1 : 0));
    if (block?.ran && block.line >= (decl.start.line ?? 0)) counts.f[id] = (counts.f[id] ?? 0) + 1;
  }
  for (const [id, branch] of Object.entries(counts.branchMap))
    counts.b[id] = (counts.b[id] ?? []).map((count, side) => count + Number(tookBranch(branch, side)));
}
