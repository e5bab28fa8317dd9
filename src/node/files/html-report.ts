import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { STYLE } from '../../report/html/style.ts';
import { formatHtml } from '../../report/html.ts';
import { formatImagePage, type ImageFailure } from '../../report/image-page.ts';
import type { ImageComparison } from '../../verify/recordings/results.ts';
import type { Report } from '../../verify/results/report.ts';
import { bundleProgram } from '../bundle/own-programs.ts';
import { markScreens } from '../images/difference.ts';

/** Leaves out one that has gone since it was saved. */
async function readReplays(reports: readonly Report[]): Promise<Map<string, string>> {
  const replays = new Map<string, string>();
  for (const file of reports.flatMap(({ faults }) => faults).flatMap(({ replay }) => replay ?? [])) {
    const base64 = await readFile(file, 'base64').catch(() => undefined);
    if (base64 !== undefined) replays.set(file, base64);
  }
  return replays;
}

/** One self-contained page. Its policy lets only its own script and style run, and lets nothing be fetched. */
export async function renderHtml(reports: readonly Report[], flags: readonly string[] = []): Promise<string> {
  const [replays, code, licence, plotStyle] = await Promise.all([
    readReplays(reports),
    bundleProgram('report/page/report.entry.ts', { minify: true, format: 'iife' }),
    readUplot('LICENSE'),
    readUplot('dist/uPlot.min.css'),
  ]);
  const script = asParsed(`/*! Includes uPlot.\n\n${licence}\n*/\n${code}`);
  const style = asParsed(plotStyle + STYLE);
  return formatHtml(reports, { script, style, policy: policyFor(style, script) }, markScreens, {
    replays,
    flags,
  });
}

/** Likewise, for golden images that differ. */
export function renderImagePage(
  replayFile: string,
  comparison: ImageComparison,
  failures: readonly ImageFailure[],
): string {
  const style = asParsed(STYLE);
  return formatImagePage(replayFile, comparison, failures, { style, policy: policyFor(style) });
}

function policyFor(style: string, script?: string): string {
  return [
    "default-src 'none'",
    ...(script === undefined ? [] : [`script-src ${hashSource(script)}`]),
    `style-src ${hashSource(style)}`,
    // A page's screens, and the empty icon, which keeps a browser from asking a server for one.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

function readUplot(file: string): Promise<string> {
  return readFile(createRequire(import.meta.url).resolve(`uplot/${file}`), 'utf8');
}

/** A browser hashes the text after it has turned every line ending into LF. */
function asParsed(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
