import type { KeptPair, KeptState } from '../../protocol/trace.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { formatSlot } from '../../state/format.ts';
import { leaves, slotAt } from '../../state/lookup.ts';
import { type Failed, type History, MAX_STATE_FIELDS as MAX_LISTED } from '../results/report.ts';

/** Changes are looked at up to this many, to find those of the fields that the rule read. */
const MAX_COMPARED = 2000;

const isWithin = (path: string, outer: string) =>
  outer === '' || path === outer || path.startsWith(`${outer}.`);

const isRelated = (a: string, b: string) => isWithin(a, b) || isWithin(b, a);

type RuleFields = Pick<Failed, 'state' | 'read' | 'moreRead' | 'changes' | 'moreChanges'>;

/** What a broken rule read, and what changed in the frame in which it broke. Fields that are both come first. */
export function describeBrokenRule(
  { state }: KeptState,
  previous: KeptState | undefined,
  reads: readonly string[] = [],
): RuleFields {
  const { differences = [], more = 0 } = previous ? diffSnapshots(previous.state, state, MAX_COMPARED) : {};
  // A rule stops at what breaks it, so its latest reads matter most.
  const latestFirst = reads.toReversed().flatMap((path) => {
    const slot = slotAt(state, path);
    const list = path.endsWith('.length') || path.endsWith('.size');
    return slot === undefined && list
      ? []
      : { path, value: slot === undefined ? 'undefined' : formatSlot(state, slot) };
  });
  const rankOf = (path: string) => {
    const rank = latestFirst.findIndex((read) => isRelated(read.path, path));
    return rank < 0 ? latestFirst.length : rank;
  };
  const changes = differences
    .map((difference) => ({ difference, rank: rankOf(difference.path) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_LISTED)
    .map(({ difference }) => difference);
  const read = latestFirst.slice(0, MAX_LISTED);
  const others = leaves(state, MAX_LISTED).filter(({ path }) => !read.some((one) => one.path === path));
  return {
    state: [...read, ...others].slice(0, MAX_LISTED),
    read,
    moreRead: latestFirst.length - read.length,
    changes,
    moreChanges: differences.length + more - changes.length,
  };
}

/** For a rule that returned a pair: the fields of the state behind its first difference, at `differing`, and no others. */
export function describeBrokenPair(
  state: KeptState,
  previous: KeptState | undefined,
  halves: readonly string[] = [],
  differing = '',
): RuleFields {
  const reads = halves.map((half) => [half, differing].filter(Boolean).join('.'));
  const { read = [], moreRead = 0, changes = [] } = describeBrokenRule(state, previous, reads);
  const related = changes.filter((change) => read.some(({ path }) => isRelated(path, change.path)));
  return { state: read, read, moreRead, changes: related, moreChanges: 0 };
}

/** Where the two halves of a pair differ. If neither is a part of the world, also the frame's changes that those name. */
export function describeTwoWays(
  { state }: KeptState,
  previous: KeptState | undefined,
  pair: KeptPair | undefined,
  inWorld: string | undefined,
): Partial<Failed> {
  if (!pair) return {};
  const { differences, more } = diffSnapshots(pair.expected, pair.actual, MAX_LISTED, {
    tolerance: pair.tolerance,
  });
  const all =
    previous && inWorld === undefined ? diffSnapshots(previous.state, state, MAX_COMPARED).differences : [];
  const names = differences
    .flatMap(({ path, expected, actual }) => [
      path.replace(/(^|\.)\d+/g, ''),
      ...[expected, actual].filter((text) => text.startsWith('"')).map((text) => text.slice(1, -1)),
    ])
    .filter(Boolean);
  const changes = all.filter(({ path }) => names.some((name) => path.includes(name))).slice(0, MAX_LISTED);
  return { differences, moreDifferences: more, changes, moreChanges: 0 };
}

/** The halves of a rule's pairs, as if they were the states of two runs. */
export function asTwoRuns(pairs: readonly KeptPair[]): Record<'first' | 'second', { states: KeptState[] }> {
  const run = (half: 'expected' | 'actual') => ({
    states: pairs.map((pair) => ({ frame: pair.frame, state: pair[half] })),
  });
  return { first: run('expected'), second: run('actual') };
}

/** A pair's paths may name what is compared in one frame only, and one point makes no plot. */
export function withoutSinglePoints({ frames, series }: History): History {
  const isLine = (values: readonly (number | null)[]) => values.filter((value) => value !== null).length > 1;
  return { frames, series: series.filter(({ expected, actual }) => isLine(expected) || isLine(actual)) };
}
