import { hasSameCause, newFaults } from '../verify/results/faults.ts';
import { type CheckResult, isFailed, type Report, type Verdict } from '../verify/results/report.ts';
import { plain } from './terminal/palette.ts';
import { formatReport, formatResult } from './terminal.ts';
import { type Markup, markup, multiline } from './text/markup.ts';
import { cut, SENTENCE_LIMIT } from './text/visible.ts';
import {
  describeCause,
  describeLocation,
  describeResult,
  describeVerdict,
  lineOfFault,
} from './text/wording.ts';

const PLAIN = { color: false };
const ELEMENTS = {
  match: undefined,
  diverged: 'failure',
  violated: 'failure',
  crashed: 'error',
  inconclusive: 'error',
  skipped: 'skipped',
} as const;

interface TestCase {
  name: string;
  verdict: Verdict;
  message: string;
  text: string;
  /** The cases that its check compared. A further fault has none of its own. */
  runs: number;
}

/** A whole XML document: a suite for each simulation, and a test case for each check and for each further fault. */
export function formatJunit(reports: readonly Report[]): string {
  const suites = reports.map((report) => ({ report, cases: listCases(report) }));
  const elapsedMs = reports.reduce((sum, report) => sum + report.elapsedMs, 0);
  const all = suites.flatMap(({ cases }) => cases);
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="helio-verify" ${totals(all, elapsedMs)}>
${suites.map(({ report, cases }) => suite(report, cases))}</testsuites>
`.source;
}

function listCases(report: Report): TestCase[] {
  const caseOf = (name: string, result: CheckResult, runs = 0): TestCase => ({
    name,
    verdict: result.verdict,
    message: summarize(report, result),
    text: plain(formatResult(report, result)),
    runs,
  });
  const cases = report.checks.map((result) => caseOf(result.check, result, result.runs));
  const shown = report.checks.filter(isFailed).filter(({ sameAs }) => !sameAs);
  for (const fault of newFaults(report).filter((one) => !shown.some((result) => hasSameCause(result, one)))) {
    const which = fault.invariant ?? describeLocation(lineOfFault(fault) ?? {});
    cases.push(caseOf(`${fault.check}: ${which || fault.verdict}`, fault));
  }
  // CI would show a pass if every check matched or was skipped, even when the report is no match.
  const hasFailure = cases.some(({ verdict }) => verdict !== 'match' && verdict !== 'skipped');
  if (report.verdict === 'match' || hasFailure) return cases;
  const message = report.reason ?? report.verdict;
  return [
    ...cases,
    { name: 'verdict', verdict: report.verdict, message, text: formatReport(report, PLAIN), runs: 0 },
  ];
}

function summarize(report: Report, result: CheckResult): string {
  if (!isFailed(result) || result.sameAs) return describeResult(report, result);
  const detail = result.invariant ?? result.reason ?? (result.cause && describeCause(result.cause));
  return describeVerdict(result) + (detail ? `: ${detail}` : '');
}

const inSeconds = (ms: number) => (ms / 1000).toFixed(3);

/** Checks are played together and share runs, so each gets a part of the whole time, by the cases that it compared. */
function shareOfTime({ runs }: TestCase, cases: readonly TestCase[]): number {
  const all = cases.reduce((sum, one) => sum + one.runs, 0);
  return all > 0 ? runs / all : 1 / cases.length;
}

function totals(cases: readonly TestCase[], elapsedMs: number): Markup {
  const amount = (element: string) => cases.filter(({ verdict }) => ELEMENTS[verdict] === element).length;
  const outcomes = markup`failures="${amount('failure')}" errors="${amount('error')}" skipped="${amount('skipped')}"`;
  return markup`tests="${cases.length}" ${outcomes} time="${inSeconds(elapsedMs)}"`;
}

function suite(report: Report, cases: readonly TestCase[]): Markup {
  return markup`  <testsuite name="${report.simulation}" ${totals(cases, report.elapsedMs)}>
    <properties>
      <property name="seed" value="${report.seed}"/>
      <property name="cases" value="${report.cases}"/>
${report.hold && markup`      <property name="hold" value="${report.hold.join()}"/>\n`}    </properties>
${cases.map((one) => testCase(report, one, shareOfTime(one, cases)))}    <system-out>${multiline(formatReport(report, PLAIN))}</system-out>
  </testsuite>
`;
}

function testCase(report: Report, { name, verdict, message, text }: TestCase, share: number): Markup {
  const time = inSeconds(share * report.elapsedMs);
  const open = markup`    <testcase classname="${report.simulation}" name="${name}" file="${report.file}" time="${time}"`;
  const element = ELEMENTS[verdict];
  if (!element) return markup`${open}/>\n`;
  const short = cut(message, SENTENCE_LIMIT);
  const outcome =
    element === 'skipped'
      ? markup`<skipped message="${short}"/>`
      : markup`<${element} type="${verdict}" message="${short}">${multiline(text)}</${element}>`;
  return markup`${open}>\n      ${outcome}\n    </testcase>\n`;
}
