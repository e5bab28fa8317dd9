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
import type { Report } from '../verify/results/report.ts';
import { count } from '../verify/results/wording.ts';
import { alignColumns, indent, labelled, paragraphs, type Row } from './terminal/columns.ts';
import { type DifferenceTable, differenceRows, pathCell, valueCells } from './terminal/differences.ts';
import { createPalette, type Palette, type TerminalOptions } from './terminal/palette.ts';
import { formatReport } from './terminal.ts';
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

function headline(subject: string, result: AnyResult, verdict: string, paint: Palette): string {
  const colour = paint[result.verdict];
  const frames = result.verdict === 'match' ? `   ${paint.faint(count(result.frames, 'frame'))}` : '';
  return `${colour(MARKS[result.verdict])} ${subject}   ${colour(verdict)}${frames}`;
}

function sentenceRows(label: string, sentences: readonly string[]): Row[] {
  const lines = sentences.map((sentence) => cut(sentence, SENTENCE_LIMIT));
  return labelled(label, lines);
}

function fieldRows({ fields, differencesFrame }: Changes, frame: number, paint: Palette): Row[] {
  if (fields.length === 0) {
    return differencesFrame === frame ? [] : [[paint.strong('fields'), 'the fingerprints do not show which']];
  }
  const unlisted = fields.length - MAX_LISTED_FIELDS;
  const names = fields.slice(0, MAX_LISTED_FIELDS).map(pathCell).join(', ');
  return [[paint.strong('fields'), unlisted > 0 ? `${names} and ${unlisted} more` : names]];
}

function imageRows(images: ImageComparison | undefined, paint: Palette): Row[] {
  if (!images) return [];
  const { differing, page, notWritten } = images;
  const path = (file: string) => cut(file, NAME_LIMIT, file.length);
  const listed = differing
    .slice(0, MAX_LISTED_IMAGES)
    .flatMap((image) => [
      [`frame ${image.frame}`, describeDifferingImage(image)],
      ...Object.entries(image.files ?? {}).map(([side, file]) => [paint.faint(`  ${side}`), path(file)]),
    ]);
  const unlisted = differing.length - MAX_LISTED_IMAGES;
  const more = unlisted > 0 ? [paint.faint(`and ${count(unlisted, 'more image')}`)] : [];
  const remarks = [differing.length > 0 ? describeBrowsers(images) : undefined, notWritten];
  return [
    ...labelled(paint.strong('images'), [describeImages(images), ...alignColumns(listed), ...more]),
    ...labelled(paint.strong('see'), page === undefined ? [] : [paint.link(path(page))]),
    ...sentenceRows(
      paint.warning('note'),
      remarks.filter((remark) => remark !== undefined),
    ),
  ];
}

/** A line for each warning. */
export function formatWarnings(warnings: readonly string[], options: TerminalOptions): string[] {
  return alignColumns(warningRows(warnings, createPalette(options)));
}

const warningRows = (warnings: readonly string[], paint: Palette) =>
  warnings.map((text) => [paint.warning('warning'), cut(text, SENTENCE_LIMIT)]);

function tableLines(changes: Changes, frame: number, labels: Labels, paint: Palette): string[] {
  const table = alignColumns(differenceRows({ ...changes, labels }, paint));
  if (table.length === 0) return [];
  const later = changes.differencesFrame === frame ? '' : ', the earliest whose two full states are known';
  return [paint.faint(`at frame ${changes.differencesFrame}${later}:`), ...table];
}

function layOut(subject: string, result: AnyResult, rows: Row[], table: string[], paint: Palette): string {
  const why = sentenceRows(paint.strong('why'), 'reason' in result ? [result.reason] : []);
  const notes = sentenceRows(paint.warning('note'), 'notes' in result ? result.notes : []);
  const warnings = warningRows(('warnings' in result && result.warnings) || [], paint);
  const body = indent(paragraphs(alignColumns([...why, ...rows, ...notes, ...warnings]), table));
  return [headline(subject, result, describeVerdict(result), paint), ...body].join('\n');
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

/** What `replay` says of a golden replay or a recording, with no newline at the end. */
export function formatDigestResult(file: string, result: DigestResult, options: TerminalOptions): string {
  const paint = createPalette(options);
  const subject =
    cut(file, NAME_LIMIT, file.length) + (result.hold ? paint.faint(`, ${describeHold(result.hold)}`) : '');
  const rows = [
    ...imageRows(result.images, paint),
    ...labelled(
      paint.strong('player'),
      (result.kind === 'recording' && result.recordings?.map(describeRecording)) || [],
    ),
  ];
  if (result.verdict !== 'diverged' || result.onlyImages) return layOut(subject, result, rows, [], paint);
  const table = tableLines(result, result.frame, { expected: 'recorded', actual: 'today' }, paint);
  return layOut(subject, result, [...fieldRows(result, result.frame, paint), ...rows], table, paint);
}

/** What `replay` says of a file of any kind, with no newline at the end. */
export function formatReplayResult(file: string, result: Report | DigestResult, options: TerminalOptions) {
  return 'checks' in result ? formatReport(result, options) : formatDigestResult(file, result, options);
}

/** What `record` says of one case; `name` is the file written, or else the case's name. */
export function formatRecordResult(
  name: string,
  result: (DigestsMatch | RecordResult) & { images?: readonly string[] },
  options: TerminalOptions,
): string {
  const paint = createPalette(options);
  const subject = cut(name, NAME_LIMIT, name.length);
  const images = result.images ? paint.faint(`, ${count(result.images.length, 'image')}`) : '';
  if (result.verdict === 'match') return headline(subject, result, 'recorded', paint) + images;
  const rows =
    result.verdict === 'diverged' && !result.onlyImages ? fieldRows(result, result.frame, paint) : [];
  return layOut(`${subject}   not recorded`, result, rows, [], paint);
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

function inputRows({ inputs, frame, stateFrame }: InputsDiverged, labels: Labels, paint: Palette): Row[] {
  const [expected, actual] = valueCells(describeInput(inputs.expected), describeInput(inputs.actual), paint);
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

function peerRows({ groups, odd, pair }: Peers, names: readonly string[], paint: Palette): Row[] {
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

/** What `compare` says of the files, with no newline at the end. */
export function formatComparison(
  files: readonly string[],
  result: Comparison,
  options: TerminalOptions,
): string {
  const paint = createPalette(options);
  const names = files.map((file) => cut(file, NAME_LIMIT, file.length));
  const [a, b] = result.peers?.pair ?? [0, 1];
  const labels = { expected: files[a] as string, actual: files[b] as string };
  const subject = `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
  const about = (result.recordings ?? []).map((one, at) => [
    paint.faint(names[at] ?? ''),
    describeRecording(one),
  ]);
  const players = labelled(paint.strong('players'), alignColumns(about.filter(([, text]) => text)));
  if (result.verdict !== 'diverged') return layOut(subject, result, players, [], paint);
  const { stateFrame } = result;
  const rows = [
    ...(result.peers ? peerRows(result.peers, names, paint) : []),
    ...(result.parted === 'inputs'
      ? inputRows(result, labels, paint)
      : [[paint.strong('why'), WHY_STATES_PART[result.explainedBy ?? 'determinism']]]),
    ...players,
  ];
  if (stateFrame === undefined) return layOut(subject, result, rows, [], paint);
  rows.push(...fieldRows(result, stateFrame, paint));
  rows.push(...sentenceRows(paint.strong('replayed'), describeAgreement(result, labels)));
  if (result.parted === 'state')
    rows.push(
      ...labelled(
        paint.strong('next'),
        nextCommands(result, labels).map((command) => paint.link(command)),
      ),
    );
  return layOut(subject, result, rows, tableLines(result, stateFrame, labels, paint), paint);
}
