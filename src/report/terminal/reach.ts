import type { NeverRan, SourceResult } from '../../verify/results/reach.ts';
import type { Report } from '../../verify/results/report.ts';
import {
  describeExploring,
  describeGoal,
  describePart,
  describeReach,
  describeSource,
  describeStatus,
  INCOMPLETE,
  shownSources,
  summarizeSources,
} from '../text/reach.ts';
import { cut } from '../text/visible.ts';
import { MARKS } from '../text/wording.ts';
import { alignColumns, indent, labelled, moreLines, placeCell } from './columns.ts';
import { paint } from './palette.ts';

const MAX_PARTS = 5;
const MAX_SOURCES = 100;
const NAME_LIMIT = 100;

function partLines(parts: readonly NeverRan[]): string[] {
  const rows = parts
    .slice(0, MAX_PARTS)
    .map((part) => [placeCell(part), cut(describePart(part), NAME_LIMIT)]);
  return [...alignColumns(rows), ...moreLines(parts.length - MAX_PARTS)];
}

function sourceLines(sources: readonly SourceResult[]): string[] {
  const colours = {
    fault: paint.diverged,
    'no-effect': paint.faint,
    untested: paint.warning,
    'not-reached': paint.warning,
  };
  const rows = shownSources(sources, MAX_SOURCES).map((source) => [
    placeCell(source),
    colours[source.status](describeStatus(source)),
    cut(describeSource(source), NAME_LIMIT),
  ]);
  const heading = sources.length > 1 ? [summarizeSources(sources)] : [];
  return [...heading, ...alignColumns(rows), ...moreLines(sources.length - MAX_SOURCES)];
}

/** What was played, and what never was. No lines for a report without `reach`. */
export function reachLines({ reach, sources = [] }: Pick<Report, 'reach' | 'sources'>): string[] {
  if (!reach) return [];
  const goals = reach.goals.map((goal) => {
    const verdict = goal.reached ? 'match' : 'inconclusive';
    return [`${paint[verdict](MARKS[verdict])} ${cut(goal.name, NAME_LIMIT)}`, describeGoal(goal)];
  });
  return indent(
    alignColumns([
      [paint.strong('reach'), describeReach(reach)],
      ...labelled('', reach.incomplete ? [paint.faint(INCOMPLETE)] : []),
      ...labelled(paint.faint('explored'), reach.exploring ? [describeExploring(reach.exploring)] : []),
      ...labelled(paint.faint('goals'), alignColumns(goals)),
      ...labelled(paint.faint('never ran'), partLines(reach.neverRan)),
      ...labelled(paint.strong('sources'), sourceLines(sources)),
    ]),
  );
}
