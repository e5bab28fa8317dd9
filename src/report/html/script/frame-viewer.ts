import type { ViewerData } from './data.ts';
import { createPlot, type Playhead } from './plot.ts';

/** An element that the markup is known to hold. */
export function find<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found {
  const found = root.querySelector<Found>(selector);
  if (!found) throw new Error(`The report has no ${selector}.`);
  return found;
}

/** Makes one failure's slider move its table, its timeline and its plots. */
export function connectViewer(root: HTMLElement): void {
  const data: ViewerData = JSON.parse(find(root, 'script').textContent ?? '');
  const slider = find<HTMLInputElement>(root, 'input[type=range]');
  const playhead: Playhead = {
    index: () => slider.valueAsNumber - Number(slider.min),
    moveTo(frame) {
      slider.valueAsNumber = frame;
      show();
    },
  };
  const plots = [...root.querySelectorAll<HTMLElement>('.plot')].map((figure, order) => {
    const series = data.series[order] as ViewerData['series'][number];
    const redraw = createPlot(find(figure, '.canvas'), data, series, playhead);
    return (index: number) => {
      find(figure, '.expected').textContent = describeValue(series.expected[index]);
      find(figure, '.actual').textContent = describeValue(series.actual[index]);
      redraw();
    };
  });
  const views = root.querySelectorAll('template');
  function show(): void {
    const frame = slider.valueAsNumber;
    const { first, last } = data.axis;
    // A page that got shorter would scroll, and take the slider from under the pointer.
    root.style.minHeight = `${root.getBoundingClientRect().height}px`;
    find(root, '.view').replaceChildren(views[playhead.index()]?.content.cloneNode(true) ?? '');
    for (const end of ['x1', 'x2'])
      find(root, '.playhead').setAttribute(end, `${(100 * (frame - first)) / (last - first)}%`);
    slider.setAttribute('aria-valuetext', `frame ${frame}: ${find(root, '.status').textContent}`);
    for (const showPlot of plots) showPlot(playhead.index());
  }
  slider.addEventListener('input', show);
  find(root, '.back').addEventListener('click', () => playhead.moveTo(data.failingFrame));
  find(root, '.controls').hidden = data.frames.length < 2;
  show();
  const release = () => root.style.removeProperty('min-height');
  release();
  addEventListener('resize', release);
  root.addEventListener('toggle', release, { capture: true });
}

function describeValue(value: number | null | undefined): string {
  if (typeof value !== 'number') return 'no finite number';
  return Object.is(value, -0) ? '-0' : String(value);
}
