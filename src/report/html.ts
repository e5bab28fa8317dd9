import { type CheckResult, type Failed, isFailed, type Report } from '../verify/results/report.ts';
import { count } from '../verify/results/wording.ts';
import { commands, type Reproducing } from './html/commands.ts';
import { contents, faultId, simulationId, statusOf } from './html/contents.ts';
import { htmlDocument, type PageAssets } from './html/document.ts';
import { failureCard } from './html/failure.ts';
import { prose, VALUE_LIMIT } from './html/prose.ts';
import { reachCard } from './html/reach.ts';
import type { MarkScreens } from './html/screens.ts';
import { type Markup, markup } from './text/markup.ts';
import { cut } from './text/visible.ts';
import {
  describeResult,
  describeSearch,
  describeVerdict,
  engineLines,
  isSuspect,
  listedChecks,
  MARKS,
  ownReason,
} from './text/wording.ts';

/** The whole HTML report. Every finding is in the markup, so it can be read with scripts blocked. */
export function formatHtml(
  reports: readonly Report[],
  assets: PageAssets,
  mark: MarkScreens,
  reproducing: Reproducing = { replays: new Map(), flags: [] },
): string {
  const body = markup`<header class="top">
<h1>helio-verify</h1>
<p class="muted">${summarize(reports)}</p>
<button type="button" id="theme" hidden></button>
</header>
<main>
${contents(reports)}
${reports.map((report, index) => simulation(report, index, mark, reproducing))}
</main>`;
  return htmlDocument(summarize(reports), body, assets);
}

function summarize(reports: readonly Report[]): string {
  if (reports.length === 0) return 'nothing was checked';
  const words: Record<string, string> = { warned: 'matched with warnings', match: 'matched' };
  const verdicts = ['diverged', 'violated', 'crashed', 'inconclusive', 'warned', 'match'].flatMap((tone) => {
    const amount = reports.filter((report) => statusOf(report).tone === tone).length;
    return amount > 0 ? [`${amount} ${words[tone] ?? tone}`] : [];
  });
  return `${count(reports.length, 'simulation')}: ${verdicts.join(', ')}`;
}

function simulation(report: Report, index: number, mark: MarkScreens, reproducing: Reproducing): Markup {
  const idOf = (failed: Failed) => faultId(report, index, failed);
  const card = (fault: Failed) =>
    failureCard(idOf(fault), report, fault, mark, commands(report, fault, reproducing));
  const tiles = (results: readonly CheckResult[]) =>
    markup`<ul class="checks">${results.map((result) => tile(idOf, report, result))}</ul>`;
  const listed = listedChecks(report);
  const unasked = report.checks.filter(({ check }) => !listed.some((result) => result.check === check));
  const status = statusOf(report);
  const reason = ownReason(report);
  return markup`<section id="${simulationId(index)}" class="simulation">
<header>
<h2>${cut(report.simulation, VALUE_LIMIT)}</h2>
<span class="tag ${status.tone}">${status.mark} ${status.text}</span>
<p class="muted">${report.file} · seed ${report.seed} · ${describeSearch(report)}</p>
</header>
${reason !== undefined && markup`<p class="notice">${prose(reason)}</p>`}
${engineLines(report).map((text) => markup`<p class="notice">${prose(text)}</p>`)}
${tiles(listed)}
${unasked.length > 0 && markup`<details class="unasked"><summary>Skipped: ${unasked.map(({ check }) => check).join(', ')}</summary>${tiles(unasked)}</details>`}
${report.warnings.map((warning) => markup`<p class="notice"><b>Warning:</b> ${prose(warning)}</p>`)}
${report.faults.map(card)}
${reachCard(report)}
</section>`;
}

function tile(idOf: (fault: Failed) => string, report: Report, result: CheckResult): Markup {
  const name = isFailed(result) ? markup`<a href="#${idOf(result)}">${result.check}</a>` : result.check;
  return markup`<li class="${result.verdict}"><b>${name}</b> <span>${MARKS[result.verdict]} ${describeVerdict(result)}</span> <small>${prose(tileText(report, result))}</small></li>`;
}

/** A failure's card says how it was found, so its tile says what the fault is. */
function tileText(report: Report, result: CheckResult): string {
  if (!isFailed(result) || result.sameAs) return describeResult(report, result);
  const { cause, invariant, reason } = result;
  if (cause) return `cause: ${cause.kind}${isSuspect(cause) ? ' (unconfirmed)' : ''}`;
  return cut(invariant ?? reason?.split('\n')[0] ?? describeResult(report, result), 80);
}
