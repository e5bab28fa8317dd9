import type { Block } from '../reach/code-map.ts';

/** Two runs that have not met again within this many blocks are taken to stay apart until the next round of a loop. */
const LOOK_AHEAD = 300;

/** One run's blocks in one frame, in the order in which they ran, and what their ids stand for. */
export interface BlockPath {
  readonly ids: readonly number[];
  readonly blocks: readonly Block[];
}

/** A branch that only one of two runs took. */
export interface TakenBranch {
  readonly run: 0 | 1;
  readonly block: Block;
}

type Pair<Value> = readonly [Value, Value];

/** By position, since two builds number their blocks differently. */
const keysOf = ({ ids, blocks }: BlockPath) =>
  ids.map((id) => `${blocks[id]?.file}:${blocks[id]?.line}:${blocks[id]?.column}:${blocks[id]?.kind}`);

/** Loops that both runs go round equally often. Their rounds correspond, however alike two of them look. */
function sharedLoops(keys: Pair<readonly string[]>): Set<string> {
  const surplus = new Map<string, number>();
  for (const [run, own] of keys.entries())
    for (const key of own)
      if (key.endsWith(':loop')) surplus.set(key, (surplus.get(key) ?? 0) + (run ? -1 : 1));
  return new Set([...surplus].flatMap(([key, rounds]) => (rounds === 0 ? key : [])));
}

/** The nearest positions at which both runs are in the same block again. Neither passes a round of a shared loop. */
function meetingOf([a, b]: Pair<readonly string[]>, [i, j]: Pair<number>, loops: Set<string>): Pair<number> {
  const endOf = (keys: readonly string[], from: number) => {
    let end = from;
    while (end < keys.length && !loops.has(keys[end] as string)) end++;
    return end;
  };
  const [endA, endB] = [endOf(a, i), endOf(b, j)];
  for (let distance = 1; distance <= Math.min(LOOK_AHEAD, endA - i + endB - j); distance++) {
    for (let x = Math.max(i, i + j + distance - endB); x <= Math.min(endA, i + distance); x++)
      if (x < a.length && a[x] === b[i + j + distance - x]) return [x, i + j + distance - x];
  }
  return endA > i || endB > j ? [endA, endB] : [Math.min(i + 1, a.length), Math.min(j + 1, b.length)];
}

/** The blocks of a stretch that are not inside another of its blocks. */
function outermost({ ids, blocks }: BlockPath, from: number, to: number): Block[] {
  const stretch = new Set(ids.slice(from, to));
  const isInside = ({ parent = -1 }: Block) => stretch.has(parent);
  return ids
    .slice(from, to)
    .flatMap((id) => blocks[id] ?? [])
    .filter((block) => block.kind !== 'function' && block.kind !== 'callback' && !isInside(block));
}

/**
 * The last branch that only one of two runs took in a frame, before `run` had run `count` of its blocks. Earlier ones are
 * often harmless, as when only one player hears a sound.
 */
export function lastOtherBranch(
  paths: Pair<BlockPath>,
  { run, count }: { run: 0 | 1; count: number } = { run: 1, count: Infinity },
): TakenBranch | undefined {
  const keys = [keysOf(paths[0]), keysOf(paths[1])] as const;
  const loops = sharedLoops(keys);
  const other = run === 0 ? 1 : 0;
  let last: TakenBranch | undefined;
  for (
    let at: Pair<number> = [0, 0];
    at[run] <= count && (at[0] < keys[0].length || at[1] < keys[1].length);
  ) {
    if (keys[0][at[0]] === keys[1][at[1]]) {
      at = [at[0] + 1, at[1] + 1];
      continue;
    }
    const meeting = meetingOf(keys, at, loops);
    const own = outermost(paths[run], at[run], Math.min(meeting[run], count));
    // What the other run does further down comes after the moment in question.
    const lastLine = meeting[run] >= count && own.length > 0 ? (own.at(-1) as Block).line : Infinity;
    const others = outermost(paths[other], at[other], meeting[other]).filter(({ line }) => line <= lastLine);
    // The block after a `return` only says that the code went on.
    const choices = [
      ...others.map((block): TakenBranch => ({ run: other, block })),
      ...own.map((block): TakenBranch => ({ run, block })),
    ].filter(({ block }) => block.kind !== 'rest' && block.kind !== 'module');
    last = choices.sort((a, b) => a.block.line - b.block.line).at(-1) ?? last;
    at = meeting;
  }
  return last;
}
