import { hasSameCause } from '../../verify/results/faults.ts';
import type { Failed, Report } from '../../verify/results/report.ts';
import { type Content, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';
import { describeFaultBriefly, describeLocation, lineOfFault, MARKS } from '../text/wording.ts';
import { prose, VALUE_LIMIT } from './prose.ts';

export const simulationId = (index: number) => `s${index}`;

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
  const { simulation, verdict, reason } = report;
  const item = (fault: Failed) => {
    const place = describeLocation(lineOfFault(fault) ?? {});
    return markup`<li class="${fault.verdict}"><a href="#${faultId(report, index, fault)}"><b>${MARKS[fault.verdict]} ${fault.check}</b> <span>${prose(cut(describeFaultBriefly(fault), VALUE_LIMIT))}</span> ${place !== '' && markup`<code>${cut(place, VALUE_LIMIT)}</code>`}</a></li>`;
  };
  const { faults } = report;
  return markup`<section>
<a class="tag ${verdict}" href="#${simulationId(index)}">${MARKS[verdict]} ${cut(simulation, 60)}: ${verdict}</a>
${faults.length > 0 ? markup`<ol>${faults.map(item)}</ol>` : reason !== undefined && markup`<p class="muted">${prose(cut(reason, VALUE_LIMIT))}</p>`}
</section>`;
}

/** Every simulation and every fault, each a link. Those that did not match come first. */
export function contents(reports: readonly Report[]): Content {
  if (reports.length < 2 && reports.flatMap(({ faults }) => faults).length === 0) return undefined;
  const entries = (matched: boolean) =>
    reports.map((report, index) => (report.verdict === 'match') === matched && entry(report, index));
  return markup`<nav aria-label="Simulations and faults">${entries(false)}${entries(true)}</nav>`;
}
