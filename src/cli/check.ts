import { checkWithReach } from '../api/check.ts';
import { resolveOptions } from '../api/options.ts';
import { Refusal } from '../contract/refusal.ts';
import { annotate } from '../node/files/annotate.ts';
import type { ReportOption } from '../node/files/report-files.ts';
import { checkReportFiles, writeLcov, writeReport } from '../node/files/report-files.ts';
import type { Given } from '../options/option.ts';
import { toFlags } from '../options/option.ts';
import type { CheckOptions } from '../options/tables.ts';
import { CHECK } from '../options/tables.ts';
import { formatJson } from '../report/json.ts';
import { formatJunit } from '../report/junit.ts';
import { formatReport } from '../report/terminal.ts';
import { MARKS } from '../report/text/wording.ts';
import { unchecked } from '../verify/check.ts';
import type { CodeReach } from '../verify/reach/code-reach.ts';
import type { Report } from '../verify/results/report.ts';
import { attempt, exitWith, interruption, reportError } from './exit.ts';
import type { CHECK_FLAGS } from './flags.ts';
import { print } from './output.ts';
import { ProgressLine } from './progress.ts';
import { isRestart, runOnChanges } from './watch.ts';

/** The command line gives no URLs. */
type CheckFlags = CheckOptions & Given<typeof CHECK_FLAGS> & Partial<Record<ReportOption, string>>;

/** So that a report file never looks green for leaving out a simulation that could not be checked. */
function refusedReport(file: string, seed: number, reason: string): Report {
  return { format: 1, file, seed, elapsedMs: 0, ...unchecked(file, 'inconclusive', reason) };
}

/** The flags with which the same seed gives the same search. */
function searchFlags(options: CheckOptions): string[] {
  const deciding = Object.entries(options).filter(([key]) => key !== 'seed' && key !== 'out');
  return toFlags(Object.fromEntries(deciding));
}

const SAVED = {
  fails: `${MARKS.diverged} still fails`,
  passes: `${MARKS.match} passes now`,
  undecided: `${MARKS.inconclusive} has no verdict`,
};

async function checkFiles(
  files: string[],
  { json, html, junit, coverage, watch, bisect, ...options }: CheckFlags,
  signal: AbortSignal,
): Promise<void> {
  const reports: Report[] = [];
  const reaches: CodeReach[] = [];
  for (const file of files) {
    const progress = new ProgressLine();
    await attempt(signal, async () => {
      const { report, reached } = await checkWithReach(
        file,
        { ...options, signal, history: html !== undefined, onProgress: progress.show },
        watch ? (saved, outcome) => progress.say(`${SAVED[outcome]}: ${saved}`) : undefined,
      )
        .catch((error) => {
          if (error instanceof Refusal) reports.push(refusedReport(file, options.seed ?? 0, error.message));
          throw error;
        })
        .finally(() => progress.clear());
      if (isRestart(signal)) return;
      print(
        json ? formatJson(report) : (reports.length > 0 ? '\n' : '') + formatReport(report, { color: true }),
      );
      annotate(report);
      reports.push(report);
      reaches.push(...reached);
      exitWith(report.verdict);
    });
  }
  if (isRestart(signal)) return;
  if (html !== undefined)
    await import('../node/files/html-report.ts')
      .then(async ({ renderHtml }) =>
        writeReport('html', html, await renderHtml(reports, searchFlags(options))),
      )
      .catch(reportError);
  if (junit !== undefined) await writeReport('junit', junit, formatJunit(reports)).catch(reportError);
  if (coverage !== undefined) await writeLcov(coverage, reaches).catch(reportError);
}

export async function checkCommand(files: string[], flags: CheckFlags): Promise<void> {
  const { json, html, junit, watch, bisect, ...options } = flags;
  await checkReportFiles({ html, junit, coverage: options.coverage });
  const run = (signal: AbortSignal) => checkFiles(files, flags, signal);
  if (!watch) return run(interruption());
  if (bisect) throw new Refusal('--watch never ends by itself, which --bisect needs: leave one of them out.');
  // No change to a file would mend these.
  resolveOptions(CHECK, options);
  return runOnChanges(run, interruption());
}
