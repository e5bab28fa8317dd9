import type { Failed } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { quotePath, replayArguments } from '../text/shell.ts';
import { cut, SENTENCE_LIMIT } from '../text/visible.ts';
import { describeFaultBriefly, lineOfFault, MARKS } from '../text/wording.ts';
import { alignColumns, indent, labelled, paragraphs, placeCell, sentenceRows } from './columns.ts';
import { paint } from './palette.ts';

const SUMMARY_LIMIT = 200;

/** The faults that are not printed in full, a line each, and then each piece of advice that `shown` has not given. */
export function faultListLines(faults: readonly Failed[], shown: Failed | undefined): string[] {
  if (faults.length === 0) return [];
  const rows = faults.map((fault) => [
    `${paint[fault.verdict](MARKS[fault.verdict])} ${fault.check}`,
    paint.faint(`frame ${fault.frame}`),
    placeCell(lineOfFault(fault)),
    [
      cut(describeFaultBriefly(fault), SUMMARY_LIMIT),
      fault.replay && paint.faint(replayArguments(quotePath(fault.replay), fault.replayFlags)),
    ]
      .filter(Boolean)
      .join('   '),
  ]);
  const advice = new Map(
    faults.flatMap(({ cause }) =>
      cause && cause.fix !== shown?.cause?.fix ? [[cause.fix, cause.kind] as const] : [],
    ),
  );
  const fixes = alignColumns(
    Array.from(advice, ([fix, kind]) => [paint.faint(kind), cut(fix, SENTENCE_LIMIT)]),
  );
  const notes = [...new Set(faults.flatMap(({ note }) => note ?? []))];
  const again = faults.some(({ replay }) => replay)
    ? ['npx helio-verify replay <file> shows a fault in full']
    : [];
  const below = alignColumns([
    ...labelled(paint.strong('fix'), fixes),
    ...sentenceRows(paint.warning('note'), notes),
    ...labelled(paint.strong('again'), again),
  ]);
  return paragraphs(
    [paint.strong(count(faults.length, shown ? 'more fault' : 'fault')), ...indent(alignColumns(rows))],
    indent(below),
  );
}
