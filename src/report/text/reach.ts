// What the terminal and the HTML report say of reach. Callers escape users' text with `visible`.
import type { Explored, GoalResult, NeverRan, Reach, SourceResult } from '../../verify/results/reach.ts';
import type { Effort } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { describeLocation } from './wording.ts';

export const INCOMPLETE = 'a process hung or exited, so more may have run than is shown';

const PARTS: Readonly<Record<Exclude<NeverRan['kind'], 'module'>, string>> = {
  function: 'the function',
  callback: 'a callback in',
  if: 'an `if` in',
  else: 'an `else` in',
  loop: 'a loop in',
  case: 'a `case` in',
  catch: 'a `catch` in',
  rest: 'the rest of a block in',
  branch: 'a branch in',
  value: 'a default value in',
};

/** "212 of 240 lines ran, 3 of 3 levels played, longest case 2400 frames". */
export function describeReach({ lines, levels, longestFrames, exploredCases }: Reach): string {
  const played =
    levels.of === undefined
      ? count(levels.played, 'level')
      : `${levels.played} of ${count(levels.of, 'level')}`;
  const parts = [
    lines.of > 0 && `${lines.ran} of ${count(lines.of, 'line')} ran`,
    levels.of !== 1 && `${played} played`,
    `longest case ${count(longestFrames, 'frame')}`,
    exploredCases > 0 && count(exploredCases, 'explored case'),
  ];
  return parts.filter(Boolean).join(', ');
}

/** "2,400,000 frames in 3.1 s, until nothing new turned up". */
export function describeExploring({ frames, elapsedMs, ended, corpus }: Explored): string {
  const until = {
    'nothing new': 'nothing new turned up',
    time: 'time ran out',
    fault: 'a fault stopped the checks',
    broken: 'the game had failed too often',
    interrupted: 'it was interrupted',
  };
  const files = corpus ? `; the corpus gained ${count(corpus.added, 'case')} and lost ${corpus.removed}` : '';
  return `${frames.toLocaleString('en')} frames in ${(elapsedMs / 1000).toFixed(1)} s, until ${until[ended]}${files}`;
}

export const TOO_SLOW =
  'not at all, as the game is too slow to get far that way in the usual time; ask with --explore';

const SPENT_ON: Readonly<Partial<Record<keyof Effort['ms'], string>>> = {
  load: 'loading the game',
  create: '`create`',
  step: '`step`',
  choose: '`moves`, `input` and the other hooks that steer play',
  compare: '`observe` and comparing its states',
  save: 'saving and loading',
  view: '`view`',
};
/** A search that is over sooner than this needs no speeding up. */
const SLOW_SEARCH_MS = 20_000;

/** "16,200 frames compared, at gaps of 24 on average; 81% of the time went to `step`". Nothing for a quick search. */
export function describeEffort({ comparedFrames, stride, ms }: Effort): string | undefined {
  const parts = Object.entries(SPENT_ON).map(([part, words]) => ({
    words,
    ms: ms[part as keyof Effort['ms']],
  }));
  const totalMs = parts.reduce((sum, part) => sum + part.ms, 0);
  const most = parts.find((part) => 2 * part.ms > totalMs && totalMs > SLOW_SEARCH_MS);
  if (!most && stride === 1) return undefined;
  const gaps = stride > 1 ? `, at gaps of ${Math.round(stride)} on average` : '';
  const share = most ? `; ${Math.round((100 * most.ms) / totalMs)}% of the time went to ${most.words}` : '';
  return `${comparedFrames.toLocaleString('en')} frames compared${gaps}${share}`;
}

export function describeGoal({ reached, frame }: GoalResult): string {
  if (!reached) return 'never reached';
  return frame === undefined ? 'reached' : `reached at frame ${frame}`;
}

const describeStatus = ({ status, held }: SourceResult) => (held ? 'held' : status.replace('-', ' '));

/** "2 faults, 1 with no effect, 1 not reached". */
export function summarizeSources(sources: readonly SourceResult[]): string {
  const amount = (word: string) => sources.filter((source) => describeStatus(source) === word).length;
  const parts = [
    [amount('fault'), count(amount('fault'), 'fault')],
    [amount('no effect'), `${amount('no effect')} with no effect`],
    ...['held', 'untested', 'not reached'].map((word) => [amount(word), `${amount(word)} ${word}`]),
  ];
  return parts.flatMap(([some, text]) => (some ? [text] : [])).join(', ');
}

/** A line of the user's code in one of the lists of reach. */
export interface ReachRow {
  readonly place: string;
  readonly status?: { readonly of: SourceResult['status']; readonly text: string };
  readonly text: string;
}

/** Parts that would read the same, as two branches on one line do, are one row. */
export function partRows(parts: readonly NeverRan[]): ReachRow[] {
  const rows = parts.map(({ kind, name, lines, ...at }) => {
    const what = kind === 'module' ? 'the whole module' : `${PARTS[kind]} ${name}`;
    return { place: describeLocation(at), text: lines > 1 ? `${what} (${lines} lines)` : what };
  });
  return [...new Map(rows.map((row) => [`${row.place} ${row.text}`, row])).values()];
}

/** At most `most`, in their order. Those with no effect are the first to be left out. */
export function sourceRows(sources: readonly SourceResult[], most: number): ReachRow[] {
  const rank = ({ status }: SourceResult) =>
    ['fault', 'untested', 'not-reached', 'no-effect'].indexOf(status);
  const kept = new Set(sources.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  return sources
    .filter((source) => kept.has(source))
    .map((source) => ({
      place: describeLocation(source),
      status: { of: source.status, text: describeStatus(source) },
      text: source.via ? `${source.name}, via ${describeLocation(source.via)}` : source.name,
    }));
}
