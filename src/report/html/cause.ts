import type { Difference } from '../../state/differences.ts';
import type { Cause, Failed, Location, LostField } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { type Content, type Markup, markup } from '../text/markup.ts';
import { cut, cutPair, cutSource } from '../text/visible.ts';
import {
  describeCall,
  describeChange,
  describeLocation,
  headingsOfFields,
  isSuspect,
  LOSSES,
  labelOfPlace,
  pathLabel,
  tabledFields,
} from '../text/wording.ts';
import { prose, VALUE_LIMIT } from './prose.ts';

const SOURCE_LIMIT = 160;
const MARKED_LIMIT = 1000;

/** A place in the source, with its line marked among its neighbours. */
export function sourceBlock(label: string, location: Partial<Location> = {}, call?: string): Content {
  if (location.file === undefined) return undefined;
  const { firstLine = 1, lines = [] } = location.excerpt ?? {};
  const rows = lines.map((text, index) => {
    const isMarked = firstLine + index === location.line;
    const row = markup`<i>${firstLine + index}</i>${isMarked ? cutSource(text, MARKED_LIMIT, call) : cutSource(text, SOURCE_LIMIT)}`;
    return isMarked ? markup`<mark>${row}</mark>` : markup`<span>${row}</span>`;
  });
  return markup`<figure class="source">
<figcaption>${label} <b>${describeLocation(location)}</b></figcaption>
${rows.length > 0 && markup`<pre tabindex="0"><code>${rows}</code></pre>`}
</figure>`;
}

/** A table of things that have one value in each of two runs. */
function pairTable(subject: string, labels: Failed['labels'], rows: Content): Markup {
  return markup`<table class="pairs">
<thead><tr><th>${subject}</th><th>${prose(cut(labels.expected, VALUE_LIMIT))}</th><th>${prose(cut(labels.actual, VALUE_LIMIT))}</th></tr></thead>
<tbody>${rows}</tbody>
</table>`;
}

function pairRow(name: string, note: string, expected: string, actual: string): Markup {
  const [left, right] = cutPair(expected, actual, VALUE_LIMIT);
  return markup`<tr><th scope="row">${cut(name, VALUE_LIMIT)}<small>${note}</small></th><td class="expected">${left}</td><td class="actual">${right}</td></tr>`;
}

export const moreNote = (unlisted = 0, noun = 'field') =>
  unlisted > 0 && markup`<p class="muted">and ${count(unlisted, `more ${noun}`)}</p>`;

/** Nothing if there are none. */
export function differenceTable(
  subject: string,
  labels: Failed['labels'],
  differences: readonly Difference[],
): Content {
  const rows = differences.map((one) =>
    pairRow(pathLabel(one.path), describeChange(one), one.expected, one.actual),
  );
  return rows.length > 0 && pairTable(subject, labels, rows);
}

export function valueRow(name: string, value: string): Markup {
  return markup`<tr><th scope="row">${cut(name, VALUE_LIMIT)}</th><td>${cut(value, VALUE_LIMIT)}</td></tr>`;
}

function lostTable(fields: readonly LostField[], cause: Cause): Markup {
  const rows = fields.map(({ path, how, before, after }) =>
    pairRow(pathLabel(path), LOSSES[how], before, after),
  );
  return pairTable('field', headingsOfFields(cause), rows);
}

export function causeBlock(title: string, cause: Cause, labels: Failed['labels']): Markup {
  const { call } = cause;
  const fields = tabledFields(cause);
  return markup`<section class="finding">
<div>
<h4>${title} <span class="tag kind">${cause.kind}</span>
${cause.confirmed && markup`<span class="tag match">confirmed by experiment</span>`}
${isSuspect(cause) && markup`<span class="tag inconclusive">unconfirmed</span>`}</h4>
<p class="lead">${prose(cause.summary)}</p>
${cause.fix !== '' && markup`<p><b>Fix:</b> ${prose(cause.fix)}</p>`}
${cause.code !== undefined && markup`<pre>${cause.code}</pre>`}
</div>
<div>
${sourceBlock(labelOfPlace(cause), cause, call?.name)}${sourceBlock('via', cause.via)}
${cause.races?.slice(1).map((race) => sourceBlock('races with', race.via ?? race, race.name))}
${call && pairTable('call', labels, pairRow(describeCall(call), call.frame === undefined ? '' : `in frame ${call.frame}`, call.expected ?? '', call.actual ?? ''))}
${fields.length > 0 && lostTable(fields, cause)}
</div>
</section>`;
}
