import type { Report } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { cut } from '../text/visible.ts';
import { MARKS } from '../text/wording.ts';
import { alignColumns, indent, paragraphs } from './columns.ts';
import { faultRows } from './fault-list.ts';
import { paint } from './palette.ts';

const LIMIT = 200;

/** The faults that the baseline knows, and those of it that are gone. */
export function baselineLines({ baseline, faults }: Report): string[] {
  if (!baseline) return [];
  const { fixed, updated } = baseline;
  const [file, known] = [cut(baseline.file, LIMIT), faults.filter((fault) => fault.known)];
  const gone = fixed.map(({ check, at = '', summary }) => [
    `${paint.match(MARKS.match)} ${check}`,
    cut(at, LIMIT),
    cut(summary, LIMIT),
  ]);
  const next = updated
    ? 'and taken out of the baseline'
    : 'which --update-baseline takes out of the baseline';
  return paragraphs(
    [
      `${paint.strong(count(known.length, 'known fault'))}, ${updated ? 'written to' : 'in'} ${file}`,
      ...faultRows(known),
    ],
    gone.length > 0
      ? [`${paint.strong(`${gone.length} fixed`)}, ${next}`, ...indent(alignColumns(gone))]
      : [],
  );
}
