import { type Case, countFrames } from '../../contract/case.ts';
import type { Find, Survey } from '../../protocol/exploration.ts';
import type { Reached } from '../../replay/replay.ts';
import { type Context, startBudget } from '../context.ts';
import { textAt } from '../holding/names.ts';

export interface CorpusEntry {
  readonly file: string;
  readonly case: Case;
  /** What a search of this module kept it for. Without that, it is never removed. */
  readonly keptFor?: Reached;
  /** Another module with the same name wrote it, and may remove it. So it takes the place of none of ours. */
  readonly isBorrowed?: true;
}

/** Where cases are kept for later searches to go on from. Each method rejects with a `Refusal` if it cannot be done. */
export interface Corpus {
  entries(): Promise<CorpusEntry[]>;
  add(found: Case, keptFor: Reached | undefined): Promise<void>;
  remove(entry: CorpusEntry): Promise<void>;
}

export type Surveys = ReadonlyMap<Case, Survey | undefined>;

export interface Candidate {
  readonly survey: Survey;
  readonly frames: number;
  /** Among cases that reach the same, a lower rank is kept. Rank 0 is always kept. */
  readonly rank: number;
}

/** A few of the candidates that together reach all that any does, and go as far in every field. */
export function smallestCover<Item extends Candidate>(candidates: readonly Item[]): Set<Item> {
  const best = new Map<string, number>();
  for (const [name, value] of candidates.flatMap(({ survey }) => survey.extremes))
    best.set(name, Math.max(value, best.get(name) ?? -Infinity));
  const ranked = candidates
    .toSorted((a, b) => a.rank - b.rank || a.frames - b.frames)
    .map((candidate) => {
      const { blocks, reached, extremes } = candidate.survey;
      const records = extremes.filter(([name, value]) => value === best.get(name));
      return {
        candidate,
        holds: [...blocks.map(([block]) => `block ${block}`), ...reached, ...records.map(([name]) => name)],
      };
    });
  const holders = new Map<string, number>();
  for (const item of ranked.flatMap(({ holds }) => holds)) holders.set(item, (holders.get(item) ?? 0) + 1);
  const kept = new Set<Item>();
  // The least wanted go first, as long as another case holds all that they do.
  for (const { candidate, holds } of ranked.reverse()) {
    if (candidate.rank === 0 || holds.some((item) => holders.get(item) === 1)) kept.add(candidate);
    else for (const item of holds) holders.set(item, (holders.get(item) as number) - 1);
  }
  return kept;
}

/** Surveys each case once, in order, until the time is spent. A case that the game fails on maps to nothing. */
export async function surveyAll(
  context: Context,
  cases: readonly Case[],
  timeMs: number,
): Promise<Map<Case, Survey | undefined>> {
  const surveys = new Map<Case, Survey | undefined>();
  if (cases.length === 0) return surveys;
  const isSpent = startBudget(context, timeMs);
  const process = context.runners.openExplorer();
  try {
    for (const played of cases) if (!isSpent()) surveys.set(played, await process.survey(played));
  } finally {
    await process.close();
  }
  return surveys;
}

/** The entries as finds, so that saves go around the code that each is the first to reach. */
export function asFinds(
  entries: readonly CorpusEntry[],
  surveys: Surveys,
  ranBlocks: readonly number[],
): Find[] {
  const ran = new Set(ranBlocks);
  return entries.map((entry) => {
    const fresh = (surveys.get(entry.case)?.blocks ?? []).filter(([block]) => ran.size < ran.add(block).size);
    const moments = [...new Set(fresh.map(([, frame]) => frame))];
    return { case: entry.case, moments, isUrgent: false, hasNewCode: fresh.length > 0, news: entry.file };
  });
}

/** In names that last when lines move. */
function nameReached({ code, lines }: Context, { blocks, reached, extremes }: Survey): Map<string, number> {
  const named = blocks.flatMap(([id]) => {
    const block = code?.blocks[id];
    return block ? `${lines.nameOfFile(block.file)} ${block.name} ${block.kind} ${textAt(lines, block)}` : [];
  });
  return new Map([...[...named, ...reached].map((name) => [name, 1] as const), ...extremes]);
}

/** The part of `own` that none of the others reaches. */
function beyond(own: Iterable<[string, number]>, others: readonly Map<string, number>[]): Reached {
  const isCovered = ([name, value]: [string, number]) =>
    others.some((other) => (other.get(name) ?? -Infinity) >= value);
  return Object.fromEntries([...own].filter((item) => Number.isFinite(item[1]) && !isCovered(item)));
}

/**
 * Adds the found cases that reach something more. One of ours is removed if those that stay reach all that it does, and
 * all that it was kept for: on a broken game every case reaches the same, and that says nothing of its worth. A case
 * that there was no time to survey is kept too.
 */
export async function updateCorpus(
  context: Context,
  corpus: Corpus,
  entries: readonly CorpusEntry[],
  found: readonly Case[],
  surveys: Surveys,
): Promise<{ added: number; removed: number }> {
  const surveyed = [
    ...entries.flatMap((entry) => (entry.isBorrowed ? [] : { entry, case: entry.case })),
    ...found.map((played) => ({ entry: undefined, case: played })),
  ].flatMap((one) => {
    const survey = surveys.get(one.case);
    return survey ? { ...one, survey, reached: nameReached(context, survey) } : [];
  });
  const today = surveyed.map(({ reached }) => reached);
  const mayGo = ({ keptFor }: CorpusEntry) =>
    keptFor !== undefined && Object.keys(beyond(Object.entries(keptFor), today)).length === 0;
  const candidates = surveyed.map((one) => ({
    ...one,
    rank: !one.entry ? 2 : mayGo(one.entry) ? 1 : 0,
    frames: countFrames(one.case.inputs),
  }));
  const kept = smallestCover(candidates);
  const added = [...kept].filter((one) => !one.entry).reverse();
  const unsurveyed = found.filter((one) => !surveys.has(one));
  const removed = candidates.flatMap((one) => (one.entry && !kept.has(one) ? one.entry : []));
  // New files first, so that a search that is killed here loses nothing.
  const stored = [...kept].flatMap(({ entry, reached }) => (entry ? reached : []));
  for (const one of added) {
    await corpus.add(one.case, beyond(one.reached, stored));
    stored.push(one.reached);
  }
  for (const played of unsurveyed) await corpus.add(played, undefined);
  for (const entry of removed) await corpus.remove(entry);
  return { added: added.length + unsurveyed.length, removed: removed.length };
}
