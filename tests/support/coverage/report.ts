import { dirname, relative } from 'node:path';
import libCoverage from 'istanbul-lib-coverage';
import libReport from 'istanbul-lib-report';
import reports from 'istanbul-reports';

export function writeReports(files, dir: string): void {
  const coverageMap = libCoverage.createCoverageMap();
  for (const file of files) coverageMap.addFileCoverage(file);
  const context = libReport.createContext({ dir, coverageMap });
  reports.create('html').execute(context);
  reports.create('lcovonly').execute(context);
  reports.create('text', { file: 'lines.txt', maxCols: 200, skipFull: true }).execute(context);
}

/** The lines of each group of files, by the group's name. */
function linesBy(files, groupOf: (path: string) => string) {
  const summaries = new Map();
  for (const file of files) {
    const group = groupOf(file.path);
    const summary = summaries.get(group) ?? libCoverage.createCoverageSummary();
    summaries.set(group, summary.merge(libCoverage.createFileCoverage(file).toSummary()));
  }
  return new Map([...summaries.keys()].sort().map((group) => [group, summaries.get(group).lines]));
}

const row = (name: string, { pct, covered, total }) =>
  `${name.padEnd(32)}${pct.toFixed(2).padStart(6)}%${`${covered}/${total}`.padStart(12)}`;

/** A row for each folder, and one for each threshold. A file counts towards the innermost folder that has one. */
export function summarise(files, thresholds: Record<string, number>, checkout: string) {
  const folderOf = (path: string) => relative(checkout, dirname(path));
  const innermostFirst = Object.keys(thresholds).sort().reverse();
  const gated = linesBy(files, (path) =>
    innermostFirst.find((folder) => `${folderOf(path)}/`.startsWith(`${folder}/`)),
  );
  const gates = Object.entries(thresholds).map(([folder, least]) => {
    const lines = gated.get(folder) ?? { pct: 0, covered: 0, total: 0 };
    const isMet = lines.covered > 0 && lines.pct >= least;
    return { isMet, text: `${row(`${folder}/**`, lines)}  ${isMet ? 'meets' : 'IS BELOW'} ${least}%` };
  });
  const folders = Array.from(linesBy(files, folderOf), ([folder, lines]) => row(folder, lines));
  return {
    text: [...folders, '', ...gates.map(({ text }) => text)].join('\n'),
    isMet: gates.every(({ isMet }) => isMet),
  };
}
