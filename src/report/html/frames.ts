import type { Failed, History } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { describeInput, inputRanges } from '../text/inputs.ts';
import { type Markup, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';
import { differenceTable } from './cause.ts';
import { VALUE_LIMIT } from './prose.ts';

/** A history comes from another run, in which a flaky failure may not show. Such a history is not used. */
export function usableHistory({ history, frame, differences }: Failed): History | undefined {
  const failing = history?.frames.find((entry) => entry.frame === frame);
  return failing && (failing.differences.length > 0 || differences.length === 0) ? history : undefined;
}

/** What the panel shows of each frame that the slider can go to: the history, or else just the failing frame. */
export function viewFrames(failure: Failed): { frame: number; view: Markup }[] {
  const frames = usableHistory(failure)?.frames ?? [failure];
  const ranges = inputRanges(failure.case.inputs);
  let current = 0;
  return frames.map(({ frame, differences }) => {
    while (current < ranges.length - 1 && (ranges[current]?.last ?? 0) < frame) current++;
    const range = frame > 0 ? ranges[current] : undefined;
    const held = range && frame > range.last ? ' (held)' : '';
    const input = range ? cut(describeInput(range.input), VALUE_LIMIT) + held : 'none';
    const table = differenceTable('field', failure.labels, differences);
    const view = markup`<h4><span>Frame <span class="frame">${frame}</span></span> <span class="status">${describeFrame(failure, frame, differences.length)}</span></h4>
<p><span class="muted">input</span> <code class="input">${input}</code></p>
${table && markup`<div class="differences">${table}</div>`}`;
    return { frame, view };
  });
}

export const describeFailingFrame = ({ verdict }: Failed) =>
  verdict === 'diverged' ? 'first divergence' : verdict;

function describeFrame(failure: Failed, frame: number, listed: number): string {
  const saved = failure.saveFrames.includes(frame) ? '; saved here' : '';
  // A broken rule has one run, and what differs is the two sides that it returned.
  const sides = failure.verdict === 'violated' ? 'the two sides' : 'the runs';
  if (frame !== failure.frame) return (listed > 0 ? `${sides} differ` : 'no field differs') + saved;
  if (listed === 0) return `${failure.verdict} here${saved}`;
  // The number of unlisted differences is known only for the failing frame.
  const total = Math.max(listed, failure.differences.length + failure.moreDifferences);
  return `${describeFailingFrame(failure)}, in ${count(total, 'field')}${listed < total ? ` (${listed} listed)` : ''}${saved}`;
}
