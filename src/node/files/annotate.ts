import { relative } from 'node:path';
import { formatAnnotations } from '../../report/annotations.ts';
import type { Report } from '../../verify/results/report.ts';
import { withSlashes } from './paths.ts';

/** On GitHub Actions, marks the line of each fault. Its runner reads standard error too, so JSON output stays clean. */
export function annotate(report: Report, { GITHUB_ACTIONS, GITHUB_WORKSPACE = '.' } = process.env): void {
  if (GITHUB_ACTIONS !== 'true') return;
  const pathOf = (file: string) => withSlashes(relative(GITHUB_WORKSPACE, file));
  for (const line of formatAnnotations(report, pathOf)) process.stderr.write(`${line}\n`);
}
