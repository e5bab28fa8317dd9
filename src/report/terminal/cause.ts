import type { Cause, Failed, Location } from '../../verify/results/report.ts';
import { cut, cutPair, cutSource, SENTENCE_LIMIT } from '../text/visible.ts';
import {
  describeCall,
  headingsOfFields,
  isSuspect,
  LOSSES,
  labelOfPlace,
  tabledFields,
} from '../text/wording.ts';
import { alignColumns, labelled, placeCell, type Row, sentenceRows } from './columns.ts';
import { pathCell, unlistedRows, valueCells } from './differences.ts';
import { paint } from './palette.ts';

const SOURCE_LIMIT = 100;
const MAX_LOST_FIELDS = 12;

/** `file:line`, and under it that line. */
export function locationLines(location: Partial<Location>, call?: string): string[] {
  if (location.file === undefined) return [];
  const { excerpt, line } = location;
  const source = line === undefined ? undefined : excerpt?.lines[line - excerpt.firstLine]?.trim();
  const place = placeCell(location);
  return source ? [place, `${paint.faint('│')} ${cutSource(source, SOURCE_LIMIT, call)}`] : [place];
}

function callLines({ call }: Cause, labels: Failed['labels']): string[] {
  if (!call) return [];
  const [expected, actual] = cutPair(call.expected ?? '', call.actual ?? '', 60);
  const results: Row[] = [];
  if (call.expected !== undefined)
    results.push([paint.faint(cut(labels.expected, 60)), paint.expected(expected)]);
  if (call.actual !== undefined) results.push([paint.faint(cut(labels.actual, 60)), paint.actual(actual)]);
  const when = call.frame === undefined ? '' : paint.faint(`   in frame ${call.frame}`);
  return [cut(describeCall(call), SOURCE_LIMIT) + when, ...alignColumns(results)];
}

function raceLines({ races = [] }: Cause): string[] {
  if (races.length === 1) return [`the calls of \`${cut(races[0]?.name ?? '', 60)}\` on this line`];
  const rows = races.map((race) => [placeCell(race.via ?? race), cut(race.name, 60)]);
  return alignColumns(rows);
}

function lostLines(cause: Cause): string[] {
  const fields = tabledFields(cause);
  if (fields.length === 0) return [];
  const rows = fields
    .slice(0, MAX_LOST_FIELDS)
    .map(({ path, before, after, how }) => [pathCell(path), ...valueCells(before, after), LOSSES[how]]);
  const { expected, actual } = headingsOfFields(cause);
  const header = [paint.faint('field'), paint.faint(expected), paint.faint(actual), ''];
  return alignColumns([header, ...rows, ...unlistedRows(fields.length - MAX_LOST_FIELDS)]);
}

export const codeLines = ({ code }: Cause) =>
  code?.split('\n').map((line) => `${paint.faint('│')} ${line}`) ?? [];

/** One cause, its evidence and its fix, as labels and text for `alignColumns`. */
export function causeRows(label: string, cause: Cause, labels: Failed['labels']): Row[] {
  const doubt = isSuspect(cause) ? `${paint.warning('(unconfirmed)')} ` : '';
  return [
    [paint.strong(label), doubt + cut(cause.summary, SENTENCE_LIMIT)],
    ...labelled(paint.faint(labelOfPlace(cause)), locationLines(cause, cause.call?.name)),
    ...labelled(paint.faint('via'), locationLines(cause.via ?? {})),
    ...labelled(paint.faint('races'), raceLines(cause)),
    ...labelled(paint.faint('call'), callLines(cause, labels)),
    ...labelled(paint.faint(headingsOfFields(cause).label), lostLines(cause)),
    ...sentenceRows(paint.strong('fix'), cause.fix ? [cause.fix] : []),
    ...labelled('', codeLines(cause)),
  ];
}
