import { writeReport } from '../node/files/report-files.ts';
import type { TerminalOptions } from '../report/terminal/palette.ts';
import type { Report } from '../verify/results/report.ts';

export function terminalOptions(): TerminalOptions {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return { color: false };
  return {
    color: FORCE_COLOR
      ? !['0', 'false'].includes(FORCE_COLOR)
      : process.stdout.isTTY === true && TERM !== 'dumb',
  };
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export async function writeHtml(file: string, reports: Report[], flags: string[]): Promise<void> {
  const { renderHtml } = await import('../node/files/html-report.ts');
  await writeReport('html', file, await renderHtml(reports, flags));
}
