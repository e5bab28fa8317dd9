import { isSameLine } from '../../protocol/holding.ts';
import type { Report } from '../../verify/results/report.ts';
import {
  describeEffort,
  describeExploring,
  describeGoal,
  describeReach,
  INCOMPLETE,
  partRows,
  type ReachRow,
  sourceRows,
  summarizeSources,
  TOO_SLOW,
} from '../text/reach.ts';
import { cut, visible } from '../text/visible.ts';
import { MARKS } from '../text/wording.ts';
import { alignColumns, indent, labelled, moreLines } from './columns.ts';
import { paint } from './palette.ts';

const MAX_PARTS = 5;
const MAX_SOURCES = 100;
const NAME_LIMIT = 100;

const COLOURS = {
  fault: paint.diverged,
  'no-effect': paint.faint,
  untested: paint.warning,
  'not-reached': paint.warning,
};

function listLines(rows: readonly ReachRow[], of: number): string[] {
  const cells = rows.map(({ place, status, text }) => [
    paint.link(visible(place)),
    ...(status ? [COLOURS[status.of](status.text)] : []),
    cut(text, NAME_LIMIT),
  ]);
  return [...alignColumns(cells), ...moreLines(of - rows.length)];
}

/** What was played, and what never was. No lines for a report without `reach`. */
export function reachLines({
  reach,
  sources = [],
  effort,
}: Pick<Report, 'reach' | 'sources' | 'effort'>): string[] {
  if (!reach) return [];
  const goals = reach.goals.map((goal) => {
    const verdict = goal.reached ? 'match' : 'inconclusive';
    return [`${paint[verdict](MARKS[verdict])} ${cut(goal.name, NAME_LIMIT)}`, describeGoal(goal)];
  });
  // A library's harmless line is listed once, however many of the user's lead to it.
  const listed = sources.filter(
    (source) =>
      source.status !== 'no-effect' ||
      source ===
        sources.find(
          (other) =>
            isSameLine(other, source) && other.name === source.name && other.status === source.status,
        ),
  );
  const spent = effort && describeEffort(effort);
  return indent(
    alignColumns([
      [paint.strong('reach'), describeReach(reach)],
      ...labelled('', reach.incomplete ? [paint.faint(INCOMPLETE)] : []),
      ...labelled(paint.faint('explored'), reach.exploring ? [describeExploring(reach.exploring)] : []),
      ...labelled(paint.faint('explored'), reach.tooSlowToExplore ? [TOO_SLOW] : []),
      ...labelled(paint.faint('effort'), spent ? [spent] : []),
      ...labelled(paint.faint('goals'), alignColumns(goals)),
      ...labelled(
        paint.faint('never ran'),
        listLines(partRows(reach.neverRan, MAX_PARTS), reach.neverRan.length),
      ),
      ...labelled(paint.strong('sources'), [
        ...(sources.length > 1 ? [summarizeSources(sources)] : []),
        ...listLines(sourceRows(listed, MAX_SOURCES), listed.length),
      ]),
    ]),
  );
}
