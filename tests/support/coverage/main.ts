// `npm run coverage:all`: runs vitest with these arguments, and holds the code that runs in other processes to a gate.
// V8's coverage is lost with a process that is killed, and other engines have none. So the tests run in a copy of the
// repository whose source is instrumented, and the real src/ and dist/ stay as they are.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../checkout.ts';
import { instrument } from './instrument.ts';
import { summarise, writeReports } from './report.ts';

/** The least percentage of lines. Pages have their own, so that losing what browsers send cannot go unnoticed. */
const THRESHOLDS = {
  'src/node': 94,
  'src/sandbox': 96,
  'src/sandbox/page': 93,
};

const COPY = join(CHECKOUT, '.coverage-tmp');
const REPORTS = 'coverage/all';

function copyCheckout(): void {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const names = execFileSync('git', listing, { cwd: CHECKOUT, encoding: 'utf8' }).split('\0');
  for (const name of names.filter((name) => name && existsSync(join(CHECKOUT, name))))
    cpSync(join(CHECKOUT, name), join(COPY, name));
  // Hard links: behind a symbolic one, packages would have other paths in the reports that tests read.
  execFileSync('cp', ['-al', join(CHECKOUT, 'node_modules'), COPY]);
  // Instrumented code does not pass the type checker.
  const configFile = join(COPY, 'tsconfig.build.json');
  const config = JSON.parse(readFileSync(configFile, 'utf8'));
  config.compilerOptions.noCheck = true;
  writeFileSync(configFile, JSON.stringify(config));
}

const remove = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

remove(COPY);
remove(join(CHECKOUT, REPORTS));
copyCheckout();
const readCoverage = instrument(COPY, ['src/node', 'src/sandbox'], CHECKOUT);
const { status } = spawnSync('npm', ['test', '--', ...process.argv.slice(2)], {
  cwd: COPY,
  env: { ...process.env, HELIO_CHECKOUT: CHECKOUT },
  stdio: 'inherit',
});

const files = readCoverage();
writeReports(files, join(CHECKOUT, REPORTS));
const { text, isMet } = summarise(files, THRESHOLDS, CHECKOUT);
console.log(
  `Lines that ran:\n\n${text}\n\nThe others are in ${REPORTS}/lines.txt and ${REPORTS}/index.html.`,
);
remove(COPY);
process.exitCode = status === 0 && isMet ? 0 : 1;
