import { hasSameCause } from '../../verify/results/faults.ts';
import type { Failed, Report } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { type Content, markup } from '../text/markup.ts';
import { cut, SENTENCE_LIMIT } from '../text/visible.ts';
import { describeFaultBriefly, describeLocation, lineOfFault, MARKS } from '../text/wording.ts';
import { prose, VALUE_LIMIT } from './prose.ts';

export const simulationId = (index: number) => `s${index}`;

const MAX_WARNINGS = 5;

/** A match with a warning may mean less than it seems to, so it never looks like one without. */
export function statusOf({ verdict, warnings }: Report): { tone: string; mark: string; text: string } {
  return verdict === 'match' && warnings.length > 0
    ? { tone: 'warned', mark: '⚠', text: `match, with ${count(warnings.length, 'warning')}` }
    : { tone: verdict, mark: MARKS[verdict], text: verdict };
}

function warningList(warnings: readonly string[]): Content {
  const rows = warnings
    .slice(0, MAX_WARNINGS)
    .map((text) => markup`<p>${prose(cut(text, SENTENCE_LIMIT))}</p>`);
  const unlisted = warnings.length - MAX_WARNINGS;
  return [rows, unlisted > 0 && markup`<p class="muted">and ${unlisted} more</p>`];
}

/** Of the card that shows this failure's fault. A check's first fault has the check's name, and its later ones a number too. */
export function faultId(report: Report, index: number, failed: Failed): string {
  const { faults } = report;
  const fault = faults.includes(failed)
    ? failed
    : (faults.find((other) => hasSameCause(other, failed)) ?? failed);
  const number = faults.filter(({ check }) => check === fault.check).indexOf(fault) + 1;
  return `${simulationId(index)}-${fault.check}${number > 1 ? `-${number}` : ''}`;
}

function entry(report: Report, index: number): Content {
  const { simulation, verdict, reason, faults, warnings } = report;
  const { tone, mark, text } = statusOf(report);
  const item = (fault: Failed) => {
    const place = describeLocation(lineOfFault(fault) ?? {});
    return markup`<li class="${fault.verdict}"><a href="#${faultId(report, index, fault)}"><b>${MARKS[fault.verdict]} ${fault.check}</b> <span>${prose(cut(describeFaultBriefly(fault), VALUE_LIMIT))}</span> ${place !== '' && markup`<code>${cut(place, VALUE_LIMIT)}</code>`}</a></li>`;
  };
  return markup`<section>
<a class="tag ${tone}" href="#${simulationId(index)}">${mark} ${cut(simulation, 60)}: ${text}</a>
${faults.length > 0 ? markup`<ol>${faults.map(item)}</ol>` : reason !== undefined && markup`<p class="muted">${prose(cut(reason, VALUE_LIMIT))}</p>`}
${verdict === 'match' && warningList(warnings)}
</section>`;
}

/** Every simulation and every fault, each a link. Those that did not match come first, and then matches with warnings. */
export function contents(reports: readonly Report[]): Content {
  if (reports.length < 2 && reports.flatMap(({ faults }) => faults).length === 0) return undefined;
  const rank = ({ verdict, warnings }: Report) => (verdict !== 'match' ? 0 : warnings.length > 0 ? 1 : 2);
  const entries = [...reports.entries()]
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .map(([index, report]) => entry(report, index));
  return markup`<nav aria-label="Simulations and faults">${entries}</nav>`;
}
