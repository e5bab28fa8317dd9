import type { Write } from '../../protocol/experiment.ts';

/** What each of two runs wrote to a field at one turn. A run that made no such write has none. */
export type WritePair = readonly [Write | undefined, Write | undefined];

/** The first writes that are not alike, of the field that went wrong first. The other fields may follow from it. */
export function firstOtherWrites(
  runs: readonly [readonly Write[], readonly Write[]],
  isAlike: (a: Write, b: Write) => boolean = () => true,
): WritePair {
  const partings = Array.from(new Set(runs.flat().map(({ path }) => path)), (path) => {
    const [first = [], second = []] = runs.map((writes) => writes.filter((write) => write.path === path));
    const parting = first.findIndex((a, at) => {
      const b = second[at];
      return !b || a.value !== b.value || a.frame !== b.frame || !isAlike(a, b);
    });
    const at = parting < 0 ? first.length : parting;
    const pair: WritePair = [first[at], second[at]];
    const turns = pair.flatMap((write, run) => (write ? runs[run as 0 | 1].indexOf(write) : []));
    return { pair, earliest: Math.min(...turns), latest: Math.max(...turns) };
  });
  // A write that only one run makes ties with the other's next, which both make.
  partings.sort((a, b) => a.earliest - b.earliest || a.latest - b.latest);
  return partings[0]?.pair ?? [undefined, undefined];
}
