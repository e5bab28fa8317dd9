import type { InputSpan } from '../../contract/case.ts';
import { nameRule } from '../../contract/simulation.ts';
import { type Failed, type Location, MAX_STATE_FIELDS } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { describeInput, describeRange, describeStart, type InputRange, inputRanges } from '../text/inputs.ts';
import { replayCommand } from '../text/shell.ts';
import { cut, SENTENCE_LIMIT } from '../text/visible.ts';
import { describeBranch, describeWorld, describeWrite, listFacts, MORE_FAULTS } from '../text/wording.ts';
import { causeRows, locationLines } from './cause.ts';
import { alignColumns, labelled, moreLines, paragraphs, type Row, sentenceRows, widthOf } from './columns.ts';
import { differenceRows, pathCell, unlistedRows } from './differences.ts';
import { paint } from './palette.ts';

const INPUT_LIMIT = 100;
/** Inputs kept at each end of a long list. */
const INPUTS_AT_EACH_END = 6;
const MAX_OTHER_WORLDS = 5;
const MAX_REASON_LINES = 20;
/** An input and the second run's description share a line if they fit in this many columns. */
const SHARED_LINE_COLUMNS = 70;

/** Inputs as ranges of frames, for `alignColumns`. */
function inputRows(spans: readonly InputSpan[]): Row[] {
  const row = (range: InputRange) => [describeRange(range), cut(describeInput(range.input), INPUT_LIMIT)];
  const ranges = inputRanges(spans);
  const middle = ranges.slice(INPUTS_AT_EACH_END, -INPUTS_AT_EACH_END);
  const [from, to] = [middle[0], middle.at(-1)];
  if (!from || !to || middle.length < 3) return ranges.map(row);
  return [
    ...ranges.slice(0, INPUTS_AT_EACH_END).map(row),
    [describeRange({ first: from.first, last: to.last }), `… ${count(middle.length, 'more input')}`].map(
      (cell) => paint.faint(cell),
    ),
    ...ranges.slice(-INPUTS_AT_EACH_END).map(row),
  ];
}

function caseRows(failure: Failed): Row[] {
  const rows = inputRows(failure.case.inputs);
  const secondRun = cut(failure.secondRun, SENTENCE_LIMIT);
  const only = rows.length === 1 ? rows[0] : undefined;
  if (only && secondRun && widthOf(only[1] + secondRun) <= SHARED_LINE_COLUMNS)
    rows[0] = [...only, secondRun];
  else if (secondRun) rows.push([paint.faint('second run'), secondRun]);
  for (const world of failure.otherWorlds.slice(0, MAX_OTHER_WORLDS)) {
    const inputs = alignColumns(inputRows(world.inputs));
    rows.push(...labelled(paint.faint('other world'), [describeWorld(world), ...inputs]));
  }
  rows.push(...labelled('', moreLines(failure.otherWorlds.length - MAX_OTHER_WORLDS, 'world')));
  return [[describeStart(failure.case)], ...rows];
}

/** An error's message keeps its lines. They are indented, so none can be mistaken for a line of the report. */
function reasonLines(reason = ''): string[] {
  const lines = reason.split(/\r?\n/).filter((line) => line.trim() !== '');
  const unlisted = lines.length - MAX_REASON_LINES;
  const shown = lines.slice(0, MAX_REASON_LINES).map((line) => cut(line, SENTENCE_LIMIT));
  return unlisted > 0 ? [...shown, `… ${count(unlisted, 'more line')}`] : shown;
}

/** What a broken rule read and what changed. If its reads are not known, the state's first fields stand in for them. */
function ruleRows(failure: Failed): Row[] {
  const { read = [], moreRead = 0, state = [], changes = [], moreChanges = 0, frame } = failure;
  const values = (read.length > 0 ? read : state).map(({ path, value }) => [
    pathCell(path),
    cut(value, INPUT_LIMIT),
  ]);
  const isCut = read.length === 0 && state.length >= MAX_STATE_FIELDS;
  const more = isCut ? [[paint.faint('and perhaps more fields')]] : unlistedRows(moreRead);
  const labels = { expected: `frame ${frame - 1}`, actual: `frame ${frame}` };
  return [
    ...labelled(paint.faint(read.length > 0 ? 'read' : 'state'), alignColumns([...values, ...more])),
    ...labelled(
      paint.faint('changed'),
      alignColumns(differenceRows({ labels, differences: changes, moreDifferences: moreChanges })),
    ),
  ];
}

function codeRows(failure: Failed): Row[] {
  const { branch, write } = failure;
  const rows = (label: string, location: Partial<Location>, text: string) => {
    const [place, ...source] = locationLines(location);
    return labelled(paint.faint(label), [`${place}   ${cut(text, SENTENCE_LIMIT)}`, ...source]);
  };
  return [
    ...(branch ? rows('branch', branch, describeBranch(failure) ?? '') : []),
    ...(write ? rows('write', write, describeWrite(write)) : []),
    ...(write?.callers ?? []).flatMap((caller) => labelled(paint.faint('from'), locationLines(caller))),
  ];
}

function findingRows(failure: Failed): Row[] {
  const { invariant, cause, labels, replay, note } = failure;
  const broken = invariant === undefined ? [] : [cut(nameRule(failure.check, invariant), 214)];
  return [
    ...labelled(paint.strong('broke'), broken),
    ...ruleRows(failure),
    ...labelled(paint.strong('why'), reasonLines(failure.reason)),
    ...labelled(paint.faint('at'), locationLines(failure.thrownAt ?? {})),
    ...listFacts(failure).map(([label, text]) => [paint.faint(label), text]),
    ...(cause ? causeRows('cause', cause, labels) : []),
    ...(failure.otherCauses ?? []).flatMap((other) => causeRows('also', other, labels)),
    ...codeRows(failure),
    ...sentenceRows(paint.warning('note'), [note ?? [], failure.moreFaults ? MORE_FAULTS : []].flat()),
    ...labelled(
      paint.strong('again'),
      replay === undefined ? [] : [paint.link(replayCommand(replay, failure.replayFlags))],
    ),
  ];
}

/** A page's own variables, in the columns of the differences above them. */
function variableRows({ labels, variables = [], moreVariables = 0 }: Failed): Row[] {
  const [, ...rows] = differenceRows({ labels, differences: variables });
  if (rows.length === 0) return [];
  return [[], [paint.faint("the page's variables")], ...rows, ...unlistedRows(moreVariables, 'variable')];
}

/** Everything under a failure's own line. */
export function failureLines(failure: Failed): string[] {
  const differences = differenceRows(failure);
  const rows = [
    ...caseRows(failure),
    ...(differences.length > 0 ? [[], ...differences] : []),
    ...variableRows(failure),
  ];
  return paragraphs(alignColumns(rows), alignColumns(findingRows(failure)));
}
