import type { Failed, Series } from '../../verify/results/report.ts';
import { type Markup, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';
import { pathLabel } from '../text/wording.ts';
import { usableHistory } from './frames.ts';
import { VALUE_LIMIT } from './prose.ts';

/** A value that comes or goes is a change too. */
const isFlat = (values: Series['expected']) => values.every((value) => value === values[0]);

/** Two level lines say nothing that the table does not. */
export function plottedSeries(failure: Failed): Series[] {
  const series = usableHistory(failure)?.series ?? [];
  return series.filter(({ expected, actual }) => !isFlat(expected) || !isFlat(actual));
}

export function whyNoPlot(failure: Failed): string {
  const history = usableHistory(failure);
  if (history?.series.length) return 'the numbers that differ stay as they are from frame to frame';
  if (history) return 'no field that differs is a number that lasts';
  if (failure.verdict === 'crashed') return 'the game crashed, so there are no two runs to compare';
  if (failure.differences.length > 0)
    return 'the fault did not show again in the run that keeps the frames around it';
  return failure.verdict === 'violated'
    ? 'this invariant gave no `{ expected, actual }` to compare'
    : 'no field of the state is known to differ';
}

export function plot({ path }: Series): Markup {
  const name = cut(pathLabel(path), VALUE_LIMIT);
  return markup`<figure class="plot">
<figcaption><b>${name}</b> <span class="expected"></span> <span class="actual"></span></figcaption>
<div class="canvas" role="img" aria-label="Both values of ${name}, over the frames"></div>
</figure>`;
}
