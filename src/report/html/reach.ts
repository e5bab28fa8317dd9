import type { Reach, ReachHistory } from '../../verify/results/reach.ts';
import type { Report } from '../../verify/results/report.ts';
import { type Content, type Markup, markup } from '../text/markup.ts';
import {
  describeGoal,
  describeReach,
  INCOMPLETE,
  partRows,
  type ReachRow,
  sourceRows,
  summarizeSources,
} from '../text/reach.ts';
import { cut } from '../text/visible.ts';
import { MARKS } from '../text/wording.ts';
import { prose, VALUE_LIMIT } from './prose.ts';
import { sourceFiles } from './reach-source.ts';
import { roundTicks } from './script/scale.ts';

const MAX_PARTS = 10;
const MAX_SOURCES = 2000;
const PLOT_PX = 120;

/** It is SVG, so it shows with scripts blocked. */
function plot({ series }: ReachHistory, { ran, of }: Reach['lines']): Markup {
  const endMs = Math.max(1, series.at(-1)?.elapsedMs ?? 0);
  const steps = series.map(({ elapsedMs, lines }) => `H${elapsedMs}V${of - lines}`).join('');
  const tick = (ms: number) =>
    markup`<text class="tick" x="${((100 * ms) / endMs).toFixed(2)}%" y="${PLOT_PX + 16}">${ms / 1000} s</text>`;
  return markup`<figure class="growth">
<h4>Lines reached over time</h4>
<div><svg width="100%" height="${PLOT_PX + 20}" role="img" aria-label="${ran} of ${of} lines after ${endMs / 1000} s">
<svg height="${PLOT_PX}" viewBox="0 0 ${endMs} ${of}" preserveAspectRatio="none">
<rect width="${endMs}" height="${of}"/><path class="area" d="M0 ${of}${steps}V${of}Z"/><path d="M0 ${of}${steps}"/>
</svg>
<text x="-6" y="8">${of}</text><text x="-6" y="${PLOT_PX}">0</text>
${roundTicks(0, endMs).map(tick)}
</svg></div>
</figure>`;
}

const TAGS = {
  fault: 'diverged',
  'no-effect': 'match',
  untested: 'inconclusive',
  'not-reached': 'inconclusive',
};

function list(title: string, rows: readonly ReachRow[], of: number): Content {
  const item = ({ place, status, text }: ReachRow) =>
    markup`<li><code>${cut(place, VALUE_LIMIT)}</code> ${status && markup`<span class="tag ${TAGS[status.of]}">${status.text}</span> `}<span class="muted">${prose(cut(text, VALUE_LIMIT))}</span></li>`;
  const more = of > rows.length && markup`<li class="muted">and ${of - rows.length} more</li>`;
  return of > 0 && markup`<h4>${title}</h4><ul>${rows.map(item)}${more}</ul>`;
}

function goalList({ goals }: Reach): Content {
  const rows = goals.map((goal) => {
    const verdict = goal.reached ? 'match' : 'inconclusive';
    return markup`<li>${cut(goal.name, VALUE_LIMIT)} <span class="tag ${verdict}">${MARKS[verdict]} ${describeGoal(goal)}</span></li>`;
  });
  return rows.length > 0 && markup`<h4>Goals</h4><ul>${rows}</ul>`;
}

export function reachCard({ reach, sources = [] }: Report): Content {
  if (!reach) return undefined;
  const { history, lines, neverRan } = reach;
  const unreached = sources.filter(({ status }) => status === 'not-reached');
  const parts = partRows(neverRan);
  const lists = [
    goalList(reach),
    list(`Sources: ${summarizeSources(sources)}`, sourceRows(sources, MAX_SOURCES), sources.length),
    list('Never ran', parts.slice(0, MAX_PARTS), parts.length),
  ].filter(Boolean);
  const hasCode = history !== undefined && lines.of > 0;
  const columns = [lists.length > 0 && markup`<div>${lists}</div>`, hasCode && plot(history, lines)].filter(
    Boolean,
  );
  return markup`<article class="reach">
<header><h3>Reach</h3> <p class="muted">${describeReach(reach)}${reach.incomplete && `; ${INCOMPLETE}`}</p></header>
${columns.length > 0 && markup`<section class="reach-summary">${columns}</section>`}
${hasCode && sourceFiles(history.files, neverRan, unreached)}
</article>`;
}
