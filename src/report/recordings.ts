import type {
  AboutRecording,
  Changes,
  Comparison,
  DigestResult,
  DigestsMatch,
  ImageComparison,
  InputsDiverged,
  Peers,
  RecordResult,
  StatesDiverged,
} from '../verify/recordings/results.ts';
import { count } from '../verify/results/wording.ts';
import { causeRows } from './terminal/cause.ts';
import {
  alignColumns,
  indent,
  labelled,
  moreLines,
  paragraphs,
  type Row,
  sentenceRows,
} from './terminal/columns.ts';
import { type DifferenceTable, differenceRows, pathCell, valueCells } from './terminal/differences.ts';
import { paint } from './terminal/palette.ts';
import { warningRows } from './terminal.ts';
import { describeBrowsers, describeDifferingImage, describeImages } from './text/images.ts';
import { describeInput } from './text/inputs.ts';
import { quotePath } from './text/shell.ts';
import { cut, SENTENCE_LIMIT } from './text/visible.ts';
import { describeHold, describeVerdict, MARKS } from './text/wording.ts';

const NAME_LIMIT = 200;
const MAX_LISTED_FIELDS = 12;
const MAX_LISTED_IMAGES = 3;

type AnyResult = DigestResult | DigestsMatch | RecordResult | Comparison;
type Labels = DifferenceTable['labels'];

/** A long path keeps its end. */
const fileCell = (file: string) => cut(file, NAME_LIMIT, file.length);

function headline(subject: string, result: AnyResult, verdict: string): string {
  const colour = paint[result.verdict];
  const frames = result.verdict === 'match' ? `   ${paint.faint(count(result.frames, 'frame'))}` : '';
  return `${colour(MARKS[result.verdict])} ${subject}   ${colour(verdict)}${frames}`;
}

function fieldRows({ fields, differencesFrame }: Changes, frame: number): Row[] {
  if (fields.length === 0) {
    return differencesFrame === frame ? [] : [[paint.strong('fields'), 'the fingerprints do not show which']];
  }
  const unlisted = fields.length - MAX_LISTED_FIELDS;
  const names = fields.slice(0, MAX_LISTED_FIELDS).map(pathCell).join(', ');
  return [[paint.strong('fields'), unlisted > 0 ? `${names} and ${unlisted} more` : names]];
}

function imageRows(images: ImageComparison | undefined): Row[] {
  if (!images) return [];
  const { differing, page, notWritten } = images;
  const listed = differing
    .slice(0, MAX_LISTED_IMAGES)
    .flatMap((image) => [
      [`frame ${image.frame}`, describeDifferingImage(image)],
      ...Object.entries(image.files ?? {}).map(([side, file]) => [paint.faint(`  ${side}`), fileCell(file)]),
    ]);
  const more = moreLines(differing.length - MAX_LISTED_IMAGES, 'image');
  const remarks = [differing.length > 0 ? describeBrowsers(images) : undefined, notWritten];
  return [
    ...labelled(paint.strong('images'), [describeImages(images), ...alignColumns(listed), ...more]),
    ...labelled(paint.strong('see'), page === undefined ? [] : [paint.link(fileCell(page))]),
    ...sentenceRows(
      paint.warning('note'),
      remarks.filter((remark) => remark !== undefined),
    ),
  ];
}

function tableLines(changes: Changes, frame: number, labels: Labels): string[] {
  const table = alignColumns(differenceRows({ ...changes, labels }));
  if (table.length === 0) return [];
  const later = changes.differencesFrame === frame ? '' : ', the earliest whose two full states are known';
  return [paint.faint(`at frame ${changes.differencesFrame}${later}:`), ...table];
}

function layOut(subject: string, result: AnyResult, rows: Row[], table: string[] = []): string {
  const why = sentenceRows(paint.strong('why'), 'reason' in result && result.reason ? [result.reason] : []);
  const notes = sentenceRows(paint.warning('note'), 'notes' in result ? result.notes : []);
  const warnings = warningRows('warnings' in result ? result.warnings : []);
  const body = indent(paragraphs(alignColumns([...why, ...rows, ...notes, ...warnings]), table));
  return [headline(subject, result, describeVerdict(result)), ...body].join('\n');
}

function describeRecording({ firstFrame, local, build, notes }: AboutRecording): string {
  const parts = [
    firstFrame !== undefined && `from a save of frame ${firstFrame}`,
    local !== undefined && `local ${describeInput(local)}`,
    build !== undefined && `build ${JSON.stringify(build)}`,
    notes !== undefined && `notes ${describeInput(notes)}`,
  ];
  return cut(parts.filter(Boolean).join(', '), SENTENCE_LIMIT);
}

/** What `replay` says of a golden replay or a recording. */
export function formatDigestResult(file: string, result: DigestResult): string {
  const subject = fileCell(file) + (result.hold ? paint.faint(`, ${describeHold(result.hold)}`) : '');
  const rows = [
    ...imageRows(result.images),
    ...labelled(
      paint.strong('player'),
      (result.kind === 'recording' && result.recordings?.map(describeRecording)) || [],
    ),
  ];
  if (result.verdict !== 'diverged' || result.onlyImages || result.reason)
    return layOut(subject, result, rows);
  const { cause, page } = result;
  const labels = { expected: 'recorded', actual: cause ? 'from its inputs' : 'today' };
  if (cause) rows.push(...causeRows('cause', cause, labels));
  if (page) {
    const command = `npx helio-verify check ${quotePath(page)} --from ${quotePath(file)}`;
    rows.push([paint.strong('next'), `${paint.link(command)} gives the line`]);
  }
  return layOut(
    subject,
    result,
    [...fieldRows(result, result.frame), ...rows],
    tableLines(result, result.frame, labels),
  );
}

/** What `record` says of one case; `name` is the file written, or else the case's name. */
export function formatRecordResult(
  name: string,
  result: (DigestsMatch | RecordResult) & { images?: readonly string[] },
): string {
  const subject = fileCell(name);
  const images = result.images ? paint.faint(`, ${count(result.images.length, 'image')}`) : '';
  if (result.verdict === 'match') return headline(subject, result, 'recorded') + images;
  const rows = result.verdict === 'diverged' && !result.onlyImages ? fieldRows(result, result.frame) : [];
  return layOut(`${subject}   not recorded`, result, rows);
}

function describeAgreement(
  { agreesWith: sides, parted }: InputsDiverged | StatesDiverged,
  { expected, actual }: Labels,
): string[] {
  const sentences = {
    a: `today's code plays it as ${expected} has it, and not as ${actual} does`,
    b: `today's code plays it as ${actual} has it, and not as ${expected} does`,
    both:
      parted === 'inputs'
        ? "today's code plays each side's inputs as that side has them, so the inputs explain it all"
        : "today's code plays each as that side has it, given its own `local` and start, so those explain it all",
    neither: "today's code plays it as neither has it",
  };
  return sides ? [sentences[sides]] : [];
}

function inputRows({ inputs, frame, stateFrame }: InputsDiverged, labels: Labels): Row[] {
  const [expected, actual] = valueCells(describeInput(inputs.expected), describeInput(inputs.actual));
  const sides = alignColumns([
    [paint.faint(cut(labels.expected, NAME_LIMIT)), expected as string],
    [paint.faint(cut(labels.actual, NAME_LIMIT)), actual as string],
  ]);
  const states = stateFrame === frame ? 'part in the same frame' : `stay equal until frame ${stateFrame}`;
  return [
    [paint.strong('why'), 'the two sides played different inputs: a fault in the netcode'],
    ...labelled(paint.strong('inputs'), sides),
    [paint.strong('states'), stateFrame === undefined ? 'stay equal throughout' : states],
  ];
}

const WHY_STATES_PART = {
  start: 'they have different starting states: they differ in the first frame that both have',
  build: 'they were played on different builds',
  determinism: 'the same inputs led to different states: a fault in determinism',
};

function peerRows({ groups, odd, pair }: Peers, names: readonly string[]): Row[] {
  const list = (peers: readonly number[]) => peers.map((at) => names[at]).join(', ');
  const verdict =
    odd.length > 0
      ? `${list(odd)}; these agree: ${list(groups[0] ?? [])}`
      : `none, as no group is the largest: ${groups.map(list).join(' against ')}`;
  return [
    [paint.strong('odd one out'), verdict],
    [paint.strong('shown'), `the first is ${names[pair[0]]}, and the second ${names[pair[1]]}`],
  ];
}

function nextCommands({ next, explainedBy }: StatesDiverged, { expected, actual }: Labels): string[] {
  const { simulation, from, peer, engines, hangSeconds } = next;
  const files = { a: quotePath(expected), b: quotePath(actual) };
  const start = `npx helio-verify check ${simulation === undefined ? '<simulation>' : quotePath(simulation)} --from ${files[from]}${hangSeconds ? ` --hang-seconds ${hangSeconds}` : ''}`;
  const options = [peer && ` --peer ${files[peer]}`, engines.length > 0 && ` --engines ${engines.join()}`];
  return [
    start + options.filter(Boolean).join(''),
    ...(explainedBy === 'build' ? [`${start} --checks build`] : []),
  ];
}

/** What `compare` says of the files. */
export function formatComparison(files: readonly string[], result: Comparison): string {
  const names = files.map(fileCell);
  const [a, b] = result.peers?.pair ?? [0, 1];
  const labels = { expected: files[a] as string, actual: files[b] as string };
  const subject = `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
  const about = (result.recordings ?? []).map((one, at) => [
    paint.faint(names[at] ?? ''),
    describeRecording(one),
  ]);
  const players = labelled(paint.strong('players'), alignColumns(about.filter(([, text]) => text)));
  if (result.verdict !== 'diverged') return layOut(subject, result, players);
  if (result.parted === 'dump')
    return layOut(subject, result, fieldRows(result, result.frame), tableLines(result, result.frame, labels));
  const { stateFrame } = result;
  const rows = [
    ...(result.peers ? peerRows(result.peers, names) : []),
    ...(result.parted === 'inputs'
      ? inputRows(result, labels)
      : [[paint.strong('why'), WHY_STATES_PART[result.explainedBy ?? 'determinism']]]),
    ...players,
  ];
  if (stateFrame === undefined) return layOut(subject, result, rows);
  rows.push(...fieldRows(result, stateFrame));
  rows.push(...sentenceRows(paint.strong('replayed'), describeAgreement(result, labels)));
  if (result.parted === 'state')
    rows.push(...labelled(paint.strong('next'), nextCommands(result, labels).map(paint.link)));
  return layOut(subject, result, rows, tableLines(result, stateFrame, labels));
}
