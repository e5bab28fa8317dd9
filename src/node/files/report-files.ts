import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { formatLcov } from '../../report/lcov.ts';
import type { CodeReach } from '../../verify/reach/code-reach.ts';
import { realPath } from './paths.ts';
import { shownPath } from './source-lines.ts';
import { writeText } from './write-text.ts';

/** Other tools write lcov too, but with other counts than 0 and 1, or in another order. */
const LCOV_RECORD =
  /^TN:\nSF:.*\n(FN:.*\n)*(FNDA:[01],.*\n)*FNF:.*\nFNH:.*\n(BRDA:.*,[01-]\n)*BRF:.*\nBRH:.*\n(DA:\d+,[01]\n)*LF:.*\nLH:.*\nend_of_record\n/gm;

/** By its option: what each is called, and whether a text is one that we wrote. */
const REPORTS = {
  html: {
    name: 'an HTML report',
    isOurs: (text: string) =>
      /^<!doctype html>/i.test(text) &&
      /content="default-src [^"]*"[^>]*>\s*<meta name="viewport"[^>]*>\s*<title>helio-verify: /.test(text),
  },
  junit: {
    name: 'a JUnit report',
    isOurs: (text: string) => /^<\?xml [^>]*>\s*<testsuites name="helio-verify" /.test(text),
  },
  coverage: {
    name: 'an lcov file',
    isOurs: (text: string) => text.replace(LCOV_RECORD, '').trim() === '',
  },
};

export type ReportOption = keyof typeof REPORTS;

/** More than a string can hold, so no report is as large. */
const MAX_BYTES = 2 ** 29;

async function whyKept(option: ReportOption, file: string): Promise<string | undefined> {
  const { name, isOurs } = REPORTS[option];
  try {
    const stats = await stat(file);
    if (!stats.isFile()) return stats.isDirectory() ? 'is a folder' : 'is not an ordinary file';
    const text = stats.size < MAX_BYTES && new TextDecoder().decode(await readFile(file));
    const mayGo = text !== false && (text.trim() === '' || isOurs(text.replaceAll('\r\n', '\n')));
    return mayGo ? undefined : `is not ${name} that helio-verify wrote`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' ? undefined : `cannot be written (${message})`;
  }
}

/** Refuses to replace a file that is neither empty nor an earlier report of the same kind. */
export async function checkReportFiles(files: { [Option in ReportOption]?: string | undefined }) {
  const taken = new Map<string, string>();
  for (const [option, file] of Object.entries(files)) {
    if (file === undefined) continue;
    const [shown, real] = [shownPath(resolve(file)) || '.', realPath(resolve(file))];
    const other = taken.get(real);
    const why = other ? `is the file of --${other} too` : await whyKept(option as ReportOption, real);
    if (why) throw new Refusal(`${shown} ${why}, so it was left as it is. Give --${option} another file.`);
    taken.set(real, option);
  }
}

/** Looks at the file once more, since a search can take hours. */
export async function writeReport(option: ReportOption, file: string, text: string): Promise<void> {
  await checkReportFiles({ [option]: file });
  await writeText(file, text);
}

export const writeLcov = (file: string, reaches: readonly CodeReach[]) =>
  writeReport('coverage', file, formatLcov(reaches));
