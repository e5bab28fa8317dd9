import type { FileReach, NeverRan, ReachHistory } from '../results/reach.ts';
import type { Block, CodeMap, CodePosition } from './code-map.ts';

/** The user's code, and how many milliseconds into a check each block was first known to have run. */
export interface CodeReach {
  readonly code: CodeMap;
  /** `Infinity` for a block that has not. */
  readonly firstMs: ArrayLike<number>;
}

const MAX_POINTS = 200;

export const hasRun = ({ firstMs }: CodeReach, block: number) => Number.isFinite(firstMs[block]);

export function byPosition(a: CodePosition, b: CodePosition): number {
  return a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
}

/** For each file and line, when the first and the last of the statements that start on it had run. */
function timeLines({ code, firstMs }: CodeReach) {
  const files = new Map<string, Map<number, { someMs: number; allMs: number }>>();
  for (const { file, line, block } of code.statements) {
    const lines = files.get(file) ?? new Map();
    const ms = firstMs[block] as number;
    const { someMs = ms, allMs = ms } = lines.get(line) ?? {};
    files.set(file, lines.set(line, { someMs: Math.min(someMs, ms), allMs: Math.max(allMs, ms) }));
  }
  return files;
}

function lineTimes(reach: CodeReach): number[] {
  return [...timeLines(reach).values()].flatMap((lines) => Array.from(lines.values(), ({ allMs }) => allMs));
}

export function countLines(reach: CodeReach): { ran: number; of: number } {
  const times = lineTimes(reach);
  return { ran: times.filter(Number.isFinite).length, of: times.length };
}

/** The blocks that hold any of these, at any depth. */
function blocksAround({ blocks }: CodeMap, items: readonly { block: number }[]): Set<number> {
  const around = new Set(items.map(({ block }) => block));
  for (const block of around) around.add(blocks[block]?.parent ?? block);
  return around;
}

/**
 * The text does not say which objects are the state. So a write counts if it has a name that code which did run has
 * written too: `game.gold` then counts, and `context.fillStyle` in drawing code does not.
 */
function stateWrites(reach: CodeReach): { block: number }[] {
  const { fieldWrites = [], hiddenWrites = [] } = reach.code;
  const written = new Set(fieldWrites.flatMap(({ block, names }) => (hasRun(reach, block) ? names : [])));
  return [
    ...hiddenWrites,
    ...fieldWrites.filter(({ names, isInitial }) => !isInitial && names.some((name) => written.has(name))),
  ];
}

/** The likeliest to hide a fault come first: those that read a source, then those that write the state, then the largest. */
export function listNeverRan(reach: CodeReach): NeverRan[] {
  const { blocks } = reach.code;
  // Declared functions have no parent, but are part of a module that was never imported.
  const unloaded = new Set(blocks.flatMap(({ kind, file }) => (kind === 'module' ? file : [])));
  for (const [block, { file }] of blocks.entries()) if (hasRun(reach, block)) unloaded.delete(file);
  const isOutermost = ({ parent, kind, file }: Block) =>
    parent === undefined ? kind === 'module' || !unloaded.has(file) : hasRun(reach, parent);
  const reading = blocksAround(reach.code, reach.code.sources);
  const writing = blocksAround(reach.code, stateWrites(reach));
  return blocks
    .flatMap((found, block) =>
      hasRun(reach, block) || found.unwritten || !isOutermost(found)
        ? []
        : { ...found, rank: reading.has(block) ? 0 : writing.has(block) ? 1 : 2 },
    )
    .sort((a, b) => a.rank - b.rank || b.lines - a.lines || b.size - a.size || byPosition(a, b))
    .map(({ file, line, column, name, kind, lines }) => ({
      file,
      line,
      column: column + 1,
      name,
      kind,
      lines,
    }));
}

function linesOverTime(reach: CodeReach, elapsedMs: number): ReachHistory['series'] {
  const times = lineTimes(reach)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const slotOf = (ms = Infinity) => Math.floor((MAX_POINTS * ms) / Math.max(1, elapsedMs));
  const points = times.flatMap((ms, index) =>
    slotOf(ms) === slotOf(times[index + 1]) ? [] : { elapsedMs: ms, lines: index + 1 },
  );
  return [...points, { elapsedMs, lines: times.length }];
}

/** What may stand before a function on a line that only declares it, such as `export const step = ` or `step: `. */
const DECLARATION =
  /^\s*(export\s+)?(default\s+)?((const|let|var|static)\s+)?([\w$#.]+\s*(:([^=;]|=>)+)?[=:]\s*)?$/;

/** Declaring a function is a statement that runs, though nothing of the function has. */
function uncalledLines(reach: CodeReach, file: string, text: readonly string[]): number[] {
  const { blocks, statements } = reach.code;
  const lastRanColumn = new Map<number, number>();
  for (const found of statements)
    if (found.file === file && hasRun(reach, found.block))
      lastRanColumn.set(found.line, Math.max(found.column, lastRanColumn.get(found.line) ?? 0));
  return blocks
    .filter((found, block) => found.file === file && found.kind === 'function' && !hasRun(reach, block))
    .filter(({ line, column }) => (lastRanColumn.get(line) ?? 0) <= column)
    .filter(({ line, column }) => DECLARATION.test(text[line - 1]?.slice(0, column) ?? ''))
    .map(({ line }) => line);
}

export function gatherHistory(
  reach: CodeReach,
  elapsedMs: number,
  readLines: (file: string) => string[],
): ReachHistory {
  const timed = timeLines(reach);
  const files = [...new Set(reach.code.blocks.map(({ file }) => file))].sort().map((file) => {
    const text = readLines(file);
    const uncalled = uncalledLines(reach, file, text);
    const found: FileReach = { file, text, ran: [], partlyRan: [], neverRan: [], uncalled };
    for (const [line, { someMs, allMs }] of [...(timed.get(file) ?? [])].sort(([a], [b]) => a - b))
      found[allMs < Infinity ? 'ran' : someMs < Infinity ? 'partlyRan' : 'neverRan'].push(line);
    return found;
  });
  return { series: linesOverTime(reach, elapsedMs), files };
}
