import { basename } from 'node:path';
import { describe, type TestContext, test } from 'vitest';
import { CHECK_NAMES } from '../contract/simulation.ts';
import { annotate } from '../node/files/annotate.ts';
import type { File } from '../options/kinds.ts';
import type { CheckOptions } from '../options/tables.ts';
import { plain } from '../report/terminal/palette.ts';
import { formatCheck, formatReach, formatReport } from '../report/terminal.ts';
import { visible } from '../report/text/visible.ts';
import { isFailed, type Report } from '../verify/results/report.ts';
import { fail, findFile, NO_TIMEOUT } from './paths.ts';
import { run } from './run.ts';
import { readSettings } from './settings.ts';

/**
 * Declares a test for each check of a simulation. All of them share one search. `HELIO_SEED` and `HELIO_RUNS`
 * override the options.
 */
export function verifySimulation(simulation: File, options: CheckOptions = {}): void {
  const file = findFile(simulation);
  const { checks, engines } = options;
  let searching: Promise<Report> | undefined;
  const search = async (task: TestContext['task']) => {
    const report = await run(
      { command: 'check', file, options: { ...options, ...readSettings(process.env) } },
      task,
    );
    for (const warning of report.warnings) console.warn(visible(`${report.simulation}: ${warning}`));
    if (report.reach) console.log(plain(formatReach(report)));
    annotate(report);
    return report;
  };

  describe(basename(file), () => {
    for (const name of checks?.length ? new Set([...checks, ...(engines ? ['engines'] : [])]) : CHECK_NAMES) {
      test(name, NO_TIMEOUT, async ({ skip, task }) => {
        searching ??= search(task);
        const report = await searching;
        const result = report.checks.find((candidate) => candidate.check === name);
        const again = `To search the same cases again: HELIO_SEED=${report.seed}`;
        if (!result && name === 'properties' && report.checks.length > 0) skip('no properties');
        if (result && isFailed(result) && !result.sameAs) fail(`${formatCheck(report, result)}\n\n${again}`);
        const wasAskedFor = checks !== undefined || (name === 'engines' && engines !== undefined);
        const othersRan = report.checks.some(({ verdict }) => verdict !== 'skipped');
        if (result?.verdict === 'skipped' && !wasAskedFor && othersRan) skip(result.reason);
        // Every check can match in a search that was interrupted, missed a goal, or did not reproduce its recording.
        const noneFails = report.checks.every(({ verdict }) => verdict === 'match' || verdict === 'skipped');
        if (
          result?.verdict !== 'match' ||
          report.stopped === 'interrupted' ||
          (noneFails && report.verdict !== 'match')
        )
          fail(`${formatReport(report, { color: false })}\n\n${again}`);
      });
    }
  });
}
