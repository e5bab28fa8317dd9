import type { Failed } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { quotePath, replayArguments } from '../text/shell.ts';
import { cut, SENTENCE_LIMIT } from '../text/visible.ts';
import { describeFaultBriefly, lineOfFault, MARKS } from '../text/wording.ts';
import { codeLines } from './cause.ts';
import { alignColumns, indent, labelled, paragraphs, placeCell, sentenceRows } from './columns.ts';
import { paint } from './palette.ts';

const SUMMARY_LIMIT = 200;

/** Faults in an engine that have one line of the user's and one fix are one row. */
function grouped(faults: readonly Failed[]): Failed[][] {
  const groups = new Map<unknown, Failed[]>();
  for (const fault of faults) {
    const { engine, fix, via } = fault.cause ?? {};
    const key = engine ? JSON.stringify([fix, via?.file, via?.line]) : fault;
    groups.set(key, [...(groups.get(key) ?? []), fault]);
  }
  return [...groups.values()];
}

export function faultRows(faults: readonly Failed[]): string[] {
  const rows = grouped(faults).map((group) => {
    const fault = group[0] as Failed;
    return [
      fault.known
        ? paint.faint(`- ${fault.check}`)
        : `${paint[fault.verdict](MARKS[fault.verdict])} ${fault.check}`,
      paint.faint(`frame ${fault.frame}`),
      placeCell(lineOfFault(fault)),
      [
        cut(describeFaultBriefly(fault), SUMMARY_LIMIT),
        group.length > 1 && `and ${group.length - 1} more in ${fault.cause?.engine} with the same fix`,
        fault.replay && paint.faint(replayArguments(quotePath(fault.replay), fault.replayFlags)),
      ]
        .filter(Boolean)
        .join('   '),
    ];
  });
  return indent(alignColumns(rows));
}

/** The faults that are not printed in full, a line each, and then each piece of advice that `shown` has not given. */
export function faultListLines(faults: readonly Failed[], shown: Failed | undefined): string[] {
  if (faults.length === 0) return [];
  const advice = new Map(
    faults.flatMap(({ cause }) =>
      cause && cause.fix !== shown?.cause?.fix ? [[cause.fix, cause] as const] : [],
    ),
  );
  const fixes = alignColumns(
    [...advice.values()].flatMap((cause) =>
      labelled(paint.faint(cause.kind), [cut(cause.fix, SENTENCE_LIMIT), ...codeLines(cause)]),
    ),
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
    [paint.strong(count(faults.length, shown ? 'more fault' : 'fault')), ...faultRows(faults)],
    indent(below),
  );
}
