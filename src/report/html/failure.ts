import type { Failed, Location, Report } from '../../verify/results/report.ts';
import { describeStart } from '../text/inputs.ts';
import { type Content, type Markup, markup, multiline } from '../text/markup.ts';
import { cut, SENTENCE_LIMIT } from '../text/visible.ts';
import {
  describeBranch,
  describeResult,
  describeVerdict,
  describeWrite,
  MORE_FAULTS,
  pathLabel,
} from '../text/wording.ts';
import { causeBlock, differenceTable, moreNote, sourceBlock, valueRow } from './cause.ts';
import { frameViewer } from './frame-viewer.ts';
import { prose } from './prose.ts';
import { type MarkScreens, screensBlock } from './screens.ts';

const MAX_REASON_LINES = 40;

export function failureCard(
  id: string,
  report: Report,
  failure: Failed,
  mark: MarkScreens,
  footer: Content,
): Markup {
  const { cause, labels } = failure;
  const about = [
    failure.known && 'in the baseline',
    describeResult(report, failure),
    describeStart(failure.case),
    failure.secondRun,
  ];
  return markup`<article id="${id}" class="failure ${failure.verdict}" tabindex="-1">
<header>
<h3>${failure.check} <span>${describeVerdict(failure)}</span></h3>
<p class="muted">${prose(about.filter(Boolean).join(' · '))}</p>
</header>
${stateAtFault(failure)}${reason(failure)}
${cause && causeBlock('Cause', cause, labels)}
${screensBlock(failure, mark)}
${failure.otherCauses?.map((other) => causeBlock('Another cause', other, labels))}
${codeLines(failure)}
${failure.note !== undefined && markup`<p class="notice">${prose(failure.note)}</p>`}
${failure.moreFaults && markup`<p class="notice">${MORE_FAULTS}</p>`}
${frameViewer(failure)}
${footer}
</article>`;
}

function stateAtFault(failure: Failed): Content {
  const { invariant, state = [], read = [], changes = [], frame } = failure;
  if (invariant === undefined && state.length === 0) return undefined;
  const rows = (read.length > 0 ? read : state).map(({ path, value }) => valueRow(pathLabel(path), value));
  return markup`<section class="finding">
<div>${invariant === undefined ? markup`<h4>The state before it</h4>` : markup`<h4>Broken ${failure.check === 'properties' ? 'property' : 'invariant'}</h4><p class="lead">${cut(invariant, SENTENCE_LIMIT)}</p>`}</div>
<div>${rows.length > 0 && markup`<table class="pairs"><thead><tr><th>${read.length > 0 ? 'it read' : 'field'}</th><th>value</th></tr></thead><tbody>${rows}</tbody></table>`}
${moreNote(failure.moreRead)}
${differenceTable('changed', { expected: `frame ${frame - 1}`, actual: `frame ${frame}` }, changes)}
${moreNote(failure.moreChanges)}</div>
</section>`;
}

function codeLines(failure: Failed): Content {
  const { branch, write } = failure;
  const finding = (
    title: string,
    text: string,
    location: Location & { callers?: Location[] },
  ) => markup`<section class="finding">
<div><h4>${title}</h4><p>${prose(cut(text, SENTENCE_LIMIT))}</p></div>
<div>${sourceBlock('at', location)}${location.callers?.map((caller) => sourceBlock('from', caller))}</div>
</section>`;
  return [
    branch && finding('The branch that differs', describeBranch(failure) ?? '', branch),
    write && finding('The write', describeWrite(write), write),
  ];
}

function reason(failure: Failed): Content {
  if (failure.reason === undefined && !failure.thrownAt) return undefined;
  const [first = '', ...rest] = (failure.reason ?? '').trim().split(/\r?\n/);
  const more = rest.slice(0, MAX_REASON_LINES).map((line) => cut(line, SENTENCE_LIMIT));
  if (rest.length > more.length) more.push('…');
  return markup`<section class="finding">
<div><h4>What happened</h4><p class="lead">${prose(first)}</p>
${more.length > 0 && markup`<pre class="message">${multiline(more.join('\n'))}</pre>`}</div>
<div>${sourceBlock('at', failure.thrownAt)}</div>
</section>`;
}
