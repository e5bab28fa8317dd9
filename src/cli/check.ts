import { checkWithReach } from '../api/check.ts';
import type { CheckOptions } from '../api/options.ts';
import { Refusal } from '../contract/refusal.ts';
import { annotate } from '../node/files/annotate.ts';
import { writeLcov } from '../node/files/lcov-file.ts';
import { writeText } from '../node/files/write-text.ts';
import { formatJson } from '../report/json.ts';
import { formatJunit } from '../report/junit.ts';
import { formatReport } from '../report/terminal.ts';
import type { CodeReach } from '../verify/reach/code-reach.ts';
import type { Report } from '../verify/results/report.ts';
import { attempt, exitWith, interruption, reportError } from './exit.ts';
import { print, terminalOptions, writeHtml } from './output.ts';
import { ProgressLine } from './progress.ts';

interface CheckFlags extends CheckOptions {
  json?: boolean;
  html?: string;
  junit?: string;
  coverage?: string;
}

/** So that a report file never looks green for leaving out a simulation that could not be checked. */
function refusedReport(file: string, seed: number, reason: string): Report {
  return {
    format: 1,
    simulation: file,
    file,
    seed,
    verdict: 'inconclusive',
    reason,
    cases: 0,
    elapsedMs: 0,
    checks: [],
    warnings: [],
  };
}

export async function checkCommand(
  files: string[],
  { json, html, junit, coverage, ...options }: CheckFlags,
): Promise<void> {
  const signal = interruption();
  const reports: Report[] = [];
  const reaches: CodeReach[] = [];
  for (const file of files) {
    const progress = new ProgressLine();
    await attempt(signal, async () => {
      const { report, reached } = await checkWithReach(file, {
        ...options,
        signal,
        history: html !== undefined,
        onProgress: progress.show,
      })
        .catch((error) => {
          if (error instanceof Refusal) reports.push(refusedReport(file, options.seed ?? 0, error.message));
          throw error;
        })
        .finally(() => progress.clear());
      print(
        json
          ? formatJson(report)
          : (reports.length > 0 ? '\n' : '') + formatReport(report, terminalOptions()),
      );
      annotate(report);
      reports.push(report);
      reaches.push(...reached);
      exitWith(report.verdict);
    });
  }
  if (html !== undefined) await writeHtml(html, reports).catch(reportError);
  if (junit !== undefined) await writeText(junit, formatJunit(reports)).catch(reportError);
  if (coverage !== undefined) await writeLcov(coverage, reaches).catch(reportError);
}
