import type { AgainstResult } from '../verify/against/compare-versions.ts';
import type { Edit, FirstRun, LineRun } from '../verify/against/edits.ts';
import type { PartingWrite } from '../verify/against/parting-write.ts';
import type { DigestResult } from '../verify/recordings/results.ts';
import type { Report } from '../verify/results/report.ts';
import { count } from '../verify/results/wording.ts';
import { formatDigestResult } from './recordings.ts';
import { locationLines } from './terminal/cause.ts';
import {
  alignColumns,
  indent,
  labelled,
  paragraphs,
  placeCell,
  type Row,
  sentenceRows,
} from './terminal/columns.ts';
import { differenceRows, pathCell } from './terminal/differences.ts';
import { paint } from './terminal/palette.ts';
import { formatReport } from './terminal.ts';
import { cut, SENTENCE_LIMIT } from './text/visible.ts';

const NAME_LIMIT = 60;
const SOURCE_LIMIT = 100;
const MAX_LINES = 4;

function writeRows(write: PartingWrite, name: string): Row[] {
  const sideRows = (label: string, side: PartingWrite['old']) => {
    const [place, ...source] = side ? locationLines(side) : [];
    const lines = side
      ? [`${place}   sets it to ${cut(side.value, NAME_LIMIT)}`, ...source]
      : ['leaves it as it is'];
    return labelled(paint.faint(label), lines);
  };
  return [
    [paint.strong('parts'), `first in ${pathCell(write.path)}`],
    ...sideRows(name, write.old),
    ...sideRows('today', write.today),
  ];
}

function editLines({ old, today, firstRan }: Edit & { firstRan: FirstRun }): string[] {
  const side = ({ lines }: LineRun, sign: string, colour: (text: string) => string) => [
    ...lines.slice(0, MAX_LINES).map((text) => colour(`${sign} ${cut(text.trim(), SOURCE_LIMIT)}`)),
    ...(lines.length > MAX_LINES ? [colour(`${sign} …`)] : []),
  ];
  const place = placeCell(today.file ? today : old);
  return [
    firstRan === 'earlier' ? place : `${place}   ${paint.faint('first runs in this frame')}`,
    ...side(old, '-', paint.expected),
    ...side(today, '+', paint.actual),
  ];
}

function againstLines(result: AgainstResult): string[] {
  const name = cut(result.name, NAME_LIMIT);
  const head = (text: string) => [paint.strong('against'), cut(text, SENTENCE_LIMIT)];
  const notes = sentenceRows(paint.warning('note'), result.notes);
  if (result.verdict === 'inconclusive')
    return alignColumns([head(`${name} was not compared: ${result.reason}`), ...notes]);
  if (result.verdict === 'match')
    return alignColumns([head(`${name} plays it as today's code does`), ...notes]);
  const { frame, reproduces, write, edits, moreEdits } = result;
  const changed = edits.flatMap(editLines);
  if (moreEdits > 0) changed.push(paint.faint(`and ${count(moreEdits, 'more change')} that ran`));
  const agrees = reproduces ? ' plays it as the file has it, and' : '';
  return paragraphs(
    alignColumns([
      head(`${name}${agrees} parts from today's code at frame ${frame}`),
      ...(write ? writeRows(write, cut(name, 12)) : []),
      ...labelled(paint.strong('changed'), changed),
      ...notes,
    ]),
    alignColumns(differenceRows({ ...result, labels: { expected: name, actual: 'today' } })),
  );
}

/** What `replay` says of a file, and of the old code if that was played too. */
export function formatReplayed(
  file: string,
  result: Report | (DigestResult & { against?: AgainstResult }),
): string {
  if ('checks' in result) return formatReport(result, { color: true });
  return paragraphs(
    [formatDigestResult(file, result)],
    indent(result.against ? againstLines(result.against) : []),
  ).join('\n');
}
