import { isSameLine } from '../../protocol/holding.ts';
import type { SourceResult } from '../../verify/results/reach.ts';
import type { Cause, Failed, Report } from '../../verify/results/report.ts';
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

/** A fault's line has been given with its cause. A library's harmless line is listed once, however many of the user's lead to it. */
function listedSources(sources: readonly SourceResult[], faults: readonly Failed[]): SourceResult[] {
  const isSameCall = (a: SourceResult, b: Cause | SourceResult) => isSameLine(a, b) && a.name === b.name;
  return sources.filter((source) => {
    if (source.status === 'fault')
      return !faults.some(
        ({ cause }) => cause && isSameCall(source, cause) && cause.via?.line === source.via?.line,
      );
    if (source.status !== 'no-effect') return true;
    return source === sources.find((other) => other.status === 'no-effect' && isSameCall(source, other));
  });
}

/** What was played, and what never was. No lines for a report without `reach`. */
export function reachLines(
  report: Partial<Pick<Report, 'reach' | 'sources' | 'effort' | 'faults'>>,
): string[] {
  const { reach, sources = [], effort, faults = [] } = report;
  if (!reach) return [];
  const goals = reach.goals.map((goal) => {
    const verdict = goal.reached ? 'match' : 'inconclusive';
    return [`${paint[verdict](MARKS[verdict])} ${cut(goal.name, NAME_LIMIT)}`, describeGoal(goal)];
  });
  const listed = listedSources(sources, faults);
  const parts = partRows(reach.neverRan);
  const spent = effort && describeEffort(effort);
  return indent(
    alignColumns([
      [paint.strong('reach'), describeReach(reach)],
      ...labelled('', reach.incomplete ? [paint.faint(INCOMPLETE)] : []),
      ...labelled(paint.faint('explored'), reach.exploring ? [describeExploring(reach.exploring)] : []),
      ...labelled(paint.faint('explored'), reach.tooSlowToExplore ? [TOO_SLOW] : []),
      ...labelled(paint.faint('effort'), spent ? [spent] : []),
      ...labelled(paint.faint('goals'), alignColumns(goals)),
      ...labelled(paint.faint('never ran'), listLines(parts.slice(0, MAX_PARTS), parts.length)),
      ...labelled(paint.strong('sources'), [
        ...(sources.length > 1 && listed.length > 0 ? [summarizeSources(sources)] : []),
        ...listLines(sourceRows(listed, MAX_SOURCES), listed.length),
      ]),
    ]),
  );
}
