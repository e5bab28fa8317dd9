import type { Block, CodePosition } from '../verify/reach/code-map.ts';
import { byPosition, type CodeReach, hasRun } from '../verify/reach/code-reach.ts';
import { visible } from './text/visible.ts';

type Counted<Item> = Item & { ran: boolean; reached: boolean };
/** By the line that chooses among them. */
type Branches = ReadonlyMap<number, Counted<Block>[]>;

/** By file. An item that several simulations have has run if it has in any. `reached` says that of its parent. */
function merge<Item extends CodePosition & { kind?: string }>(
  lists: readonly Counted<Item>[][],
): Map<string, Counted<Item>[]> {
  const merged = new Map<string, Counted<Item>>();
  for (const items of lists) {
    const seen = new Set<string>();
    for (const item of items) {
      let key = JSON.stringify([item.file, item.line, item.column, item.kind]);
      // What a compiler makes of one construct, such as an enum, can have several in one place.
      while (seen.has(key)) key += '+';
      seen.add(key);
      const { ran = false, reached = false } = merged.get(key) ?? {};
      merged.set(key, { ...item, ran: ran || item.ran, reached: reached || item.reached });
    }
  }
  const files = new Map<string, Counted<Item>[]>();
  for (const item of [...merged.values()].sort(byPosition)) {
    if (!files.has(item.file)) files.set(item.file, []);
    files.get(item.file)?.push(item);
  }
  return files;
}

function totals(prefix: string, ran: readonly boolean[]): string[] {
  return [`${prefix}F:${ran.length}`, `${prefix}H:${ran.filter(Boolean).length}`];
}

function functionRecords(functions: readonly Counted<Block>[]): string[] {
  const uses = new Map<string, number>();
  // Readers tell functions apart by their names, and split records at commas.
  const names = functions.map(({ kind, name }) => {
    const plain = kind === 'callback' ? '(anonymous)' : visible(name).replaceAll(',', ';') || '(anonymous)';
    const number = (uses.get(plain) ?? 0) + 1;
    uses.set(plain, number);
    return number > 1 ? `${plain}(${number})` : plain;
  });
  return [
    ...functions.map(({ line }, index) => `FN:${line},${names[index]}`),
    ...functions.map(({ ran }, index) => `FNDA:${Number(ran)},${names[index]}`),
    ...totals(
      'FN',
      functions.map(({ ran }) => ran),
    ),
  ];
}

/** Whether each line is hit, in their order. genhtml wants one for each function and branch too. */
function hitLines(statements: Counted<CodePosition>[], functions: Counted<Block>[], branches: Branches) {
  const lines = new Map<number, boolean>();
  for (const { line, ran } of statements) lines.set(line, ran && lines.get(line) !== false);
  for (const { line, ran } of functions) if (!lines.has(line)) lines.set(line, ran);
  for (const [line, ways] of branches)
    lines.set(line, lines.get(line) === true || ways.some(({ ran }) => ran));
  return new Map([...lines].sort(([a], [b]) => a - b));
}

function branchRecords(branches: Branches, lines: ReadonlyMap<number, boolean>): string[] {
  const records = [...lines].flatMap(([line, isHit]) => {
    const ways = branches.get(line) ?? [];
    const own = ways.map(
      ({ ran, reached }, index) => `BRDA:${line},0,${index},${ran ? 1 : reached ? 0 : '-'}`,
    );
    // The way past them all, as past the right of `&&`, has no counter. It is known only where it was the one way taken.
    const wentPast = isHit && ways.length > 0 && !ways.some(({ ran }) => ran);
    return wentPast ? [...own, `BRDA:${line},1,0,1`] : own;
  });
  return [
    ...records,
    ...totals(
      'BR',
      records.map((record) => record.endsWith(',1')),
    ),
  ];
}

const isFunction = ({ kind }: Block) => kind === 'function' || kind === 'callback';

function fileRecords(blocks: Counted<Block>[], statements: Counted<CodePosition>[]): string[] {
  const functions = blocks.filter(isFunction);
  const branches = new Map<number, Counted<Block>[]>();
  for (const block of blocks) {
    if (isFunction(block) || block.kind === 'module' || block.kind === 'rest') continue;
    const line = block.chosenAt ?? block.line;
    if (!branches.has(line)) branches.set(line, []);
    branches.get(line)?.push(block);
  }
  const lines = hitLines(statements, functions, branches);
  return [
    ...functionRecords(functions),
    ...branchRecords(branches, lines),
    ...Array.from(lines, ([line, ran]) => `DA:${line},${Number(ran)}`),
    ...totals('L', [...lines.values()]),
  ];
}

/** One tracefile for the code of several simulations. Every count is 0 or 1. */
export function formatLcov(reaches: readonly CodeReach[]): string {
  const blocks = merge<Block>(
    reaches.map((reach) =>
      reach.code.blocks.map((block, id) => ({
        ...block,
        ran: hasRun(reach, id),
        reached: hasRun(reach, block.parent ?? id),
      })),
    ),
  );
  const statements = merge<CodePosition>(
    reaches.map((reach) =>
      reach.code.statements.map((found) => ({ ...found, ran: hasRun(reach, found.block), reached: true })),
    ),
  );
  return Array.from(blocks, ([file, found]) =>
    ['TN:', `SF:${visible(file)}`, ...fileRecords(found, statements.get(file) ?? []), 'end_of_record\n'].join(
      '\n',
    ),
  ).join('');
}
