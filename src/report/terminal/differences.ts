import type { Difference } from '../../state/diff.ts';
import { cut, cutPair } from '../text/visible.ts';
import { describeChange, pathLabel } from '../text/wording.ts';
import { moreLines, type Row } from './columns.ts';
import { paint } from './palette.ts';

const PATH_LIMIT = 60;
const VALUE_LIMIT = 44;

export interface DifferenceTable {
  labels: { expected: string; actual: string };
  differences: readonly Difference[];
  /** How many more fields differ than are listed. */
  moreDifferences?: number;
}

/** A long path keeps its end, which names the field. */
export function pathCell(path: string): string {
  return cut(pathLabel(path), PATH_LIMIT, path.length);
}

export function valueCells(expected: string, actual: string): Row {
  const [left, right] = cutPair(expected, actual, VALUE_LIMIT);
  return [paint.expected(left), paint.actual(right)];
}

/** The row that ends a table, if some are not listed. */
export const unlistedRows = (unlisted: number, noun = 'field'): Row[] =>
  moreLines(unlisted, noun).map((line) => [line]);

/** The fields that differ, under the names of the two runs, for `alignColumns`. */
export function differenceRows(table: DifferenceTable): Row[] {
  const { labels, differences, moreDifferences = 0 } = table;
  if (differences.length === 0) return [];
  return [
    ['', ...cutPair(labels.expected, labels.actual, PATH_LIMIT).map((label) => paint.faint(label)), ''],
    ...differences.map((difference) => [
      pathCell(difference.path),
      ...valueCells(difference.expected, difference.actual),
      paint.faint(describeChange(difference)),
    ]),
    ...unlistedRows(moreDifferences),
  ];
}
