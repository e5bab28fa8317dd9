import { type InputSpan, type Json, sameJson } from '../../contract/case.ts';
import { isObject } from '../../replay/shapes.ts';
import type { Failed } from '../../verify/results/report.ts';
import { describeInput, describeRange, type InputRange, inputRanges } from '../text/inputs.ts';
import { type Content, type Markup, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';
import { valueRow } from './cause.ts';
import { VALUE_LIMIT } from './prose.ts';
import type { FrameAxis } from './script/data.ts';
import { roundTicks } from './script/scale.ts';

/** Enough for a page's usual keys, its pointer and its clicks. */
const MAX_ROWS = 16;
/** A longer case shows only its end, which is where it fails. */
const MAX_RANGES = 1000;
/** The style sheet has the same heights. */
const BAR_PX = 22;
const NAME_PX = 16;
/** The longest name that fits beside its bar. If any is longer, each stands above its bar. */
const SHORT_NAME = 10;
/** A bar narrower than this share of the timeline has no room for its value. */
const LABEL_SHARE = 0.04;
const IDLE: readonly Json[] = [null, false, 0, '', [], {}];

interface TimelineRow {
  name: string;
  ranges: InputRange[];
}

/** A row for each field, if the inputs are records of a few fields; otherwise one for the whole input. */
function splitRows(ranges: InputRange[]): TimelineRow[] {
  const areRecords = ranges.every(({ input }) => isObject(input));
  const names = new Set(areRecords ? ranges.flatMap(({ input }) => Object.keys(input as object)) : []);
  if (names.size === 0 || names.size > MAX_ROWS) return [{ name: 'input', ranges }];
  return [...names].map((name) => ({ name, ranges: fieldRanges(ranges, name) }));
}

function fieldRanges(ranges: readonly InputRange[], name: string): InputRange[] {
  const joined: InputRange[] = [];
  for (const { first, last, input } of ranges) {
    if (!Object.hasOwn(input as object, name)) continue;
    const value: Json = Reflect.get(input as object, name);
    const previous = joined.at(-1);
    if (previous?.last === first - 1 && sameJson(previous.input, value)) previous.last = last;
    else joined.push({ first, last, input: value });
  }
  return joined;
}

/** The inputs as bars over the axis. It is SVG, since the report's content security policy forbids style attributes. */
export function timeline(failure: Failed, axis: FrameAxis): Markup {
  const length = axis.last - axis.first;
  const percent = (frames: number) => `${((100 * frames) / length).toFixed(3)}%`;
  const across = (frame: number) => percent(frame - axis.first);
  const all = inputRanges(failure.case.inputs);
  const ranges = all.filter(({ first, last }) => last > axis.first && first <= axis.last).slice(-MAX_RANGES);
  const rows = splitRows(ranges);
  const isStacked = rows.some(({ name }) => name.length > SHORT_NAME);
  const rowPx = BAR_PX + (isStacked ? NAME_PX : 0);
  const topOf = (row: number) => (row + 1) * rowPx - BAR_PX + 2;
  const height = rows.length * rowPx;
  const box = (from: number, to: number, y: number, boxHeight: number) =>
    markup`x="${across(from)}" y="${y}" width="${percent(to - from)}" height="${boxHeight}"`;
  const start = Math.max(axis.first, (ranges[0]?.first ?? 1) - 1);
  const played = Math.min(axis.last, ranges.at(-1)?.last ?? axis.first);
  // A click or a move of the pointer is brief, so its value runs on into the room before the row's next bar.
  const bar = (range: InputRange, next: InputRange | undefined, row: number) => {
    const { input } = range;
    const [first, last] = [Math.max(range.first, start + 1), Math.min(range.last, played)];
    const until = next ? next.first - 1 : played;
    const value = cut(describeInput(input), VALUE_LIMIT);
    const isIdle = IDLE.some((idle) => sameJson(idle, input));
    const hasLabel = typeof input !== 'boolean' && (until - first + 1) / length >= LABEL_SHARE;
    const share = ((100 * (last - first + 1)) / (until - first + 1)).toFixed(3);
    return markup`<svg class="${isIdle ? 'idle' : 'bar'}" ${box(first - 1, until, topOf(row), BAR_PX - 4)}><title>${describeRange(range)}: ${value}</title><rect width="${share}%" height="100%" rx="4"/>${hasLabel && markup`<text x="6" y="13">${value}</text>`}</svg>`;
  };
  // A field that is absent, as a key that is up is, looks like one that is idle.
  const track = (row: number) => markup`<rect ${box(start, played, topOf(row), BAR_PX - 4)} rx="4"/>`;
  const gap = (from: number, to: number, text: string): Content =>
    from < to &&
    markup`<svg class="gap" ${box(from, to, 2, height - 4)}><title>${text}</title><rect width="100%" height="100%" rx="4"/>${(to - from) / length >= 0.3 && markup`<text x="50%" y="50%" dy="4">${text}</text>`}</svg>`;
  const rule = (name: string, frame: number) =>
    frame >= axis.first &&
    frame <= axis.last &&
    markup`<line class="${name}" x1="${across(frame)}" x2="${across(frame)}" y2="${height}"/>`;
  return markup`<div class="timeline${isStacked && ' stacked'}">
<ul>${rows.map(({ name }) => markup`<li title="${cut(name, VALUE_LIMIT)}">${cut(name, VALUE_LIMIT)}</li>`)}</ul>
<svg width="100%" height="${height + 20}" role="img" aria-label="The inputs over the frames; they are listed below">
${gap(axis.first, start, 'earlier inputs')}${gap(played, axis.last, all.length ? 'last input held' : 'no input')}
${rows.map((_, index) => track(index))}
${rows.map((row, index) => row.ranges.map((range, at) => bar(range, row.ranges[at + 1], index)))}
${failure.saveFrames.map((frame) => rule('save', frame))}${rule('failing', failure.frame)}${rule('playhead', failure.frame)}
${roundTicks(axis.first, axis.last).map((frame) => markup`<text class="tick" x="${across(frame)}" y="${height + 15}">${frame}</text>`)}
</svg>
</div>`;
}

/** The same inputs as text, in a collapsed list. */
export function inputList(summary: string, spans: readonly InputSpan[]): Markup {
  const ranges = inputRanges(spans);
  const rows = ranges
    .slice(-MAX_RANGES)
    .map((range) => valueRow(describeRange(range), describeInput(range.input)));
  return markup`<details><summary>${summary}</summary>
${ranges.length > MAX_RANGES && markup`<p class="muted">The last ${MAX_RANGES} of ${ranges.length} inputs.</p>`}
${rows.length > 0 ? markup`<table class="pairs inputs"><tbody>${rows}</tbody></table>` : markup`<p class="muted">No inputs.</p>`}
</details>`;
}
