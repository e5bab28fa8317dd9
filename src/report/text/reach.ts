// What the terminal and the page say of reach. Callers escape users' text with `visible`.
import type { Explored, GoalResult, NeverRan, Reach, SourceResult } from '../../verify/results/reach.ts';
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

const STATUSES: Readonly<Record<SourceResult['status'], string>> = {
  fault: 'fault',
  'no-effect': 'no effect',
  untested: 'untested',
  'not-reached': 'not reached',
};

/** "212 of 240 lines ran, 3 of 3 levels played, longest case 2400 frames". */
export function describeReach({ lines, levels, longestFrames, exploredCases }: Reach): string {
  const played =
    levels.of === undefined
      ? count(levels.played, 'level')
      : `${levels.played} of ${count(levels.of, 'level')}`;
  const parts = [
    lines.of > 0 && `${lines.ran} of ${count(lines.of, 'line')} ran`,
    `${played} played`,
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

export function describeGoal({ reached, frame }: GoalResult): string {
  if (!reached) return 'never reached';
  return frame === undefined ? 'reached' : `reached at frame ${frame}`;
}

const describeStatus = ({ status, held }: SourceResult) => (held ? 'held' : STATUSES[status]);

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

export function partRows(parts: readonly NeverRan[], most: number): ReachRow[] {
  return parts.slice(0, most).map(({ kind, name, lines, ...at }) => {
    const what = kind === 'module' ? 'the whole module' : `${PARTS[kind]} ${name}`;
    return { place: describeLocation(at), text: lines > 1 ? `${what} (${lines} lines)` : what };
  });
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
