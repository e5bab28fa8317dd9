import { hasSameCause, newFaults, withoutLaterCauses } from '../verify/results/faults.ts';
import { type CheckResult, isFailed, type Report } from '../verify/results/report.ts';
import { count } from '../verify/results/wording.ts';
import { baselineLines } from './terminal/baseline.ts';
import { alignColumns, indent, paragraphs, sentenceRows } from './terminal/columns.ts';
import { failureLines } from './terminal/failure.ts';
import { faultListLines } from './terminal/fault-list.ts';
import { paint, plain } from './terminal/palette.ts';
import { reachLines } from './terminal/reach.ts';
import { cut, SENTENCE_LIMIT } from './text/visible.ts';
import {
  describeResult,
  describeSearch,
  describeVerdict,
  engineLines,
  listedChecks,
  MARKS,
  ownReason,
} from './text/wording.ts';

/** All that was found out about one simulation, with no newline at the end. */
export function formatReport(report: Report, { color }: { color: boolean }): string {
  const heading = `${paint.strong(cut(report.simulation, 200))}   ${paint.faint(`seed ${report.seed}`)}`;
  const blocks: string[][] = [[]];
  const faults = newFaults(report);
  const [first] = faults;
  const inFull = first && report.checks.find((result) => isFailed(result) && hasSameCause(result, first));
  // A check shows a divergence before a crash, so the first fault may be no check's result.
  const firstFault = first && !inFull ? checkLines(report, first, [first], true) : [];
  const listed = listedChecks(report);
  for (const result of listed) {
    const lines = checkLines(report, withoutLaterCauses(report, result), listed, result === inFull);
    if (lines.length === 1) blocks.at(-1)?.push(...lines);
    else blocks.push(lines, []);
  }
  const warnings = alignColumns(warningRows(report.warnings));
  const text = paragraphs(
    [heading],
    ...blocks,
    firstFault,
    faultListLines(faults.slice(1), first),
    baselineLines(report),
    warnings,
    [
      closingLine(report),
      ...indent(engineLines(report).map((text) => cut(text, SENTENCE_LIMIT))),
      ...reachLines(report),
    ],
  ).join('\n');
  return color ? text : plain(text);
}

export const warningRows = (warnings: readonly string[] = []) =>
  warnings.flatMap((text) => sentenceRows(paint.warning('warning'), [text]));

/** The reach alone, under the simulation's name. */
export function formatReach(report: Report): string {
  return [cut(report.simulation, 200), ...reachLines(report)].join('\n');
}

/** One result in full. */
export function formatResult(report: Report, result: CheckResult): string {
  const inFull = isFailed(result) && !result.sameAs;
  return checkLines(report, withoutLaterCauses(report, result), [result], inFull).join('\n');
}

/** One check's first fault in full and its others a line each. */
export function formatCheck(report: Report, result: CheckResult): string {
  const shown = isFailed(result) ? result : undefined;
  const others = newFaults(report).filter(
    (fault) => fault.check === result.check && !(shown && hasSameCause(fault, shown)),
  );
  const list = faultListLines(shown?.sameAs ? [] : others, shown);
  return paragraphs([formatResult(report, result)], list).join('\n');
}

function checkLines(report: Report, result: CheckResult, aligned: CheckResult[], inFull: boolean): string[] {
  const nameWidth = Math.max(...aligned.map(({ check }) => check.length));
  const verdictWidth = Math.max(0, ...aligned.map((other) => (isFailed(other) ? 0 : other.verdict.length)));
  const colour = paint[result.verdict];
  const name = result.check.padEnd(nameWidth);
  const verdict = colour(describeVerdict(result).padEnd(verdictWidth));
  const detail = cut(describeResult(report, result), SENTENCE_LIMIT);
  const mark = colour(MARKS[result.verdict]);
  if (!isFailed(result)) {
    return [
      `${mark} ${name}   ${verdict}   ${result.verdict === 'inconclusive' ? detail : paint.faint(detail)}`,
    ];
  }
  const line = `${mark} ${paint.strong(name)}   ${verdict}   ${paint.faint(`(${detail})`)}`;
  return inFull ? paragraphs([line], indent(failureLines(result))) : [line];
}

function closingLine(report: Report): string {
  const verdict = paint.strong(paint[report.verdict](`${MARKS[report.verdict]} ${report.verdict}`));
  const { length } = newFaults(report);
  const faults = length > 1 ? `   ${count(length, 'fault')}` : '';
  const own = ownReason(report);
  const reason = own ? `: ${cut(own, SENTENCE_LIMIT)}` : '';
  return `${verdict}${reason}${faults}   ${paint.faint(`(${describeSearch(report)})`)}`;
}
