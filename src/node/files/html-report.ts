import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { PageAssets } from '../../report/html/document.ts';
import { STYLE } from '../../report/html/style.ts';
import { formatHtml } from '../../report/html.ts';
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

/** One self-contained page. */
export async function renderHtml(reports: readonly Report[], flags: readonly string[] = []): Promise<string> {
  const [replays, code, licence, plotStyle] = await Promise.all([
    readReplays(reports),
    bundleProgram('report/html/script/report.entry.ts', { minify: true, format: 'iife' }),
    readUplot('LICENSE'),
    readUplot('dist/uPlot.min.css'),
  ]);
  const assets = assetsOf(plotStyle + STYLE, `/*! Includes uPlot.\n\n${licence}\n*/\n${code}`);
  return formatHtml(reports, assets, markScreens, { replays, flags });
}

/** With a policy that lets only this script and this style run, and lets nothing be fetched. */
export function assetsOf(...texts: [style: string, script?: string]): PageAssets {
  // A browser hashes the text after it has turned every line ending into LF.
  const [style = '', script] = texts.map((text) => text?.replace(/\r\n?/g, '\n'));
  const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const rules = [
    "default-src 'none'",
    ...(script === undefined ? [] : [`script-src ${hashOf(script)}`]),
    `style-src ${hashOf(style)}`,
    // A page's screens, and the empty icon, which keeps a browser from asking a server for one.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return { style, script, policy: rules.join('; ') };
}

function readUplot(file: string): Promise<string> {
  return readFile(createRequire(import.meta.url).resolve(`uplot/${file}`), 'utf8');
}
